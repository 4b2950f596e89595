//===- Witnesses.h - The sizes at which something can really happen -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A witness may pick any input, but not the value of an expression that was
// merely not understood.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_WITNESSES_H
#define POLYCOVER_LIB_LLVM_WITNESSES_H

#include "Effects.h"

namespace polycover {

class Witnesses {
public:
  Witnesses(Evaluator &Eval, const RunSets &Runs) : Eval(Eval), Runs(Runs) {}

  /// Whether the input can give \p Symbol any value, whatever the parameters.
  bool isFree(AtomId Symbol);

  /// { Point[] }: the parameters at which \p Points holds for some values of
  /// the other symbols, and those at which some input is known to make it hold.
  isl::set possibly(const isl::set &Points);
  isl::set certainly(const isl::set &Points);

  /// { Point[] }: some of the points at which the symbol for a product, a
  /// quotient or a shift has the right value: those where the second operand is
  /// small.
  isl::set whereExact(AtomId Symbol);
  bool hasExactPoints(AtomId Symbol) const;

private:
  isl::set whereProductIsExact(AtomId Product);

  Evaluator &Eval;
  const RunSets &Runs;
  llvm::DenseMap<AtomId, bool> Known;
};

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_WITNESSES_H
