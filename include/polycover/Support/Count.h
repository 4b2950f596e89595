//===- Count.h - Counts points without visiting them ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_SUPPORT_COUNT_H
#define POLYCOVER_SUPPORT_COUNT_H

#include "llvm/ADT/ArrayRef.h"
#include "isl/isl-noexceptions.h"

namespace polycover {

/// The number of points in the disjoint sets \p Parts, if that is shown to be
/// the same finite number at all of \p Sizes; otherwise null. The time does not
/// depend on how many there are.
isl::val constantCount(llvm::ArrayRef<isl::set> Parts, isl::set Sizes);

} // namespace polycover

#endif // POLYCOVER_SUPPORT_COUNT_H
