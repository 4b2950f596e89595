//===- Check.h - Checks LLVM IR, with Polly's phases ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_POLLY_CHECK_H
#define POLYCOVER_POLLY_CHECK_H

#include "polycover/Analysis/Options.h"
#include "polycover/Analysis/Results.h"
#include "polycover/LLVM/Importer.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace polycover {

enum class Phase { ImportJSCoP, Simplify, OpTree, DeLICM };

llvm::Expected<std::vector<Phase>>
parsePhases(llvm::ArrayRef<std::string> Names);

struct PollyOptions {
  /// Run on each SCoP in this order, but for the import, which comes first.
  std::vector<Phase> Phases;
  /// Where the import looks. If empty, Polly's own options say.
  std::string JSCoPDirectory, JSCoPPostfix;
  /// What is checked when there are no phases.
  FunctionScope Scope = FunctionScope::OutsideSystemHeaders;
};

/// With phases, each SCoP is a unit. Without, each function is one, and Polly
/// does not run. The IR is left as it was.
///
/// Polly's options are global, so these must not run on two threads at once.
llvm::Expected<std::vector<UnitResult>> checkIR(const llvm::Module &M,
                                                const PollyOptions &Polly,
                                                const CheckOptions &Options);
llvm::Expected<std::vector<UnitResult>> checkIR(const llvm::Function &F,
                                                const PollyOptions &Polly,
                                                const CheckOptions &Options);

} // namespace polycover

#endif // POLYCOVER_POLLY_CHECK_H
