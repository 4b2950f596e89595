//===- Gap.h - Words a gap ------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_ANALYSIS_GAP_H
#define POLYCOVER_LIB_ANALYSIS_GAP_H

#include "Checks.h"

namespace polycover {

/// Reports the missed cell \p Hole, with the statements that write around it.
/// \p FullWhen, { : }, is null unless the array is conditional.
void reportGap(Subject &Sub, const Shortfall &Rest, const Evidence &Hole,
               const isl::set &FullWhen, FindingList &Found);

} // namespace polycover

#endif // POLYCOVER_LIB_ANALYSIS_GAP_H
