//===- Model.h - What every importer builds -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The vocabulary, used in the labels of all isl objects:
//
//   { : }         Sizes: values of the parameters. A parameter is identified by
//                 its name alone; its isl_id carries no user pointer.
//   Instance[]    One execution of a statement. Dimension k counts loop k and
//                 grows with time. Further dimensions, such as vector lanes,
//                 have no order.
//   Element[]     The subscripts of an array element.
//   Cell[]        What an access touches: an element, followed by the number
//                 of a byte in it if the array has a ByteLayout.
//   Time[]        A point in a schedule, ordered lexicographically.
//
// All tuples are unnamed. The parameters of different objects need not be
// aligned.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_MODEL_MODEL_H
#define POLYCOVER_MODEL_MODEL_H

#include "polycover/Support/Location.h"
#include "polycover/Support/Relation.h"
#include "llvm/ADT/SmallVector.h"
#include "isl/isl-noexceptions.h"
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace polycover {

enum class LoopKind { Sequential, Parallel };

/// Something that accesses memory. Within one instance, all reads come before
/// all writes.
struct Statement {
  /// Such as `Stmt_body`, `linalg.fill`, `memset` or `store`.
  std::string Name;
  Location Loc;

  /// The loops around the statement, outermost first.
  llvm::SmallVector<LoopKind, 4> Loops;

  /// The place in the loop tree: an instance runs at the time
  /// [Position[0], Instance[0], Position[1], Instance[1], ..., Position[n]],
  /// for n loops. Any further entries break ties. Two statements share loop k
  /// when both have one and they agree on Position[0..k].
  llvm::SmallVector<int64_t, 4> Position;

  /// { Instance[] -> Time[] }, for input that has no loop tree. It replaces
  /// Loops and Position, in all statements of a unit or in none. With neither,
  /// the order is not known.
  Relation Schedule;
};

enum class AccessKind { Read, Write };

enum class Certainty {
  /// It happens, on exactly the cells of its relation.
  Must,
  /// It happens as Must does, except on paths that abandon the array and never
  /// read it again, such as `free(out); return NULL`. It counts for the verdict
  /// and overwrites earlier values, but is no evidence of a fault.
  UnlessAbandoned,
  /// It touches at most the cells of its relation.
  May
};

/// One subscript into a view that an access goes through. Where it is outside
/// [0, Size), the access is out of bounds and touches nothing.
struct ViewSubscript {
  std::string View;
  unsigned Dimension = 0;
  isl::pw_aff Index; ///< { Instance[] -> [index] }
  isl::pw_aff Size;  ///< { Instance[] -> [size] }
};

struct Access {
  AccessKind Kind = AccessKind::Read;
  Certainty Sure = Certainty::Must;
  std::shared_ptr<const Statement> Stmt;

  /// { Instance[] -> Cell[] }, for the instances that run. It may leave the
  /// array, and a may-access can simply be the universe.
  Relation Cells;

  /// Subscripts that are obviously in bounds can be left out.
  std::vector<ViewSubscript> Views;

  /// For a may-access, why it is not certain, as a clause that can stand alone:
  /// "the call to 'receive' may write it". It becomes the verdict's reason.
  std::string Doubt;

  /// Stores one constant throughout, as `memset` and `linalg.fill` do.
  bool IsFill = false;
  /// Cannot race with another atomic access.
  bool IsAtomic = false;
  /// A may-read through another argument, which happens only if the caller lets
  /// the two overlap. It keeps a write alive, but excuses no overlap.
  bool IsByOtherName = false;

  bool isWrite() const { return Kind == AccessKind::Write; }
};

/// Needed only when some access touches part of an element.
struct ByteLayout {
  uint64_t Size = 1;
  /// { [byte] }: the bytes that need no write. Null if there are none.
  isl::set Padding;
  /// Whether all of this counts bits instead, for the sake of bit-fields.
  bool CountsBits = false;
  /// Whether further bytes may need no write, as those of a union's larger
  /// member. Only an element that is missed as a whole is then a gap.
  bool MayHidePadding = false;
};

/// The values of a cell's last subscript that belong to one field of a struct.
struct Field {
  /// Such as `pos.x`.
  std::string Name;
  uint64_t Begin = 0, End = 0;
};

/// A view that starts at a byte offset.
struct Placement {
  std::string View;
  Location Loc;
  /// { Instance[] -> [offset] }, defined where the view is certainly made.
  isl::pw_aff Offset;
  uint64_t Alignment = 1;
};

/// What can be said of a dimension whose size is not known.
enum class OpenSize {
  /// Nothing, as for a pointer argument.
  Unknown,
  /// Indices from 0 to the last one written exist, as in JSCoP.
  SpansWrites
};

/// One piece of storage, with all accesses to it.
struct Array {
  std::string Name;
  Location Loc;

  /// Whether it starts unwritten.
  bool IsFresh = false;

  /// { [size] } for each dimension; null where the size is not known.
  std::vector<isl::pw_aff> Shape;
  OpenSize Open = OpenSize::Unknown;
  std::optional<ByteLayout> Bytes;
  /// Whether the elements are bytes only because the size is no multiple of the
  /// declared type's, as for a header with data behind it.
  bool IsRawBytes = false;
  /// For messages; may be empty.
  std::vector<Field> Fields;

  /// { : }: includes all sizes at which the array exists. The analysis removes
  /// those that make a dimension negative or that the user assumes away.
  isl::set ValidSizes;
  /// { : }: if ValidSizes is an overestimate, the sizes that are known to
  /// occur. Witnesses come from these alone. Null if ValidSizes is exact.
  isl::set CertainSizes;
  /// { : }: if all callers are in view, the arguments that one is known to
  /// pass. An access that is a fault at others only is not reported. Null for
  /// all.
  isl::set PassedSizes;
  /// { : }: the sizes at which the verdict is taken, such as those at which the
  /// array is returned. Null for all.
  isl::set JudgedSizes;

  /// Parameters that stand for values that cannot be chosen freely, such as a
  /// non-affine expression or a condition on data. Proofs and findings alike
  /// must hold for all their values.
  std::vector<std::string> OpaqueParameters;

  /// { Element[] }: what is certainly handed on, so that a missed element in it
  /// is a gap; the universe for all. Null if nothing is.
  isl::set HandedOn;
  Location HandedOnAt;

  /// A read through another name that may overlap this one is a may-read here;
  /// a write through such a name is left out.
  std::vector<Access> Accesses;
  std::vector<Placement> Placements;

  /// If not empty, the array could not be modelled, for this reason. Only its
  /// name and location are then looked at.
  std::string Obstacle;

  /// Set when this is one more end of the same value chain as the array before
  /// it. Each end is judged alone, and the worst is reported.
  bool IsAnotherEnd = false;
};

/// A statement that may be the update of a matrix product.
struct ProductCandidate {
  struct Operand {
    std::string Array;
    AccessKind Kind = AccessKind::Read;
    isl::map Elements; ///< { Instance[] -> Element[] }, of a must-access
  };
  std::string Statement;
  Location Loc;
  isl::set Domain; ///< { Instance[] }
  std::vector<Operand> Operands;
};

/// One JSCoP file, function or SCoP.
struct Unit {
  std::string File;
  std::string Name;
  std::vector<Array> Arrays;
  std::vector<ProductCandidate> Products;
  /// The number of writes whose relation a Polly phase has replaced.
  unsigned ModifiedWrites = 0;
};

} // namespace polycover

#endif // POLYCOVER_MODEL_MODEL_H
