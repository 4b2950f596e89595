//===- HandOn.h - Where an array leaves the function ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_HANDON_H
#define POLYCOVER_LIB_LLVM_HANDON_H

#include "Layout.h"
#include "Uses.h"
#include "Witnesses.h"

namespace polycover {

/// Some bytes of an array, in the runs in which a reader gets them.
struct Delivery {
  const llvm::Instruction *At = nullptr;
  /// { Point[] }
  isl::set Points;
  /// The first byte, and the lengths that the reader may have been told. What
  /// all of them span is handed on; without any, the rest of the array.
  Polynomial Offset;
  llvm::SmallVector<Polynomial, 2> Lengths;
};

struct HandOn {
  /// { Point[] }: the runs in which the caller gets the array; null for none.
  isl::set Kept;
  llvm::SmallVector<Delivery, 1> Deliveries;
};

HandOn findHandOn(Evaluator &Eval, UseFinder &Finder, const Root &Array,
                  const ArrayUses &Uses, const llvm::Loop *Base);

/// { [Iteration..., Element...] }: what some input is known to make \p Given
/// hand on, for the iterations of the loops around the allocation.
isl::set elementsHandedOn(const Delivery &Given, Evaluator &Eval,
                          const Layout &Shape, const RunSets &Runs,
                          Witnesses &Evidence);

/// Whether \p F has a loop that stores data, or a call that writes some length.
bool mayFillArrays(const PreparedFunction &F, const Flow &Graph);

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_HANDON_H
