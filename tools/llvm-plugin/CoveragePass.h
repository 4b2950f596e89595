//===- CoveragePass.h - The pass polly-write-coverage ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_TOOLS_LLVM_PLUGIN_COVERAGEPASS_H
#define POLYCOVER_TOOLS_LLVM_PLUGIN_COVERAGEPASS_H

#include "polycover/Polly/Check.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/PassManager.h"
#include <memory>

namespace polycover {

inline constexpr char CoveragePassName[] = "polly-write-coverage";

/// Reports failing findings as warnings and all else as analysis remarks. It
/// runs on a module or on a function, and changes neither.
class CoveragePass : public llvm::PassInfoMixin<CoveragePass> {
public:
  CoveragePass(PollyOptions Polly, CheckOptions Options);

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
  static bool isRequired() { return true; }

private:
  template <typename IRUnit>
  llvm::Expected<std::vector<UnitResult>> check(const IRUnit &IR) const;
  void report(llvm::Expected<std::vector<UnitResult>> Units,
              llvm::ArrayRef<const llvm::Function *> Functions,
              llvm::LLVMContext &Context);

  struct Statistics;
  PollyOptions Polly;
  CheckOptions Options;
  std::shared_ptr<Statistics> Totals;
};

} // namespace polycover

#endif // POLYCOVER_TOOLS_LLVM_PLUGIN_COVERAGEPASS_H
