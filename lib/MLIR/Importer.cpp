//===- Importer.cpp - From MLIR functions to the model --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/MLIR/Importer.h"
#include "Function.h"
#include "mlir/IR/Threading.h"
#include "polycover/Analysis/Check.h"
#include "polycover/Support/Isl.h"
#include <atomic>

using namespace llvm;
using namespace polycover;
using namespace polycover::tracing;

void polycover::addImporterDialects(mlir::DialectRegistry &Registry) {
  // Branches between blocks are lifted to these, in a copy.
  Registry.insert<mlir::arith::ArithDialect, mlir::scf::SCFDialect,
                  mlir::ub::UBDialect>();
}

std::vector<mlir::Operation *> polycover::functionsIn(mlir::Operation *Top) {
  std::vector<mlir::Operation *> Functions;
  Top->walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation *Op) {
    auto Function = dyn_cast<mlir::FunctionOpInterface>(Op);
    if (!Function)
      return mlir::WalkResult::advance();
    // The sequences of the transform dialect are no part of the program.
    if (!Function.isExternal() &&
        Op->getName().getDialectNamespace() != "transform")
      Functions.push_back(Op);
    return mlir::WalkResult::skip();
  });
  return Functions;
}

static Expected<UnitResult> checkFunction(mlir::Operation *Function,
                                          ModuleFacts &Module, IslBuilder &Isl,
                                          const UserSizes &Sizes,
                                          const CheckOptions &Options) {
  FunctionImport Import(Module, Isl, Sizes, Purpose::Check);
  UnitBuilder &Builder = Import.run(Function, Options.Budget);
  Unit Model{locationOf(Function->getLoc()).File,
             cast<mlir::FunctionOpInterface>(Function).getName().str(),
             Builder.makeArrays()};
  if (Options.Enabled.Matmul)
    Model.Products = Builder.makeProducts();
  return checkUnit(Model, Sizes, Options);
}

Expected<std::vector<UnitResult>>
polycover::checkFunctions(mlir::Operation *Top, ModuleFacts &Module,
                          const CheckOptions &Options) {
  std::vector<mlir::Operation *> Functions = functionsIn(Top);
  std::vector<UnitResult> Results(Functions.size());
  std::vector<std::string> Errors(Functions.size());
  std::atomic<size_t> Next = 0;
  mlir::MLIRContext *Context = Top->getContext();
  size_t Workers = std::min<size_t>(Context->getNumThreads(), Functions.size());
  mlir::parallelFor(Context, 0, Workers, [&](size_t) {
    IslContext Ctx;
    IslBuilder Isl(Ctx);
    Expected<UserSizes> Sizes = UserSizes::parse(Ctx, Options.Sizes);
    std::string BadOption = Sizes ? "" : toString(Sizes.takeError());
    for (size_t Index = Next++; Index < Functions.size(); Index = Next++)
      if (!BadOption.empty())
        Errors[Index] = BadOption;
      else if (Error Failure =
                   checkFunction(Functions[Index], Module, Isl, *Sizes, Options)
                       .moveInto(Results[Index]))
        Errors[Index] = toString(std::move(Failure));
  });
  for (const std::string &Message : Errors)
    if (!Message.empty())
      return createStringError(Message);
  return Results;
}
