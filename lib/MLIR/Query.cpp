//===- Query.cpp - Do these operations cover this memref? -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/MLIR/Query.h"
#include "Function.h"
#include "polycover/Analysis/Check.h"
#include "polycover/Model/Accesses.h"
#include "polycover/Support/Isl.h"

using namespace llvm;
using namespace polycover;
using namespace polycover::tracing;

static WriteCheck undecided(const std::string &Reason) {
  Answer None{Answer::Undecided, {}, Reason};
  return {None, None};
}

/// \p Inner, with the loops that belong to \p Op itself as lanes. One run of an
/// operation counts as one write, whatever it does inside.
static const Scope *withoutOwnLoops(Trace &From, const Scope *Inner,
                                    mlir::Operation *Op) {
  if (!Inner || (Inner->Kind != ScopeKind::Guard && Inner->Op != Op))
    return Inner;
  const Scope *Parent = withoutOwnLoops(From, Inner->Parent, Op);
  Scope &Copy = From.AllScopes.emplace_back(*Inner);
  Copy.Parent = Parent;
  if (Copy.Kind == ScopeKind::Loop)
    Copy.Kind = ScopeKind::Lane;
  return Parent == Inner->Parent && Copy.Kind == Inner->Kind ? Inner : &Copy;
}

/// Limits the writes of \p Result to \p Region, { Element[] }, and has all the
/// rest of it written, once.
static void limitTo(Array &Result, const isl::set &Region) {
  for (Access &Each : Result.Accesses) {
    isl::map Cells = cellsWithinViews(Each).intersect_range(Region);
    unsigned Loops = Each.Stmt->Loops.size();
    Each.Views.clear();
    Each.Cells = Cells.project_out(isl::dim::in, Loops,
                                   numDims(Cells, isl::dim::in) - Loops);
  }
  auto Outside = std::make_shared<Statement>();
  Outside->Position = {-1};
  Result.Accesses.push_back(
      {AccessKind::Write, Certainty::Must, Outside,
       isl::manage(isl_map_from_range(Region.complement().release()))});
}

static ArrayResult check(Array Subject, bool Checks::*Wanted,
                         uint64_t Operations) {
  CheckOptions Options;
  Options.Enabled = {false, false, false, false, false, false};
  Options.Enabled.*Wanted = true;
  Options.Budget = Operations;
  Unit Model;
  Model.Arrays.push_back(std::move(Subject));
  return std::move(cantFail(checkUnit(Model, {}, Options)).Arrays.front());
}

static Answer judgeCoverage(const Array &Subject, uint64_t Operations) {
  ArrayResult Result = check(Subject, &Checks::Coverage, Operations);
  if (Result.Verdict == Coverage::Full)
    return {Answer::Proved};
  if (Result.Example)
    return {Answer::Refuted, *Result.Example};
  return {Answer::Undecided, {}, Result.Reason};
}

static Answer judgeDisjointness(Array Subject, uint64_t Operations) {
  ArrayResult Certain = check(Subject, &Checks::Overlap, Operations);
  if (!Certain.Findings.empty())
    return {Answer::Refuted, Certain.Findings.front().Example};

  // It is proved if nothing is found even when all that may happen does.
  std::string Doubt = "that depends on values that are not known";
  for (Access &Each : Subject.Accesses)
    if (std::exchange(Each.Sure, Certainty::Must) == Certainty::May)
      Doubt = Each.Doubt;
  Subject.OpaqueParameters.clear();
  Subject.CertainSizes = {};
  ArrayResult Possible = check(Subject, &Checks::Overlap, Operations);
  if (!Possible.Skipped.empty())
    return {Answer::Undecided, {}, Possible.Skipped.front()};
  if (!Possible.Findings.empty())
    return {Answer::Undecided, {}, Doubt};
  return {Answer::Proved};
}

WriteCheck polycover::checkWrites(mlir::Value MemRef,
                                  ArrayRef<mlir::Operation *> Writers,
                                  const QueryOptions &Options) {
  auto Function =
      MemRef.getParentRegion()->getParentOfType<mlir::FunctionOpInterface>();
  if (!Function || !isa<mlir::MemRefType>(MemRef.getType()))
    return undecided("the value is not a ranked memref in a function");
  if (!all_of(Writers,
              [&](mlir::Operation *Op) { return Function->isAncestor(Op); }))
    return undecided("an operation is not in the memref's function");

  IslContext Ctx;
  IslBuilder Isl(Ctx);
  ModuleFacts Module;
  Module.FollowsCalls = Options.FollowCalls;
  UserSizes NoSizes;
  FunctionImport Import(Module, Isl, NoSizes, Purpose::Transform);
  Import.Runner.watch(MemRef);
  UnitBuilder &Builder = Import.run(Function, Options.Budget);
  const auto &Seen = Import.Runner.watched();
  if (!Seen || Seen->first.size() != 1 || !Seen->first[0].Through->Storage)
    return undecided("it is not known which storage the memref is a view of");
  const View &Asked = *Seen->first[0].Through;

  SmallPtrSet<mlir::Operation *, 8> Listed(from_range, Writers);
  Life Subject{Asked.Storage, Seen->second};
  std::vector<Life> Lives = Builder.livesOf(*Asked.Storage);
  for (const Event *Each : Lives.front().Events) {
    mlir::Operation *Op = Import.Runner.originalOf(Each->Site);
    while (Op && !Listed.contains(Op))
      Op = Op->getParentOp();
    if (!Op || Each->Kind != AccessKind::Write)
      continue;
    Event &Write = Import.Events.MadeEvents.emplace_back(*Each);
    Write.Where = withoutOwnLoops(Import.Events, Write.Where, Write.Op);
    Write.IsAtomic = false;
    Subject.Events.push_back(&Write);
  }

  Array Model =
      Builder.makeArray(Subject, [&](AccessBuilder &Accesses, Array &Result) {
        isl::set Region = Accesses.elementsOf(Asked, Subject.Context, Function);
        if (Region.is_null())
          Result.Obstacle = "it is not known which elements the memref has";
        else
          limitTo(Result, Region);
      });
  if (!Model.Obstacle.empty())
    return undecided(Model.Obstacle);
  return {judgeCoverage(Model, Options.Budget),
          judgeDisjointness(Model, Options.Budget)};
}
