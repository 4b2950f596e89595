//===- Detection.cpp - Finds the SCoPs of a function ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Detection.h"
#include "polly/CodePreparation.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/DominanceFrontier.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace polycover;

void polycover::promoteScalars(Function &F) {
  SmallVector<AllocaInst *> Scalars;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Slot = dyn_cast<AllocaInst>(&I); Slot && isAllocaPromotable(Slot))
      Scalars.push_back(Slot);
  if (Scalars.empty())
    return;
  DominatorTree Dominators(F);
  PromoteMemToReg(Scalars, Dominators);

  // This undoes the dispatch with which clang leaves a scope.
  TargetTransformInfo Target(F.getDataLayout());
  auto Options = SimplifyCFGOptions().speculateBlocks(false);
  for (bool Changed = true; Changed;) {
    Changed = removeUnreachableBlocks(F);
    for (BasicBlock &Block : make_early_inc_range(F))
      Changed |= SimplifyInstructionsInBlock(&Block);
    SmallVector<WeakVH> Blocks(make_pointer_range(F));
    for (Value *Block : Blocks)
      if (Block)
        Changed |=
            simplifyCFG(cast<BasicBlock>(Block), Target, nullptr, Options);
  }
}

struct Detection::Analyses {
  explicit Analyses(Function &F)
      : Library(F.getParent()->getTargetTriple()), LibraryCalls(Library, &F),
        Assumptions(F), Dominators(F), PostDominators(F), Loops(Dominators),
        Evolution(F, LibraryCalls, Assumptions, Dominators, Loops),
        ByBase(F.getDataLayout(), F, LibraryCalls, Assumptions, &Dominators),
        ByType(/*UsingTypeSanitizer=*/false), Aliases(LibraryCalls),
        Remarks(&F, nullptr),
        Scops(Dominators, Evolution, Loops, Regions, Aliases, Remarks),
        Built(F.getDataLayout(), Scops, Evolution, Loops, Aliases, Dominators,
              Assumptions, Remarks) {
    Aliases.addAAResult(ByBase);
    Aliases.addAAResult(ByScope);
    Aliases.addAAResult(ByType);
    Frontier.analyze(Dominators);
    Regions.recalculate(F, &Dominators, &PostDominators, &Frontier);
  }

  /// Building a SCoP detects it again, so these hold throughout.
  SaveAndRestore<bool> Unprofitable{polly::PollyProcessUnprofitable, true};
  SaveAndRestore<bool> Failures{polly::PollyTrackFailures, true};
  SaveAndRestore<bool> FullFunction{polly::PollyAllowFullFunction};

  TargetLibraryInfoImpl Library;
  TargetLibraryInfo LibraryCalls;
  AssumptionCache Assumptions;
  DominatorTree Dominators;
  PostDominatorTree PostDominators;
  DominanceFrontier Frontier;
  LoopInfo Loops;
  RegionInfo Regions;
  ScalarEvolution Evolution;
  BasicAAResult ByBase;
  ScopedNoAliasAAResult ByScope;
  TypeBasedAAResult ByType;
  AAResults Aliases;
  OptimizationRemarkEmitter Remarks;
  polly::ScopDetection Scops;
  polly::ScopInfo Built;
};

Detection::Detection(Function &F, DetectionStyle Style) : F(F) {
  if (Style.Prepares) {
    DominatorTree Dominators(F);
    LoopInfo Loops(Dominators);
    polly::runCodePreparation(F, &Dominators, &Loops, nullptr);
  }
  Held = std::make_unique<Analyses>(F);
  polly::PollyAllowFullFunction |= Style.AllowsFullFunction;
  Held->Scops.detect(F);

  DenseMap<const BasicBlock *, const Region *> ByEntry;
  for (const Region *R : Held->Scops)
    ByEntry[R->getEntry()] = R;
  for (const BasicBlock &Block : F)
    if (const Region *R = ByEntry.lookup(&Block))
      Regions.push_back(R);
}

Detection::~Detection() = default;

const polly::ScopDetection &Detection::scops() const { return Held->Scops; }

AAResults &Detection::aliases() const { return Held->Aliases; }

namespace {
/// Polly says only in its remarks why it dismisses a SCoP.
class AssumptionListener : public DiagnosticHandler {
public:
  explicit AssumptionListener(std::string &Last) : Last(Last) {}

  bool isAnalysisRemarkEnabled(StringRef) const override { return true; }
  bool isAnyRemarkEnabled() const override { return true; }
  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    const auto *Remark = dyn_cast<OptimizationRemarkAnalysis>(&Info);
    if (Remark && Remark->getRemarkName() == "AssumpRestrict")
      Last = StringRef(Remark->getMsg()).split(':').first.lower();
    return true;
  }

private:
  std::string &Last;
};
} // namespace

Expected<polly::Scop &> Detection::build(const Region &R) {
  LLVMContext &Context = F.getContext();
  std::string Assumption;
  std::unique_ptr<DiagnosticHandler> Usual = Context.getDiagnosticHandler();
  Context.setDiagnosticHandler(
      std::make_unique<AssumptionListener>(Assumption));
  // The model allows for arrays that overlap, so Polly need not rule that out.
  SaveAndRestore Aliasing(pollyOption<bool>("polly-ignore-aliasing"), true);
  SaveAndRestore AliasChecks(polly::PollyUseRuntimeAliasChecks, false);
  polly::Scop *Built = Held->Built.getScop(&R);
  Context.setDiagnosticHandler(std::move(Usual));
  if (Built)
    return *Built;
  if (Assumption.empty())
    return createStringError("Polly dismisses the SCoP, in which it finds "
                             "nothing to model");
  return createStringError("Polly dismisses the SCoP after its " + Assumption +
                           ", which no size meets");
}
