//===- ArrayCheck.h - Runs all checks on one array ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_ANALYSIS_ARRAYCHECK_H
#define POLYCOVER_LIB_ANALYSIS_ARRAYCHECK_H

#include "polycover/Analysis/Options.h"
#include "polycover/Analysis/Results.h"
#include "polycover/Model/Model.h"

namespace polycover {

ArrayResult checkArray(const Array &Arr, const UserSizes &Sizes,
                       const CheckOptions &Options);

} // namespace polycover

#endif // POLYCOVER_LIB_ANALYSIS_ARRAYCHECK_H
