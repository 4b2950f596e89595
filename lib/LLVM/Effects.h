//===- Effects.h - Accesses that still depend on symbols ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_EFFECTS_H
#define POLYCOVER_LIB_LLVM_EFFECTS_H

#include "Evaluator.h"
#include "polycover/Model/Model.h"

namespace polycover {

/// An access whose relation may mention symbols that are no parameters.
struct Effect {
  /// All but the relation. Positions and loops are those of the whole function.
  Access Model;
  const llvm::Instruction *At = nullptr;
  const llvm::Loop *In = nullptr;
  /// { [Instance..., Cell...] }, and the values of its leading parameters if it
  /// is a pattern.
  isl::set Cells;
  llvm::SmallVector<int64_t, 4> Constants;
  /// Whether it repeats what other writes do, so that only its certain part
  /// says anything.
  bool IsSummary = false;
};

/// The runs in which an array exists, as conditions on symbols.
struct RunSets {
  /// The loop in each of whose iterations the array is a new one.
  const llvm::Loop *Base = nullptr;
  /// { Point[] }: the runs that count, and those of them that keep the array.
  /// The second is null if it is never returned or stored for the caller.
  isl::set Valid, Kept;
  /// The symbols that are parameters of the model, besides arguments.
  Symbols Parameters;
  /// { Point[] }: the runs that may not count, for a reason that is not exactly
  /// known.
  isl::set Doubtful;

  bool isParameter(const Evaluator &Eval, AtomId Symbol) const;
  /// The values that Parameters stand for.
  llvm::SmallVector<const llvm::Value *>
  sizeValues(const Evaluator &Eval) const;

  /// { Point[] }: what is known of \p Chosen, to which the symbols that this
  /// mentions are added, unless they are parameters.
  isl::set possibleValues(Evaluator &Eval, Symbols &Chosen) const;
  Symbols hiddenSymbols(const Evaluator &Eval, const isl::set &Set) const;
};

/// At \p Points, { Point[] }, all that is known of \p Effects is where the
/// \p Rough ones happen. \p Doubt says why, after the instruction's name.
void replaceWhere(std::vector<Effect> &Effects, const isl::set &Points,
                  llvm::ArrayRef<Effect> Rough, unsigned Rank,
                  llvm::StringRef Doubt);

/// Removes all symbols but the parameters from \p Effects, loop by loop from
/// the inside out. An access is certain where it happens for all of their
/// values, and possible where it happens for some. What several accesses write
/// between them for all values, as the arms of a branch do, is a certain write
/// of a new statement.
void quantifySymbols(std::vector<Effect> &Effects, Evaluator &Eval,
                     const RunSets &Runs);

/// Why the access by \p At is not certain, if \p Symbol is to blame.
std::string doubtAbout(const llvm::Instruction &At, const Terms &Atoms,
                       AtomId Symbol);

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_EFFECTS_H
