//===- Plugin.cpp - The passes for mlir-opt -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "polycover/MLIR/DeadFill.h"
#include "polycover/MLIR/Importer.h"
#include "polycover/Report/Counters.h"
#include "polycover/Report/Wording.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;
using namespace polycover;

namespace {
template <typename Derived>
using PassOnAnyOp = mlir::PassWrapper<Derived, mlir::OperationPass<>>;

class CoveragePass : public PassOnAnyOp<CoveragePass> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CoveragePass)

  CoveragePass() = default;
  CoveragePass(const CoveragePass &Other) : PassWrapper(Other) {}

  StringRef getArgument() const override { return "write-coverage"; }
  StringRef getDescription() const override {
    return "Check that the writes cover each buffer, at all sizes";
  }
  void getDependentDialects(mlir::DialectRegistry &Registry) const override {
    addImporterDialects(Registry);
  }
  void runOnOperation() override;

private:
  mlir::Location locate(const Location &Place);
  bool fails(FindingKind Kind) const;
  LogicalResult checkKindNames();
  void report(const ArrayResult &Array);

  Option<bool> Stats{*this, "stats", cl::desc("Print the counters")};
  Option<bool> Verdicts{*this, "verdicts", cl::init(true),
                        cl::desc("Emit a remark for each verdict")};
  Option<bool> Notes{*this, "notes", cl::init(true),
                     cl::desc("Emit a warning for each finding that does not "
                              "fail")};
  ListOption<std::string> Assume{*this, "assume",
                                 cl::desc("Narrow the valid sizes")};
  ListOption<std::string> Extents{*this, "extent",
                                  cl::desc("The sizes of an argument")};
  ListOption<std::string> Regions{
      *this, "region", cl::desc("The part of an array that has to be covered")};
  ListOption<std::string> Require{
      *this, "require", cl::desc("The arrays that have to be full, or 'all'")};
  ListOption<std::string> FailOn{
      *this, "fail-on", cl::desc("The kinds of finding that fail, or 'none'")};
  Option<uint64_t> Operations{*this, "budget", cl::init(DefaultBudget),
                              cl::desc("The operations allowed for one array")};
};

class DeadFillPass : public PassOnAnyOp<DeadFillPass> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(DeadFillPass)

  DeadFillPass() = default;
  DeadFillPass(const DeadFillPass &Other) : PassWrapper(Other) {}

  StringRef getArgument() const override { return "polycover-dead-fill"; }
  StringRef getDescription() const override {
    return "Remove or shrink fills that are overwritten anyway";
  }
  void getDependentDialects(mlir::DialectRegistry &Registry) const override {
    addFillDialects(Registry);
  }
  void runOnOperation() override;

private:
  Option<bool> Remarks{*this, "remarks", cl::init(true),
                       cl::desc("Say what became of each fill")};
};
} // namespace

/// A pass that is nested in a module runs beside others that change it.
static bool ownsItsCallees(mlir::Operation *Top) {
  return Top->hasTrait<mlir::OpTrait::SymbolTable>();
}

mlir::Location CoveragePass::locate(const Location &Place) {
  if (Place.File.empty())
    return mlir::UnknownLoc::get(&getContext());
  return mlir::FileLineColLoc::get(&getContext(), Place.File, Place.Line,
                                   Place.Column);
}

bool CoveragePass::fails(FindingKind Kind) const {
  return FailOn.empty() ? failsByDefault(Kind)
                        : is_contained(FailOn, nameOf(Kind));
}

LogicalResult CoveragePass::checkKindNames() {
  for (StringRef Name : FailOn)
    if (Name != "none" && none_of(AllFindingKinds, [&](FindingKind Kind) {
          return nameOf(Kind) == Name;
        }))
      return emitError(getOperation()->getLoc())
             << "fail-on: '" << Name << "' is no kind of finding";
  return success();
}

void CoveragePass::report(const ArrayResult &Array) {
  if (Verdicts) {
    mlir::InFlightDiagnostic Remark = emitRemark(locate(Array.Loc))
                                      << printable(describeVerdict(Array));
    for (const std::string &Skipped : Array.Skipped)
      Remark.attachNote() << printable(Skipped);
  }
  for (const Finding &Each : Array.Findings) {
    if (!fails(Each.Kind) && !Notes)
      continue;
    mlir::Location Loc = locate(Each.Loc);
    mlir::InFlightDiagnostic Message =
        fails(Each.Kind) ? emitError(Loc) : emitWarning(Loc);
    Message << printable(Each.Message) << " [" << nameOf(Each.Kind) << "]";
    for (const Note &Detail : Each.Notes)
      Message.attachNote(Detail.Loc.File.empty() ? Loc : locate(Detail.Loc))
          << printable(Detail.Message);
    if (fails(Each.Kind))
      signalPassFailure();
  }
  if (Array.FailsRequirement) {
    emitError(locate(Array.Loc)) << printable(describeUnmetRequirement(Array));
    signalPassFailure();
  }
}

void CoveragePass::runOnOperation() {
  markAllAnalysesPreserved();
  if (failed(checkKindNames()))
    return signalPassFailure();
  CheckOptions Options;
  append_range(Options.Sizes.Extents, Extents);
  append_range(Options.Sizes.Assumptions, Assume);
  append_range(Options.Sizes.Regions, Regions);
  append_range(Options.Required, Require);
  Options.Budget = Operations;
  ModuleFacts Module;
  Module.FollowsCalls = ownsItsCallees(getOperation());
  Expected<std::vector<UnitResult>> Units =
      checkFunctions(getOperation(), Module, Options);
  if (!Units) {
    emitError(getOperation()->getLoc()) << toString(Units.takeError());
    return signalPassFailure();
  }

  Counters Totals;
  StringSet<> Seen = {"all"};
  for (const UnitResult &Unit : *Units) {
    Totals.add(Unit);
    for (const ArrayResult &Array : Unit.Arrays) {
      Seen.insert(Array.Name);
      report(Array);
    }
  }
  for (StringRef Name : Require)
    if (!Seen.contains(Name) && Module.FollowsCalls) {
      emitError(getOperation()->getLoc())
          << "require: there is no array '" << Name << "'";
      signalPassFailure();
    }
  if (Stats)
    Totals.print(errs());
}

static std::string describeOutcome(const FillOutcome &Outcome) {
  std::string Fill = Outcome.Array.empty()
                         ? "the fill"
                         : "the fill of '" + Outcome.Array + "'";
  const FillPlan &Plan = Outcome.Plan;
  switch (Plan.Action) {
  case FillPlan::Remove:
    return "removed " + Fill;
  case FillPlan::Shrink:
    return "shrank " + Fill + " to " + counted(Plan.Boxes.size(), "part");
  case FillPlan::Guard:
    return "guarded " + Fill + ", which is needed only at some sizes";
  case FillPlan::Keep:
    break;
  }
  return "kept " + Fill + ": " + Plan.Reason;
}

void DeadFillPass::runOnOperation() {
  ModuleFacts Module;
  Module.FollowsCalls = ownsItsCallees(getOperation());
  for (mlir::Operation *Function : functionsIn(getOperation()))
    for (const FillOutcome &Outcome : rewriteFills(Function, Module))
      if (Remarks)
        emitRemark(Outcome.Loc) << printable(describeOutcome(Outcome));
}

extern "C" LLVM_ATTRIBUTE_WEAK mlir::PassPluginLibraryInfo
mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "PolyCover", LLVM_VERSION_STRING, [] {
            mlir::PassRegistration<CoveragePass>();
            mlir::PassRegistration<DeadFillPass>();
          }};
}
