//===- Masks.h - Which lanes of a vector access are on --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_MASKS_H
#define POLYCOVER_LIB_LLVM_MASKS_H

#include "Evaluator.h"

namespace polycover {

/// { Point[] }: where \p Lane of \p Mask, as \p At uses it, is true or has its
/// sign bit set. Null if that is not known.
isl::set whereLaneIsOn(Evaluator &Eval, const llvm::Value &Mask, unsigned Lane,
                       Evaluator::Block At);

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_MASKS_H
