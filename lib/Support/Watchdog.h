//===- Watchdog.h - Stops isl when counting operations does not -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// isl counts a pivot as one operation, however long its numbers have grown, so
// a few inputs run for minutes within their budget. This is the backstop.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_SUPPORT_WATCHDOG_H
#define POLYCOVER_LIB_SUPPORT_WATCHDOG_H

#include "isl/ctx.h"
#include <chrono>

namespace polycover {

/// Aborts the work in \p Ctx once the calling thread has used \p Limit of
/// processor time, which a busy machine does not change.
void startWatching(isl_ctx *Ctx, std::chrono::microseconds Limit);

/// Afterwards, \p Ctx can be used again.
void stopWatching(isl_ctx *Ctx);

} // namespace polycover

#endif // POLYCOVER_LIB_SUPPORT_WATCHDOG_H
