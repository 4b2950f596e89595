//===- Budget.h - A limit on work -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_SUPPORT_BUDGET_H
#define POLYCOVER_SUPPORT_BUDGET_H

#include "isl/isl-noexceptions.h"
#include <cstdint>

namespace polycover {

inline constexpr uint64_t DefaultBudget = 2'000'000;

/// Limits the work in an isl context for as long as it lives. Work is counted
/// in operations, so results repeat. Once it is spent, isl yields null objects.
/// Work that takes over a microsecond of processor time for each operation
/// allowed, as on huge numbers, counts as spent too. Budgets do not nest.
class Budget {
public:
  Budget(isl::ctx Ctx, uint64_t Operations);
  Budget(const Budget &) = delete;
  Budget &operator=(const Budget &) = delete;
  ~Budget();

  /// Whether any operation has failed. If so, no answer that was computed
  /// under this budget may be used.
  bool failed() const;

  /// Whether the failure was lack of budget, rather than an error in isl.
  bool spent() const;

private:
  isl_ctx *Ctx;
  int OldErrorMode;
};

/// Whether an operation in \p Ctx has failed, so that a long loop can stop.
bool hasFailed(isl::ctx Ctx);

/// Charges work outside isl, in steps of a few comparisons each, to the budget.
void spendSteps(isl::ctx Ctx, size_t Steps);

} // namespace polycover

#endif // POLYCOVER_SUPPORT_BUDGET_H
