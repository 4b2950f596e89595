//===- Importer.h - From MLIR functions to the model ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_MLIR_IMPORTER_H
#define POLYCOVER_MLIR_IMPORTER_H

#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/SymbolTable.h"
#include "polycover/Analysis/Options.h"
#include "polycover/Analysis/Results.h"
#include "polycover/MLIR/Names.h"
#include "polycover/Model/Model.h"

namespace polycover {

/// What the functions of a module share. It may be used from several threads.
struct ModuleFacts {
  SourceNames Names;
  mlir::SymbolTableCollection Tables;
  mlir::LockedSymbolTableCollection Symbols{Tables};
  /// Unset where other threads may be changing the other functions.
  bool FollowsCalls = true;
};

enum class Purpose {
  Check,
  /// Trusts no annotation and no assertion, and also models the tensors that
  /// get no verdict.
  Transform
};

/// The dialects that must be loaded before a function is imported.
void addImporterDialects(mlir::DialectRegistry &Registry);

/// The functions in \p Top that have a body, in the order of the text.
std::vector<mlir::Operation *> functionsIn(mlir::Operation *Top);

/// Checks each function in \p Top, on the threads of its MLIRContext. The IR is
/// not changed. Fails only when an option is malformed or does not fit.
llvm::Expected<std::vector<UnitResult>>
checkFunctions(mlir::Operation *Top, ModuleFacts &Module,
               const CheckOptions &Options);

} // namespace polycover

#endif // POLYCOVER_MLIR_IMPORTER_H
