//===- DeadFill.h - Removes or shrinks fills in MLIR ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_MLIR_DEADFILL_H
#define POLYCOVER_MLIR_DEADFILL_H

#include "mlir/IR/Location.h"
#include "polycover/MLIR/Importer.h"
#include "polycover/Transform/FillPlan.h"

namespace polycover {

struct FillOutcome {
  mlir::Location Loc;
  /// The array that is filled; empty if it is not known.
  std::string Array;
  FillPlan Plan;
};

/// The dialects of the operations that rewriteFills makes.
void addFillDialects(mlir::DialectRegistry &Registry);

/// Removes, shrinks or guards each `linalg.fill` in \p Function as far as
/// nothing can observe it. No other thread may change the module meanwhile.
/// \returns what became of each.
std::vector<FillOutcome> rewriteFills(mlir::Operation *Function,
                                      ModuleFacts &Module,
                                      uint64_t Operations = DefaultBudget);

} // namespace polycover

#endif // POLYCOVER_MLIR_DEADFILL_H
