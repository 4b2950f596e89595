//===- Importer.h - Whole LLVM functions to the model ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LLVM_IMPORTER_H
#define POLYCOVER_LLVM_IMPORTER_H

#include "polycover/Analysis/Options.h"
#include "polycover/Analysis/Results.h"
#include "polycover/Model/Model.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace llvm {
class Function;
class Instruction;
class Module;
class Value;
} // namespace llvm

namespace polycover {

/// Which of the functions that a module defines get a unit.
enum class FunctionScope {
  /// As the next, but only with the arrays in which a finding that fails a run
  /// is possible. That is much quicker, for a compile that shows nothing else.
  PossibleFaults,
  OutsideSystemHeaders,
  All
};

/// Checks each function that has an array, and leaves \p M as it was. Fails
/// only when an option is malformed or does not fit a unit.
llvm::Expected<std::vector<UnitResult>>
checkModule(const llvm::Module &M, const CheckOptions &Options,
            FunctionScope Scope = FunctionScope::OutsideSystemHeaders);

/// The same for one function; the result has at most one unit.
llvm::Expected<std::vector<UnitResult>>
checkFunction(const llvm::Function &F, const CheckOptions &Options,
              FunctionScope Scope = FunctionScope::OutsideSystemHeaders);

/// The integer that a parameter stands for.
struct ParameterOrigin {
  /// An argument or an instruction outside all loops. It need not dominate a
  /// fill.
  llvm::Value *Integer = nullptr;
  bool IsSigned = true;
};

/// A fill in the function itself, rather than in one of its callees.
struct FillOrigin {
  /// The fill is `Model.Arrays[ArrayIndex].Accesses[AccessIndex]`.
  size_t ArrayIndex = 0, AccessIndex = 0;
  /// The `memset`, the `calloc` or the store of a constant.
  llvm::Instruction *Fill = nullptr;
  /// The start of the array, whose elements lie in row-major order. Null if a
  /// callee allocates it.
  llvm::Value *Root = nullptr;
  uint64_t ElementSize = 1;
  /// { : }: the sizes of which the model says nothing, such as two negative
  /// factors. The fill has to stay as it is there.
  isl::set Exceptions;
};

struct RewritableUnit {
  Unit Model;
  std::vector<FillOrigin> Fills;
  /// Parameters that are not listed cannot be computed by a rewriter.
  llvm::StringMap<ParameterOrigin> Parameters;
};

/// The arrays of \p F that have a fill, for a transformation. Only what the IR
/// guarantees is trusted, and each point at which an array could be observed is
/// a may-read. \p F is left as it was. No Budget may be open in \p Ctx.
RewritableUnit importForRewriting(llvm::Function &F, isl::ctx Ctx,
                                  uint64_t Operations = DefaultBudget);

} // namespace polycover

#endif // POLYCOVER_LLVM_IMPORTER_H
