//===- Failures.cpp - The runs that do not count --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Failures.h"
#include "Witnesses.h"
#include "polycover/Support/Budget.h"

using namespace llvm;
using namespace polycover;

/// Whether \p V is computed from sizes or counters, and not from data alone.
static bool mayDependOnSizes(const Value &V, ArrayRef<const Value *> Sizes,
                             unsigned Depth = 0) {
  if (isa<Argument>(V))
    return V.getType()->isIntegerTy();
  const auto *I = dyn_cast<Instruction>(&V);
  if (!I || is_contained(Sizes, I) || isa<PHINode>(I) || Depth > 6)
    return I;
  return !I->mayReadOrWriteMemory() &&
         any_of(I->operands(), [&](const Value *Operand) {
           return mayDependOnSizes(*Operand, Sizes, Depth + 1);
         });
}

void polycover::excludeFailures(Evaluator &Eval, RunSets &Runs, bool InLoops) {
  Terms &Atoms = Eval.terms();
  const Flow &Graph = Eval.flow();
  SmallVector<const Value *> Sizes = Runs.sizeValues(Eval);
  constexpr unsigned MaxFailures = 6;
  unsigned Seen = 0;
  auto Exclude = [&](Evaluator::Block At, const Value &Condition,
                     function_ref<isl::set()> Failing) {
    const Loop *L = Graph.loopOf(At);
    if ((L != nullptr) != InLoops || !mayDependOnSizes(Condition, Sizes) ||
        hasFailed(Atoms.ctx()))
      return;
    Complexity &Tangle = Eval.complexity();
    if (!Tangle.isAmple() &&
        (Tangle.dependsOnData(Condition) || ++Seen > MaxFailures)) {
      if (Seen > MaxFailures)
        Runs.Doubtful = Atoms.everywhere();
      return;
    }
    isl::set Points = Failing();
    if (isEmpty(Points.intersect(Eval.context())))
      return;
    Points = Points.intersect(Eval.pointsOf(At));
    Symbols Locals = Terms::symbolsOf(Points);
    erase_if(Locals, [&](AtomId Id) { return !Atoms[Id].Scope || !L; });
    isl::set Sometime = inAnyIteration(forSome(Points, Locals));
    if (Locals.empty() &&
        isl_set_n_basic_set(Runs.Valid.get()) > Tangle.maxPieces()) {
      Runs.Doubtful = Runs.Doubtful.unite(Sometime);
      return;
    }
    if (Locals.empty()) {
      Runs.Valid = coalesced(Runs.Valid.subtract(Sometime));
      return;
    }
    Eval.addFact(L, Points.complement());
    Witnesses Evidence(Eval, Runs);
    if (!all_of(Locals, [&](AtomId Id) { return Evidence.isFree(Id); }))
      Runs.Doubtful = Runs.Doubtful.unite(Sometime);
  };
  for (Edge Fatal : Graph.fatalEdges()) {
    const Instruction *Jump = Fatal.From->getTerminator();
    // A `switch` on a merge of constants is how clang leaves scopes.
    if (isa<BranchInst>(Jump) ||
        (isa<SwitchInst>(Jump) && !isa<PHINode>(Jump->getOperand(0))))
      Exclude(Fatal.From, *Jump->getOperand(0),
              [&] { return Eval.whereTaken(Fatal); });
  }
  // A callee that was not followed may refuse some sizes.
  for (const CallBase *Call : Graph.fallibleCalls())
    if (any_of(Call->args(), [&](const Value *Arg) {
          return Arg->getType()->isIntegerTy() && mayDependOnSizes(*Arg, Sizes);
        }))
      Runs.Doubtful = Atoms.everywhere();
  for (const Instruction *Assume : Graph.assumptions())
    Exclude(Assume->getParent(), *Assume->getOperand(0), [&] {
      return Eval.whereIs(*Assume->getOperand(0), false, Assume->getParent());
    });
}

/// A loop that never ends only at the very limit of a counter's type is like an
/// overflow. One that hangs at ordinary sizes must not let a proof through.
void polycover::excludeEndlessRuns(Evaluator &Eval, RunSets &Runs) {
  Terms &Atoms = Eval.terms();
  isl::set Endless = Eval.endlessPoints();
  Endless = inAnyIteration(Endless);
  if (isEmpty(Endless))
    return;
  isl::set Ordinary = Endless;
  for (AtomId Id : Terms::symbolsOf(Endless))
    Ordinary = Ordinary.intersect(
        Atoms.whereWithin(Polynomial::atom(Id), Interval::ofSigned(24)));
  if (isEmpty(Ordinary) && Runs.hiddenSymbols(Eval, Endless).empty())
    Runs.Valid = coalesced(Runs.Valid.subtract(Endless));
  else
    Runs.Doubtful = Runs.Doubtful.unite(Endless);
}

void polycover::excludeDivisionsByZero(Evaluator &Eval, RunSets &Runs) {
  for (const isl::set &Trap : Eval.divisionsByZero())
    if (Runs.hiddenSymbols(Eval, Trap).empty())
      Runs.Valid = coalesced(Runs.Valid.subtract(Trap));
}

void polycover::doubtStrayValues(Evaluator &Eval, RunSets &Runs) {
  for (AtomId Id : Runs.Parameters)
    if (const auto *I = dyn_cast_or_null<Instruction>(Eval.terms()[Id].Origin);
        I && isInSystemHeader(*I) && Eval.terms()[Id].Range.Low < 0)
      Runs.Doubtful = Runs.Doubtful.unite(
          Eval.terms().whereNonNegative(Polynomial(-1) - Polynomial::atom(Id)));
  for (const Argument &Arg : Eval.function().function().args())
    if (std::optional<AtomId> Id = Eval.symbolOf(Arg);
        Id && Arg.getType()->isIntegerTy())
      if (auto Range = declaredEnumerators(Arg))
        Runs.Doubtful = Runs.Doubtful.unite(Eval.terms().whereOutside(
            Polynomial::atom(*Id),
            {Integer(Range->first), Integer(Range->second)}));
}
