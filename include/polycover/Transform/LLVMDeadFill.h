//===- LLVMDeadFill.h - Removes dead fills from LLVM IR -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_TRANSFORM_LLVMDEADFILL_H
#define POLYCOVER_TRANSFORM_LLVMDEADFILL_H

#include "polycover/Support/Budget.h"
#include "llvm/IR/PassManager.h"

namespace polycover {

inline constexpr char DeadFillPassName[] = "polycover-dead-fill";

/// Deletes, shrinks or guards each `memset`, `calloc` and loop of constant
/// stores whose bytes are overwritten anyway. Remarks say what it did, or why
/// it did nothing.
class DeadFillPass : public llvm::PassInfoMixin<DeadFillPass> {
public:
  explicit DeadFillPass(uint64_t Operations = DefaultBudget)
      : Operations(Operations) {}

  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);

private:
  uint64_t Operations;
};

} // namespace polycover

#endif // POLYCOVER_TRANSFORM_LLVMDEADFILL_H
