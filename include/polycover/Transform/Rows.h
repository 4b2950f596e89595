//===- Rows.h - Finds the rows of a flat array ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_TRANSFORM_ROWS_H
#define POLYCOVER_TRANSFORM_ROWS_H

#include "polycover/Model/Model.h"
#include "polycover/Support/Budget.h"

namespace polycover {

/// \p Arr with its last dimension split at the constant strides of its writes,
/// in row-major order. The border of `a[514 * y + x]` is a few boxes only then.
/// The accesses keep their places. Nothing if there is no such stride.
std::optional<Array> splitIntoRows(const Array &Arr,
                                   uint64_t Operations = DefaultBudget);

} // namespace polycover

#endif // POLYCOVER_TRANSFORM_ROWS_H
