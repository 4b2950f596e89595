//===- Function.h - One function on its way to the model ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_MLIR_FUNCTION_H
#define POLYCOVER_LIB_MLIR_FUNCTION_H

#include "Interpreter.h"
#include "UnitBuilder.h"

namespace polycover::tracing {

/// Owns all that the import of one function needs, in the order of its steps.
class FunctionImport {
public:
  FunctionImport(ModuleFacts &Module, IslBuilder &Isl, const UserSizes &Sizes,
                 Purpose Goal)
      : Names(Module.Names), Runner(Events, Names, Module, Sizes, Goal),
        Bench{Events, Names, Isl}, Sizes(Sizes), Goal(Goal) {}

  /// \returns the builder for the arrays of \p Function.
  UnitBuilder &run(mlir::Operation *Function, uint64_t Operations) {
    Runner.run(llvm::cast<mlir::FunctionOpInterface>(Function));
    return Builder.emplace(Bench, Sizes, Goal, Operations);
  }

  Trace Events;
  UnitNames Names;
  Interpreter Runner;
  Workbench Bench;

private:
  const UserSizes &Sizes;
  Purpose Goal;
  std::optional<UnitBuilder> Builder;
};

} // namespace polycover::tracing

#endif // POLYCOVER_LIB_MLIR_FUNCTION_H
