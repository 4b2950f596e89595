//===- Extent.h - Which elements are known to exist -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_ANALYSIS_EXTENT_H
#define POLYCOVER_LIB_ANALYSIS_EXTENT_H

#include "Subject.h"

namespace polycover {

/// The writes of an array that are at least as certain as \p Sure.
llvm::SmallVector<unsigned> writesOf(const Subject &Sub, Certainty Sure);

/// { Cell[] }: the cells that the array may have.
isl::set possibleCells(const Subject &Sub);

/// { Cell[] }: the cells that the array certainly has.
isl::set knownCells(Subject &Sub);

} // namespace polycover

#endif // POLYCOVER_LIB_ANALYSIS_EXTENT_H
