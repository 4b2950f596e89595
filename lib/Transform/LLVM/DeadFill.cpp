//===- DeadFill.cpp - Removes dead fills from LLVM IR ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Rewriter.h"
#include "polycover/Support/Isl.h"
#include "polycover/Transform/LLVMDeadFill.h"
#include "polycover/Transform/Rows.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace polycover;

namespace {
/// Says what can be done at the place of a fill, and asks for its plan.
class Planner {
public:
  Planner(const RewritableUnit &Imported, Function &F,
          FunctionAnalysisManager &Analyses, uint64_t Operations)
      : Imported(Imported), Loops(Analyses.getResult<LoopAnalysis>(F)),
        Dominators(Analyses.getResult<DominatorTreeAnalysis>(F)),
        Library(Analyses.getResult<TargetLibraryAnalysis>(F)),
        Operations(Operations) {}

  FillEdit plan(const FillOrigin &Origin) const;

private:
  StringRef obstacleTo(const Instruction &Fill) const;
  const Loop *outermostLoop(const FillOrigin &Origin) const;
  bool findInnerSizes(const Array &Arr, const FillSite &Site,
                      FillEdit &Edit) const;
  bool findExceptions(const isl::set &Sizes, const FillSite &Site,
                      FillEdit &Edit) const;

  const RewritableUnit &Imported;
  const LoopInfo &Loops;
  const DominatorTree &Dominators;
  const TargetLibraryInfo &Library;
  uint64_t Operations;
};
} // namespace

StringRef Planner::obstacleTo(const Instruction &Fill) const {
  if (Fill.isVolatile() || Fill.isAtomic())
    return "it is volatile or atomic";
  if (count_if(Imported.Fills,
               [&](const FillOrigin &Each) { return Each.Fill == &Fill; }) > 1)
    return "it fills more than one array, or one in several ways";
  if (isa<StoreInst, MemSetInst>(Fill))
    return "";
  const auto *Call = dyn_cast<CallInst>(&Fill);
  LibFunc Callee = NotLibFunc;
  if (Call && !Call->isMustTailCall() && Library.getLibFunc(*Call, Callee) &&
      Callee == LibFunc_calloc &&
      isLibFuncEmittable(Fill.getModule(), &Library, LibFunc_malloc))
    return "";
  return "it is not a built-in memset or calloc";
}

/// The loop that makes up the whole fill, or null if it is one instruction.
const Loop *Planner::outermostLoop(const FillOrigin &Origin) const {
  const auto *Allocation = dyn_cast_if_present<Instruction>(Origin.Root);
  const Loop *Outermost = nullptr;
  for (const Loop *L = Loops.getLoopFor(Origin.Fill->getParent());
       L && !(Allocation && L->contains(Allocation)); L = L->getParentLoop())
    Outermost = L;
  return Outermost;
}

/// Whether \p L does nothing but \p Fill, which can then be done ahead of it.
/// The model leaves out writes through other names, so it cannot tell.
static bool onlyFills(const Loop &L, const Instruction &Fill) {
  auto IsPrivateScalar = [](const Value *Place) {
    const auto *Slot = dyn_cast_if_present<AllocaInst>(Place);
    return Slot && isAllocaPromotable(Slot);
  };
  return all_of(L.blocks(), [&](const BasicBlock *Block) {
    return all_of(*Block, [&](const Instruction &I) {
      return &I == &Fill || !I.mayHaveSideEffects() ||
             isa<LifetimeIntrinsic>(I) ||
             IsPrivateScalar(getLoadStorePointerOperand(&I));
    });
  });
}

static bool usesOnly(const Expression &E, ArrayRef<std::string> Parameters) {
  return (E.Op != Expression::Parameter || is_contained(Parameters, E.Name)) &&
         all_of(E.Operands, [&](const Expression &Operand) {
           return usesOnly(Operand, Parameters);
         });
}

bool Planner::findInnerSizes(const Array &Arr, const FillSite &Site,
                             FillEdit &Edit) const {
  Budget Work(Arr.ValidSizes.ctx(), Operations);
  Edit.InnerSizes.clear();
  for (size_t Dim = 1; Dim < Arr.Shape.size(); ++Dim) {
    if (Arr.Shape[Dim].is_null())
      return false;
    std::optional<Expression> Size = expressValue(Arr.Shape[Dim]);
    if (!Size || !usesOnly(*Size, Site.Available))
      return false;
    Edit.InnerSizes.push_back(std::move(*Size));
  }
  return !Work.failed();
}

/// { : }: the values that the type of the parameter \p Name has.
static isl::set valuesOf(StringRef Name, ParameterOrigin Origin, isl::ctx Ctx) {
  unsigned Width = Origin.Integer->getType()->getIntegerBitWidth();
  isl::val End = isl::val(Ctx, Width - Origin.IsSigned).pow2();
  isl::val Begin = Origin.IsSigned ? End.neg() : isl::val::zero(Ctx);
  isl::pw_aff Value = parameterValue(Ctx, Name);
  return Value.ge_set(isl::pw_aff(allSizes(Ctx), Begin))
      .intersect(Value.lt_set(isl::pw_aff(allSizes(Ctx), End)));
}

bool Planner::findExceptions(const isl::set &Sizes, const FillSite &Site,
                             FillEdit &Edit) const {
  Budget Work(Sizes.ctx(), Operations);
  if (isEmpty(Sizes))
    return true;
  std::vector<std::string> Unknown = parameterNames(Sizes);
  erase_if(Unknown, [&](const std::string &Name) {
    return is_contained(Site.Available, Name);
  });
  isl::set Possible = coalesced(withoutParameters(Sizes, Unknown));
  // Bounds that the types imply need no test, and often fit in no constant.
  isl::set Typed = allSizes(Sizes.ctx());
  for (const std::string &Name : parameterNames(Possible))
    Typed = Typed.intersect(
        valuesOf(Name, Imported.Parameters.at(Name), Sizes.ctx()));
  if (!Typed.is_subset(Possible).is_false())
    return false;
  Edit.Unless = expressCondition(Possible, Typed);
  return Edit.Unless && !Work.failed();
}

FillEdit Planner::plan(const FillOrigin &Origin) const {
  FillEdit Edit{Origin.Fill, Origin.Fill, Origin.Root, Origin.ElementSize};
  const Array &Arr = Imported.Model.Arrays[Origin.ArrayIndex];
  Edit.Plan.Reason =
      Arr.Obstacle.empty() ? obstacleTo(*Origin.Fill) : Arr.Obstacle;
  if (!Edit.Plan.Reason.empty())
    return Edit;

  FillSite Site;
  Site.ElementBytes = Origin.ElementSize;
  if (const Loop *L = outermostLoop(Origin)) {
    BasicBlock *Before = L->getLoopPredecessor();
    bool HasEntry = Before && isa<BranchInst>(Before->getTerminator());
    if (HasEntry)
      Edit.At = Before->getTerminator();
    Site.CanShrink = HasEntry && onlyFills(*L, *Origin.Fill);
  }
  for (const auto &[Name, Parameter] : Imported.Parameters)
    if (Dominators.dominates(Parameter.Integer, Edit.At))
      Site.Available.push_back(Name.str());
  Site.CanShrink = Site.CanShrink && Origin.Root &&
                   (Origin.Root == Origin.Fill ||
                    Dominators.dominates(Origin.Root, Edit.At)) &&
                   canRepeat(*Origin.Fill, Origin.ElementSize) &&
                   findInnerSizes(Arr, Site, Edit);
  Edit.Plan = planFill(Arr, Origin.AccessIndex, Site, Operations);
  if (Site.CanShrink &&
      is_contained({FillPlan::Keep, FillPlan::Guard}, Edit.Plan.Action))
    if (std::optional<Array> Rows = splitIntoRows(Arr, Operations)) {
      FillPlan Boxed = planFill(*Rows, Origin.AccessIndex, Site, Operations);
      if (Boxed.Action == FillPlan::Shrink && findInnerSizes(*Rows, Site, Edit))
        Edit.Plan = std::move(Boxed);
    }
  if (Edit.Plan.Action != FillPlan::Keep &&
      !findExceptions(Origin.Exceptions, Site, Edit))
    Edit.Plan = {FillPlan::Keep, "its size may wrap, depending on a value that "
                                 "is not known here"};
  return Edit;
}

static void explain(const FillEdit &Edit, StringRef Array,
                    OptimizationRemarkEmitter &Remarks) {
  // Without debug information, clang leaves a value only its number.
  std::string Fill = Array.empty() || isDigit(Array.front())
                         ? "the fill"
                         : ("the fill of '" + Array + "'").str();
  auto Done = [&](StringRef Name, StringRef What) {
    Remarks.emit(OptimizationRemark(DeadFillPassName, Name, Edit.Fill)
                 << Fill << " " << What);
  };
  switch (Edit.Plan.Action) {
  case FillPlan::Keep:
    return Remarks.emit(
        OptimizationRemarkMissed(DeadFillPassName, "Kept", Edit.Fill)
        << Fill << " is kept: " << ore::NV("Reason", Edit.Plan.Reason));
  case FillPlan::Remove:
    return Done("Removed", "is removed: all of it is overwritten");
  case FillPlan::Shrink:
    return Done("Shrunk", "is shrunk to the part that is not overwritten");
  case FillPlan::Guard:
    return Done("Guarded", "runs only at the sizes that need it");
  }
}

PreservedAnalyses DeadFillPass::run(Function &F,
                                    FunctionAnalysisManager &Analyses) {
  IslContext Ctx;
  RewritableUnit Imported = importForRewriting(F, Ctx, Operations);
  if (Imported.Fills.empty())
    return PreservedAnalyses::all();

  Planner Plans(Imported, F, Analyses, Operations);
  auto &Remarks = Analyses.getResult<OptimizationRemarkEmitterAnalysis>(F);
  std::vector<FillEdit> Edits;
  for (const FillOrigin &Origin : Imported.Fills) {
    FillEdit Edit = Plans.plan(Origin);
    Array &Arr = Imported.Model.Arrays[Origin.ArrayIndex];
    explain(Edit, Arr.Name, Remarks);
    if (Edit.Plan.Action == FillPlan::Keep)
      continue;
    // The plans that follow must not rely on this fill.
    Arr.Accesses[Origin.AccessIndex].Sure = Certainty::May;
    Edits.push_back(std::move(Edit));
  }
  for (const FillEdit &Edit : Edits)
    rewrite(Edit, Imported.Parameters);
  return Edits.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
