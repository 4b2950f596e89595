//===- Check.h - Runs all checks on a unit --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_ANALYSIS_CHECK_H
#define POLYCOVER_ANALYSIS_CHECK_H

#include "polycover/Analysis/Options.h"
#include "polycover/Analysis/Results.h"
#include "polycover/Model/Model.h"

namespace polycover {

/// \p Sizes is Options.Sizes, parsed in the context of \p Input. No Budget may
/// be open in that context. Fails only when an option does not fit the unit.
llvm::Expected<UnitResult> checkUnit(const Unit &Input, const UserSizes &Sizes,
                                     const CheckOptions &Options);

} // namespace polycover

#endif // POLYCOVER_ANALYSIS_CHECK_H
