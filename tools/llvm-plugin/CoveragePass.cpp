//===- CoveragePass.cpp - The pass polly-write-coverage -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CoveragePass.h"
#include "polycover/LLVM/Source.h"
#include "polycover/Report/Counters.h"
#include "polycover/Report/Wording.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace polycover;

/// A kernel that a person would check at a glance needs less than this part of
/// the default budget.
static constexpr uint64_t PlainCompileShare = 10;

/// Printed under -stats when the pipeline ends, as LLVM's own are.
struct CoveragePass::Statistics : Counters {
  ~Statistics() {
    if (HasRun && AreStatisticsEnabled())
      print(*CreateInfoOutputFile());
  }
  /// Parsing a pipeline also makes passes that never run.
  bool HasRun = false;
};

CoveragePass::CoveragePass(PollyOptions Polly, CheckOptions Options)
    : Polly(std::move(Polly)), Options(std::move(Options)),
      Totals(std::make_shared<Statistics>()) {}

template <typename IRUnit>
Expected<std::vector<UnitResult>> CoveragePass::check(const IRUnit &IR) const {
  if (AreStatisticsEnabled() || OptimizationRemarkEmitter::allowExtraAnalysis(
                                    IR.getContext(), CoveragePassName))
    return checkIR(IR, Polly, Options);
  // In a plain compile, only what can warn is worth its time.
  PollyOptions Narrow = Polly;
  Narrow.Scope = FunctionScope::PossibleFaults;
  CheckOptions Failing = Options;
  if (Options.Required.empty())
    Failing.Budget = divideCeil(Options.Budget, PlainCompileShare);
  Failing.Enabled.Overlap = Failing.Enabled.DeadWrites =
      Failing.Enabled.Matmul = false;
  return checkIR(IR, Narrow, Failing);
}

namespace {
/// Sends the results of one function to its context's diagnostic handler.
class Reporter {
public:
  explicit Reporter(const Function &F) : F(F) {}

  void report(const UnitResult &Unit) const {
    for (const ArrayResult &Array : Unit.Arrays)
      report(Array, Unit.Name);
    for (const Matmul &Product : Unit.Matmuls)
      emit<Remark>("matmul", Product.Loc, Unit.Name, describeMatmul(Product));
  }

private:
  using Remark = OptimizationRemarkAnalysis;
  using Warning = DiagnosticInfoOptimizationFailure;

  void report(const ArrayResult &Array, StringRef Unit) const {
    emit<Remark>(nameOf(Array.Verdict), Array.Loc, Unit,
                 describeVerdict(Array));
    if (Array.FailsRequirement)
      emit<Warning>("require", Array.Loc, Unit,
                    describeUnmetRequirement(Array));
    for (const Finding &Found : Array.Findings) {
      StringRef Kind = nameOf(Found.Kind);
      std::string Text = (Found.Message + " [" + Kind + "]").str();
      StringRef Hint =
          F.getSubprogram() ? "" : "; compile with -g for names and lines";
      if (failsByDefault(Found.Kind))
        emit<Warning>(Kind, Found.Loc, Unit, Text + Hint.str());
      else
        emit<Remark>(Kind, Found.Loc, Unit, Text);
    }
  }

  template <typename Diagnostic>
  void emit(StringRef Name, const Location &Loc, StringRef Unit,
            const std::string &Text) const {
    DiagnosticLocation Place = placeOf(Loc);
    Diagnostic Message(CoveragePassName, Name, Place, &F.getEntryBlock());
    Message.insert(printable(
        Place.isValid() ? Text : ("in '" + Unit + "': " + Text).str()));
    F.getContext().diagnose(Message);
  }

  DiagnosticLocation placeOf(const Location &Loc) const {
    DISubprogram *Source = F.getSubprogram();
    if (!Source || Loc.Line == 0)
      return Source;
    LLVMContext &Context = F.getContext();
    auto *InFile = DILexicalBlockFile::get(
        Context, Source, DIFile::get(Context, Loc.File, ""), 0);
    return DebugLoc(DILocation::get(Context, Loc.Line, Loc.Column, InFile));
  }

  const Function &F;
};
} // namespace

void CoveragePass::report(Expected<std::vector<UnitResult>> Units,
                          ArrayRef<const Function *> Functions,
                          LLVMContext &Context) {
  if (!Units)
    return Context.emitError(Twine(CoveragePassName) + ": " +
                             toString(Units.takeError()));
  Totals->HasRun = true;
  StringMap<const Function *> ByName;
  const Function *Any = nullptr;
  for (const Function *F : Functions)
    if (!F->isDeclaration())
      Any = ByName.try_emplace(sourceName(*F), F).first->second;
  for (const UnitResult &Unit : *Units) {
    Totals->add(Unit);
    // One of several SCoPs is named "function (region)".
    const Function *F = ByName.lookup(Unit.Name);
    if (!F)
      F = ByName.lookup(StringRef(Unit.Name).rsplit(" (").first);
    Reporter(F ? *F : *Any).report(Unit);
  }
}

PreservedAnalyses CoveragePass::run(Module &M, ModuleAnalysisManager &) {
  report(check(M), SmallVector<const Function *>(make_pointer_range(M)),
         M.getContext());
  return PreservedAnalyses::all();
}

PreservedAnalyses CoveragePass::run(Function &F, FunctionAnalysisManager &) {
  report(check(F), &F, F.getContext());
  return PreservedAnalyses::all();
}
