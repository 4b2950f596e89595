//===- Plugin.cpp - Registers the passes with opt and clang ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CoveragePass.h"
#include "polycover/Transform/LLVMDeadFill.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace polycover;

/// The option -passes, which `opt` has and `clang` has not.
static cl::opt<std::string> *pipelineOption() {
  return static_cast<cl::opt<std::string> *>(
      cl::getRegisteredOptions().lookup("passes"));
}

namespace {
/// The passes that bare flags ask for, which run after those of any -passes.
class BarePasses {
public:
  /// The option outlives the plugin, and with it the code of its callback.
  ~BarePasses() {
    if (Pipeline)
      Pipeline->setCallback(nullptr);
  }

  void append(const std::string &Name) {
    Pipeline = pipelineOption();
    if (!Pipeline)
      return;
    Names += "," + Name;
    Pipeline->getValue() += (Pipeline->empty() ? "" : ",") + Name;
    Pipeline->setCallback(
        [this](const std::string &) { Pipeline->getValue() += Names; });
  }

private:
  cl::opt<std::string> *Pipeline = nullptr;
  std::string Names;
};
} // namespace

static BarePasses Bare;

static cl::OptionCategory Category("polycover options");

static cl::opt<bool> RunCoverage(
    CoveragePassName, cl::cat(Category), cl::ValueDisallowed,
    cl::desc("Check that the writes cover each array"),
    cl::callback([](const bool &) { Bare.append(CoveragePassName); }));

static cl::opt<bool> RunDeadFill(
    DeadFillPassName, cl::cat(Category), cl::ValueDisallowed,
    cl::desc("Remove or shrink fills that are overwritten anyway"),
    cl::callback([](const bool &) {
      Bare.append("function(" + std::string(DeadFillPassName) + ")");
    }));

static cl::list<std::string>
    Extents("polycover-extent", cl::cat(Category), cl::value_desc("A=N,1024"),
            cl::desc("The sizes of an array whose input does not say"));
static cl::list<std::string> Assumptions("polycover-assume", cl::cat(Category),
                                         cl::value_desc("set"),
                                         cl::desc("Narrow the valid sizes"));
static cl::list<std::string>
    Regions("polycover-region", cl::cat(Category), cl::value_desc("set"),
            cl::desc("Only this part of an array has to be covered"));
static cl::list<std::string>
    Required("polycover-require", cl::cat(Category), cl::CommaSeparated,
             cl::value_desc("name|all"),
             cl::desc("Warn unless this array is fully written"));
static cl::opt<uint64_t>
    Operations("polycover-budget", cl::cat(Category), cl::init(DefaultBudget),
               cl::desc("The operations that a check may spend on one array"));

static CoveragePass makeCoveragePass(std::vector<Phase> Phases = {}) {
  CheckOptions Options;
  Options.Sizes = {Extents, Assumptions, Regions};
  Options.Required = Required;
  Options.Budget = Operations;
  return CoveragePass({std::move(Phases)}, std::move(Options));
}

template <typename PassManager>
static bool parseCoveragePass(StringRef Name, PassManager &Passes,
                              ArrayRef<PassBuilder::PipelineElement>) {
  if (!PassBuilder::checkParametrizedPassName(Name, CoveragePassName))
    return false;
  SmallVector<StringRef> Names;
  Name.split('<').second.rtrim('>').split(Names, ';', -1, /*KeepEmpty=*/false);
  auto Phases =
      parsePhases({std::vector<std::string>(Names.begin(), Names.end())});
  if (!Phases)
    reportFatalUsageError(Twine(CoveragePassName) + ": " +
                          toString(Phases.takeError()));
  Passes.addPass(makeCoveragePass(std::move(*Phases)));
  return true;
}

/// Whether a standard pipeline has to run the pass that \p Flag asks for. In
/// `opt`, -O2 and its kin take the place of -passes.
static bool joinsStandardPipeline(bool Flag) {
  return Flag && (!pipelineOption() || !pipelineOption()->getNumOccurrences());
}

static void registerPasses(PassBuilder &Builder) {
  Builder.registerPipelineParsingCallback(parseCoveragePass<ModulePassManager>);
  Builder.registerPipelineParsingCallback(
      parseCoveragePass<FunctionPassManager>);
  Builder.registerPipelineStartEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        if (joinsStandardPipeline(RunCoverage || !pipelineOption()))
          Passes.addPass(makeCoveragePass());
      });

  Builder.registerPipelineParsingCallback(
      [](StringRef Name, FunctionPassManager &Passes,
         ArrayRef<PassBuilder::PipelineElement>) {
        if (Name == DeadFillPassName)
          Passes.addPass(DeadFillPass(Operations));
        return Name == DeadFillPassName;
      });
  // Here scalars are in registers, and loops are still as they were written.
  Builder.registerPipelineEarlySimplificationEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel Level,
         ThinOrFullLTOPhase) {
        if (joinsStandardPipeline(RunDeadFill) &&
            Level != OptimizationLevel::O0)
          Passes.addPass(
              createModuleToFunctionPassAdaptor(DeadFillPass(Operations)));
      });
}

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "PolyCover", POLYCOVER_VERSION,
          registerPasses};
}
