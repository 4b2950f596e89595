//===- Liveness.h - What is left of a write -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_ANALYSIS_LIVENESS_H
#define POLYCOVER_ANALYSIS_LIVENESS_H

#include "polycover/Model/Model.h"
#include "polycover/Support/Budget.h"

namespace polycover {

/// { Cell[] }: the cells, padding included, in which what `Arr.Accesses[Write]`
/// stores may still be observed, because they may be read before they are
/// overwritten or are never overwritten. Only Certainty::Must overwrites. The
/// set is limited to the valid sizes and keeps the opaque parameters. It is
/// null if the order is unknown or \p Operations do not suffice.
isl::set observableCells(const Array &Arr, size_t Write,
                         uint64_t Operations = DefaultBudget);

} // namespace polycover

#endif // POLYCOVER_ANALYSIS_LIVENESS_H
