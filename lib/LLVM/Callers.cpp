//===- Callers.cpp - The arguments that a function is given ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Callers.h"
#include "Witnesses.h"
#include "polycover/Support/Budget.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace polycover;

/// How many callers are looked at in all, and how many calls in each.
static constexpr unsigned MaxCallers = 8, MaxCalls = 16;
/// The part of the budget that they get together.
static constexpr uint64_t BudgetShare = 10;

bool polycover::hasKnownCallers(const Function &F) {
  return F.hasLocalLinkage() && !F.use_empty() && !F.hasAddressTaken();
}

namespace {
/// The arguments in question, each with the way in which it is read.
using Asked = SmallVector<std::pair<unsigned, Reading>, 4>;

class CallerSearch {
public:
  explicit CallerSearch(const FunctionImport &Shared) : Shared(Shared) {}

  /// { [argument...] }
  isl::set passedTo(const Function &F, const Asked &Arguments);

private:
  /// What one call passes, for the values of its own function's arguments.
  struct Passing {
    /// { [own argument..., argument...] }
    isl::set Values;
    Asked Own;
  };

  Passing passedBy(const CallBase &Call, const Asked &Arguments,
                   const PreparedFunction &Caller, const Flow &Graph);
  std::vector<Passing> callsIn(const Function &Caller, const Function &F,
                               const Asked &Arguments);

  const FunctionImport &Shared;
  unsigned Seen = 0;
};
} // namespace

/// \p Set with the parameter \p Name as its first dimension.
static isl::set withFirstDimension(isl::set Set, const std::string &Name) {
  int Place = isl_set_find_dim_by_name(Set.get(), isl_dim_param, Name.c_str());
  return Place < 0 ? Set.insert_dims(isl::dim::set, 0, 1)
                   : isl::manage(isl_set_move_dims(Set.release(), isl_dim_set,
                                                   0, isl_dim_param, Place, 1));
}

CallerSearch::Passing CallerSearch::passedBy(const CallBase &Call,
                                             const Asked &Arguments,
                                             const PreparedFunction &Caller,
                                             const Flow &Graph) {
  Complexity Tangle(Caller, Graph, Effort::Normal);
  Terms Atoms(Shared.Ctx, Graph.deepestNest());
  Evaluator Eval(Caller, Graph, Tangle, Atoms, Shared.Sizes, Call,
                 Purpose::Check);
  RunSets Runs{Graph.loopOf(Call.getParent())};
  for (size_t Count = Arguments.size(); Count > 0; --Count)
    Runs.Parameters.push_back(
        Atoms.addSymbol({Atom::Symbol, Interval::ofSigned(128)}));
  do {
    Runs.Valid = Eval.pointsOf(Call.getParent());
    for (auto [Each, Symbol] : zip(Arguments, Runs.Parameters)) {
      Term Given = Eval.numberAt(*Call.getArgOperand(Each.first), Each.second,
                                 Call.getParent());
      Runs.Valid = Runs.Valid.intersect(Atoms.whereZero(
          Atoms.linearize(Given.Value, Runs.Base) - Polynomial::atom(Symbol)));
    }
  } while (!Eval.confirmGuesses([](const Guess &) { return false; }));

  isl::set Values = resized(Witnesses(Eval, Runs).certainly(Runs.Valid), 0);
  Symbols Used = Terms::symbolsOf(Values);
  Values = Values.intersect(resized(Atoms.rangesOf(Used), 0));
  for (AtomId Symbol : reverse(Runs.Parameters))
    Values = withFirstDimension(Values, Terms::parameterName(Symbol));
  Asked Own;
  for (AtomId Symbol : Used)
    if (const auto *Arg = dyn_cast_or_null<Argument>(Atoms[Symbol].Origin)) {
      Own.insert(Own.begin(), {Arg->getArgNo(), readingOf(*Arg)});
      Values = withFirstDimension(Values, Terms::parameterName(Symbol));
    }
  // Sets whose dimensions have different names cannot be mixed safely.
  isl::space Unnamed(Shared.Ctx, 0, numDims(Values));
  return {isl::manage(isl_set_reset_space(
              Values.project_out_all_params().release(), Unnamed.release())),
          Own};
}

std::vector<CallerSearch::Passing>
CallerSearch::callsIn(const Function &Caller, const Function &F,
                      const Asked &Arguments) {
  std::vector<Passing> Calls;
  Workspace &Space = Shared.F.workspace();
  PreparedFunction Prepared(Space, Caller, {Callees::Simple, {}, &F});
  // An `assert` before the call limits what it passes.
  Flow Graph(Prepared, FailingRuns::Count);
  if (!Graph.obstacle().empty())
    return Calls;
  for (const Instruction &I : instructions(Prepared.function()))
    if (const auto *Call = dyn_cast<CallBase>(&I);
        Call && Space.definitionOf(*Call) == &F && Calls.size() < MaxCalls &&
        !hasFailed(Shared.Ctx))
      Calls.push_back(passedBy(*Call, Arguments, Prepared, Graph));
  return Calls;
}

isl::set CallerSearch::passedTo(const Function &F, const Asked &Arguments) {
  isl::space Space(Shared.Ctx, 0, Arguments.size());
  if (!hasKnownCallers(F) || Arguments.empty())
    return isl::set::universe(Space);
  SetVector<const Function *> Callers;
  for (const User *U : F.users())
    if (const auto *Call = dyn_cast<CallBase>(U))
      Callers.insert(Call->getFunction());

  isl::set Passed = isl::set::empty(Space);
  for (const Function *Caller : Callers) {
    if (hasFailed(Shared.Ctx) || Caller == &F || !Workspace::canCopy(*Caller) ||
        ++Seen > MaxCallers)
      continue;
    for (const auto &[Values, Own] : callsIn(*Caller, F, Arguments)) {
      if (!isInhabited(Values))
        continue;
      isl::set Given = resized(passedTo(*Caller, Own), numDims(Values));
      isl::set More = Passed.unite(
          Values.intersect(Given).project_out(isl::dim::set, 0, Own.size()));
      if (hasFailed(Shared.Ctx))
        return Passed;
      Passed = More;
    }
  }
  return Passed;
}

isl::set polycover::passedArguments(const FunctionImport &Shared,
                                    const isl::set &Sizes) {
  Asked Arguments;
  std::vector<std::string> Names, Parameters = parameterNames(Sizes);
  for (const Argument &Arg : Shared.F.function().args())
    if (std::string Name = Shared.F.parameterNameOf(Arg);
        Arg.getType()->isIntegerTy() && is_contained(Parameters, Name) &&
        !is_contained(Names, Name)) {
      Arguments.push_back({Arg.getArgNo(), readingOf(Arg)});
      Names.push_back(Name);
    }

  isl::set Passed;
  {
    Budget Limit(Shared.Ctx, divideCeil(Shared.Options.Budget, BudgetShare));
    Passed = CallerSearch(Shared).passedTo(Shared.F.original(), Arguments);
  }
  Passed = isl::manage(isl_set_move_dims(Passed.release(), isl_dim_param, 0,
                                         isl_dim_set, 0, Names.size()));
  for (auto [Place, Name] : enumerate(Names))
    Passed = Passed.set_dim_id(isl::dim::param, Place,
                               isl::id::alloc(Shared.Ctx, Name, nullptr));
  return Passed.params();
}
