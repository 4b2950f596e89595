//===- Expr.h - Symbolic integers -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An Expr is a polynomial over atoms: parameters, loop counters, and whatever
// is not a sum, such as a minimum. Unlike isl it can hold `h * w`, and building
// one costs nanoseconds. Equal atoms are the same object.
//
// A condition is an Expr too: 0, 1, or one atom that is 0 or 1.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_MLIR_EXPR_H
#define POLYCOVER_LIB_MLIR_EXPR_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/FoldingSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Allocator.h"
#include <cstdint>
#include <limits>
#include <optional>
#include <string>

namespace polycover::tracing {

struct Atom;
class AtomPool;

/// An interval. The extreme integers stand for "no bound".
struct Span {
  static constexpr int64_t Infinity = std::numeric_limits<int64_t>::max();
  int64_t Low = -Infinity;
  int64_t High = Infinity;

  bool isBounded() const { return Low != -Infinity && High != Infinity; }
  /// The values of a signed integer; unbounded from 64 bits on.
  static Span ofWidth(unsigned Bits);
};

/// What occurs in an expression, as bits.
enum Content : unsigned {
  HasSlot = 1,
  HasUnknown = 2,
  /// An unknown that differs between the lanes of a vector.
  HasLaneData = 4,
  /// A product, or a quotient by something that is not constant.
  HasProduct = 8,
  HasCounter = 16
};

class Expr {
public:
  struct Term {
    const Atom *Of;
    int64_t Factor;
    bool operator==(const Term &Other) const {
      return Of == Other.Of && Factor == Other.Factor;
    }
  };

  Expr(int64_t Constant = 0)
      : Constant(Constant > -Span::Infinity && Constant < Span::Infinity
                     ? Constant
                     : Lost) {}
  explicit Expr(const Atom &Of) : Terms({{&Of, 1}}) {}

  /// The result of an operation whose numbers or size grew out of hand. It
  /// spreads like a NaN, and equals nothing.
  static Expr lost() { return Lost; }
  bool isLost() const { return Constant == Lost; }

  bool isConstant() const { return Terms.empty() && !isLost(); }
  bool is(int64_t Value) const { return Terms.empty() && Constant == Value; }
  int64_t constant() const { return Constant; }
  /// Ordered by the age of their atoms.
  llvm::ArrayRef<Term> terms() const { return Terms; }
  /// The atom that this is, or null.
  const Atom *asAtom() const;
  int64_t factorOf(const Atom &Of) const;

  Span span() const;
  bool has(unsigned Contents) const;
  /// Whether no counter or unknown in it is as young as \p Limit.
  bool predates(const Atom &Limit) const;

  /// This plus \p Factor times \p Other.
  Expr plus(int64_t Factor, const Expr &Other) const;

  friend bool operator==(const Expr &A, const Expr &B) {
    return !A.isLost() && A.Constant == B.Constant && A.Terms == B.Terms;
  }
  friend bool operator!=(const Expr &A, const Expr &B) { return !(A == B); }

private:
  static constexpr int64_t Lost = std::numeric_limits<int64_t>::min();

  int64_t Constant = 0;
  llvm::SmallVector<Term, 2> Terms;
};

using Exprs = llvm::SmallVector<Expr, 4>;

enum class AtomKind {
  // Leaves.
  Parameter,
  Counter,
  /// Stands for subscript k of a view, or for the position in dimension k of a
  /// vector.
  Slot,
  /// A value that is not modelled.
  Unknown,
  // Functions of Operands.
  Product,
  FloorDiv,
  Min,
  /// A 64-bit integer, read as unsigned.
  Unsigned,
  Select,
  // Conditions.
  NonNegative,
  And,
  Or
};

struct Atom : llvm::FoldingSetNode {
  AtomKind Kind = AtomKind::Unknown;
  /// For an unknown, the parameters that it is known to depend on.
  llvm::SmallVector<Expr, 0> Operands;
  /// That of a parameter narrows as facts about it are found.
  mutable Span Values;

  AtomPool *Pool = nullptr;
  unsigned Age = 0;
  /// The greatest age of a counter or an unknown in it.
  unsigned Youngest = 0;
  unsigned Contents = 0;
  unsigned Height = 0;
  /// Of a condition, once it has been asked for.
  mutable const Atom *Negation = nullptr;

  /// Its name in sets, once it is used as a parameter.
  mutable std::string Name;
  /// For a slot, its number. For a leaf that is a size of Origin, the
  /// dimension; otherwise -1.
  int Dimension = -1;
  /// The mlir::Value that a leaf stands for, or null.
  const void *Origin = nullptr;
  /// For an unknown, the counter of the innermost loop in which it changes.
  const Atom *Loop = nullptr;
  /// An unknown that comes from data. Any other may be a function of the sizes.
  bool IsData = false;
  /// An unknown that may be replaced by any value.
  bool IsPoison = false;

  bool isLeaf() const { return Kind <= AtomKind::Unknown; }
  bool isCondition() const { return Kind >= AtomKind::NonNegative; }
  void Profile(llvm::FoldingSetNodeID &ID) const; // NOLINT: FoldingSet's name.
};

/// Owns the atoms of one function.
class AtomPool {
public:
  Atom &makeLeaf(AtomKind Kind, Span Values = {});
  /// An unknown that can differ at each use.
  Expr makeLaneData(Span Values = {});
  Expr slot(unsigned Number);
  /// Slots 0 to \p Count - 1.
  Exprs slots(unsigned Count);
  Expr intern(AtomKind Kind, llvm::ArrayRef<Expr> Operands, Span Values);

private:
  llvm::SpecificBumpPtrAllocator<Atom> Memory;
  llvm::FoldingSet<Atom> Interned;
  llvm::SmallVector<const Atom *> Slots;
  unsigned Count = 0;
};

inline Expr operator+(const Expr &A, const Expr &B) { return A.plus(1, B); }
inline Expr operator-(const Expr &A, const Expr &B) { return A.plus(-1, B); }
inline Expr operator-(const Expr &A) { return Expr().plus(-1, A); }
Expr operator*(const Expr &A, const Expr &B);
Expr productOf(llvm::ArrayRef<Expr> Factors);

Expr floorDiv(const Expr &A, const Expr &B);
inline Expr ceilDiv(const Expr &A, const Expr &B) { return -floorDiv(-A, B); }
inline Expr floorMod(const Expr &A, const Expr &B) {
  return A - floorDiv(A, B) * B;
}
Expr minOf(const Expr &A, const Expr &B);
inline Expr maxOf(const Expr &A, const Expr &B) { return -minOf(-A, -B); }
Expr select(const Expr &Condition, const Expr &Then, const Expr &Else);

/// The low \p Bits of \p A, as a signed or an unsigned number.
Expr wrapSigned(const Expr &A, unsigned Bits);
Expr wrapUnsigned(const Expr &A, unsigned Bits);

Expr isNonNegative(const Expr &A);
Expr both(const Expr &A, const Expr &B);
Expr either(const Expr &A, const Expr &B);
Expr negation(const Expr &Condition);
inline Expr isLess(const Expr &A, const Expr &B) {
  return isNonNegative(B - A - 1);
}
inline Expr isEqual(const Expr &A, const Expr &B) {
  return both(isNonNegative(A - B), isNonNegative(B - A));
}
/// The conditions that all hold exactly when \p Condition does.
Exprs conjunctsOf(const Expr &Condition);
/// Expressions of which none is negative exactly when \p Condition holds.
Exprs boundsOf(const Expr &Condition);
/// The same for the span of an atom.
Exprs boundsOf(const Atom &Of);

/// The position of \p Subscripts in row-major order.
Expr linearize(llvm::ArrayRef<Expr> Subscripts, llvm::ArrayRef<Expr> Sizes);
/// The inverse of linearize. Only the first subscript can be out of range.
Exprs delinearize(const Expr &Position, llvm::ArrayRef<Expr> Sizes);

/// Divides polynomials: the Q for which A - Q * B has no term that is a
/// multiple of the leading term of \p B.
Expr polynomialQuotient(const Expr &A, const Expr &B);

/// \p Of with other operands.
Expr rebuild(const Atom &Of, llvm::ArrayRef<Expr> Operands);

/// Rebuilds expressions with some of their atoms replaced.
class Rewriter {
public:
  /// Gives what takes the place of an atom, or nothing to look inside it.
  using Rule = llvm::function_ref<std::optional<Expr>(const Atom &)>;

  explicit Rewriter(Rule Replace) : Replace(Replace) {}
  Expr operator()(const Expr &A);

private:
  Expr rewrite(const Atom &Of);

  Rule Replace;
  llvm::SmallDenseMap<const Atom *, Expr, 4> Done;
};

Expr substitute(const Expr &A, const Atom &Leaf, const Expr &Value);
/// \p A with slot k replaced by `Values[k]`.
Expr fillSlots(const Expr &A, llvm::ArrayRef<Expr> Values);

/// Calls \p Visit once for each distinct atom in \p All, operands first.
void forEachAtom(llvm::ArrayRef<Expr> All,
                 llvm::function_ref<void(const Atom &)> Visit);

/// A quick and incomplete proof that \p A is not negative where none of
/// \p Bounds is.
bool isObviouslyNonNegative(const Expr &A, llvm::ArrayRef<Expr> Bounds);

} // namespace polycover::tracing

#endif // POLYCOVER_LIB_MLIR_EXPR_H
