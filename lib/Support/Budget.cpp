//===- Budget.cpp - A limit on work ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Support/Budget.h"
#include "Watchdog.h"
#include "isl/options.h"
#include <algorithm>

using namespace polycover;

Budget::Budget(isl::ctx Context, uint64_t Operations)
    : Ctx(Context.get()), OldErrorMode(isl_options_get_on_error(Ctx)) {
  isl_options_set_on_error(Ctx, ISL_ON_ERROR_CONTINUE);
  isl_ctx_reset_error(Ctx);
  isl_ctx_reset_operations(Ctx);
  isl_ctx_set_max_operations(Ctx, Operations);
  // An operation takes about a fifth of a microsecond.
  startWatching(Ctx, std::chrono::microseconds(
                         std::clamp<uint64_t>(Operations, 500'000, INT64_MAX)));
}

Budget::~Budget() {
  stopWatching(Ctx);
  isl_ctx_set_max_operations(Ctx, 0);
  isl_ctx_reset_error(Ctx);
  isl_options_set_on_error(Ctx, OldErrorMode);
}

bool Budget::failed() const { return hasFailed(Ctx) || spent(); }

bool Budget::spent() const {
  // A later error can hide the one for the quota, so ask for one more object.
  return isl::manage(isl_val_zero(Ctx)).is_null();
}

bool polycover::hasFailed(isl::ctx Ctx) {
  return isl_ctx_last_error(Ctx.get()) != isl_error_none;
}

void polycover::spendSteps(isl::ctx Ctx, size_t Steps) {
  // isl counts each allocation as an operation.
  constexpr size_t StepsPerOperation = 2;
  for (size_t Spent = 0; Spent < Steps; Spent += StepsPerOperation)
    isl_val_free(isl_val_zero(Ctx.get()));
}
