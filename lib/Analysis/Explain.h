//===- Explain.h - Why an array is not full -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_ANALYSIS_EXPLAIN_H
#define POLYCOVER_LIB_ANALYSIS_EXPLAIN_H

#include "Checks.h"

namespace polycover {

/// Reports the missed cell \p Hole, with the statements that write around it.
/// \p FullWhen, { : }, is null unless the array is conditional.
void reportGap(Subject &Sub, const Shortfall &Rest, const Evidence &Hole,
               const isl::set &FullWhen, FindingList &Found);

/// Fills in the reason for an unknown verdict.
void explainUnknown(Subject &Sub, const Shortfall &Rest, ArrayResult &Result);

} // namespace polycover

#endif // POLYCOVER_LIB_ANALYSIS_EXPLAIN_H
