//===- Carried.cpp - Values that pass from one iteration to the next ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Interpreter.h"

using namespace llvm;
using namespace mlir;

namespace polycover::tracing {

/// \returns a function that makes \p Out forget what it gains from now on.
static auto checkpoint(Trace &Out) {
  auto Lists = std::tie(Out.Events, Out.Strays, Out.Escapes, Out.HandOns,
                        Out.Facts, Out.Placements, Out.Updates);
  auto Sizes = std::apply(
      [](auto &...List) { return std::array{List.size()...}; }, Lists);
  return [Lists, Sizes, &Out, Roots = Out.Roots.size(),
          Versions = Out.AllVersions.size()] {
    for (const Version &Each : drop_begin(Out.AllVersions, Versions))
      if (auto &Own = Each.Through->Storage->Versions;
          !Own.empty() && Own.back()->Age > Versions)
        Own.pop_back();
    const size_t *Size = Sizes.data();
    std::apply([&](auto &...List) { (List.resize(*Size++), ...); }, Lists);
    // A global or an argument is made only once.
    Out.Roots.erase(std::remove_if(Out.Roots.begin() + Roots, Out.Roots.end(),
                                   [](const Root *Each) {
                                     return Each->Kind != RootKind::Global;
                                   }),
                    Out.Roots.end());
  };
}

std::vector<Interpreter::Carried>
Interpreter::iterate(const LoopShape &Loop, ValueRange Arguments,
                     const Bindings &Inits, llvm::function_ref<Bindings()> Body,
                     llvm::function_ref<void(ArrayRef<Carried>)> Learn) {
  std::vector<Carried> Values;
  for (auto [Argument, Init] : zip_equal(Arguments, Inits))
    Values.push_back({Argument, Carried::Guess::First, Init});

  for (auto RollBack = checkpoint(Out);; RollBack()) {
    uint64_t StepsBefore = Steps;
    for (Carried &Each : Values) {
      if (isTired())
        Each.Change = Carried::Guess::Anything;
      enterIteration(Each, Loop);
    }
    for (auto [Each, Next] : zip(Values, Body()))
      Each.Next = Next;

    bool IsWrong = false, KnowsMore = false;
    for (Carried &Each : Values)
      IsWrong |= isBuffer(Each.Argument.getType()) && reviseBuffer(Each);
    // Numbers may depend on the shapes, so those are settled first.
    for (Carried &Each : Values)
      KnowsMore |= !IsWrong && widthOf(Each.Argument.getType()) > 1 &&
                   reviseNumber(Each, Loop);
    if (!IsWrong && !KnowsMore)
      break;
    if (KnowsMore && Learn)
      Learn(Values);
    ExtraSteps += Steps - StepsBefore;
  }
  for (Carried &Each : Values)
    leaveIteration(Each, Loop);
  Here = Loop.Outside;
  return Values;
}

void Interpreter::enterIteration(Carried &Each, const LoopShape &Loop) {
  using Guess = Carried::Guess;
  Value Argument = Each.Argument;
  Each.States.clear();
  if (!isBuffer(Argument.getType())) {
    Expr Linear = Each.Init.Number + Each.Increment * Loop.Iteration;
    if (Each.Change == Guess::Linear || Each.Change == Guess::Clamped)
      bind(Argument, Linear);
    else if (Each.Change == Guess::Wrapping)
      bind(Argument, wrapSigned(Linear, widthOf(Argument.getType())));
    else if (Each.Change == Guess::Previous)
      bind(Argument, select(isLess(0, Loop.Iteration),
                            substitute(Each.Increment, Loop.counter(),
                                       Expr(Loop.counter()) - 1),
                            Each.Init.Number));
    else
      bindUnknown(Argument);
  } else if (Each.Change == Guess::First) {
    Shaped Choices = Each.Init.Choices;
    for (Choice &Own : Choices)
      if (Own.State) {
        Each.States.push_back(&makeVersion(Own, Here));
        Each.States.back()->ArgumentOf = Current;
        Own.State = Each.States.back();
      }
    bind(Argument, Choices);
  } else {
    if (!Argument.use_empty()) {
      Restore Before(Here, Loop.Outside);
      SaveAndRestore<int64_t> Earlier(Tick, Loop.First->Tick - 1);
      loseTrack(Each.Init.Choices);
    }
    bind(Argument,
         makeForeign(Argument, Each.Change == Guess::SameShape
                                   ? sizesOf(Each.Init.Choices, Argument)
                                   : unknownSizes(Argument)));
  }
  Each.Entry = lookup(Argument);
}

/// \returns whether the guess was wrong.
bool Interpreter::reviseBuffer(Carried &Each) {
  using Guess = Carried::Guess;
  const Shaped &Entry = Each.Entry.Choices, &Next = Each.Next.Choices;
  auto Continues = [](const Choice &Old, const Choice &New) {
    return Old.When == New.When && isSameView(Old.Through, New.Through) &&
           (!Old.State || commonAncestor(Old.State, New.State) == Old.State);
  };
  if (Each.Change == Guess::First && !equal(Entry, Next, Continues)) {
    Each.Change = Guess::SameShape;
    return true;
  }
  if (Each.Change == Guess::SameShape &&
      sizesOf(Entry, Each.Argument) != sizesOf(Next, Each.Argument)) {
    Each.Change = Guess::Anything;
    return true;
  }
  return false;
}

/// Recognizes `offset += min(8, n - i)`, and sets the increment.
bool Interpreter::isClamped(Carried &Each, const LoopShape &Loop) {
  Expr Growth = Each.Next.Number - Each.Entry.Number;
  Expr Most = Growth.span().High;
  Exprs GoesOn = boundsIn(Here);
  for (const Expr &Bound : Loop.First->Bounds)
    GoesOn.push_back(
        substitute(Bound, Loop.counter(), Expr(Loop.counter()) + 1));
  if (Growth.has(HasUnknown) || !isObviouslyNonNegative(Growth - Most, GoesOn))
    return false;
  Each.Increment = Most;
  return true;
}

/// \returns whether a closed form was found.
bool Interpreter::reviseNumber(Carried &Each, const LoopShape &Loop) {
  using Guess = Carried::Guess;
  if (Each.Change != Guess::First || Loop.Iteration.isLost())
    return false;
  const Expr &Entry = Each.Entry.Number, &Next = Each.Next.Number;
  Each.Increment = Next.constant();
  for (auto [Of, Factor] : Next.terms())
    if (Expr(*Of).predates(Loop.counter()))
      Each.Increment = Each.Increment.plus(Factor, Expr(*Of));

  bool UsesUnknown = Next.has(HasLaneData);
  forEachAtom(Next, [&](const Atom &Of) {
    UsesUnknown |= Of.Kind == AtomKind::Unknown && Of.Age > Loop.counter().Age;
  });
  if (Next == Entry + Each.Increment) {
    Each.Change = Guess::Linear;
  } else if (Next == wrapSigned(Entry + Each.Increment,
                                widthOf(Each.Argument.getType()))) {
    Each.Change = Guess::Wrapping;
  } else if (isClamped(Each, Loop)) {
    Each.Change = Guess::Clamped;
  } else {
    Each.Change = UsesUnknown ? Guess::Anything : Guess::Previous;
    Each.Increment = Next;
  }
  return Each.Change != Guess::Anything;
}

/// Whether \p Buffer is the same in all iterations and is there after them.
bool Interpreter::outlives(const Shaped &Buffer, const LoopShape &Loop) {
  auto IsOld = [&](const Expr &Each) { return Each.predates(Loop.counter()); };
  return all_of(Buffer, [&](const Choice &Each) {
    const Root *Storage = Each.Through->Storage;
    for (const View *Step = Each.Through; Step; Step = Step->Parent)
      if (!all_of(Step->Sizes, IsOld) || !all_of(Step->Map, IsOld))
        return false;
    return IsOld(Each.When) &&
           !(Storage && encloses(Loop.First, Storage->Where));
  });
}

void Interpreter::leaveIteration(Carried &Each, const LoopShape &Loop) {
  if (!isBuffer(Each.Argument.getType()))
    return;
  if (Each.Change == Carried::Guess::First) {
    for (auto [State, Next] : zip(Each.States, Each.Next.Choices)) {
      forEachVersion(Next.State, State, [&](const Version &Inner) {
        Inner.CarriedBy.push_back(Current);
      });
      State->Merges.push_back({Next.State, State});
    }
    return;
  }
  if (!Each.Argument.use_empty() || Loop.Trips.isLost() ||
      !outlives(Each.Next.Choices, Loop)) {
    ++Tick;
    loseTrack(Each.Next.Choices);
  }
}

void Interpreter::bindResult(Value Result, const Carried &Each,
                             const LoopShape &Loop) {
  using Guess = Carried::Guess;
  Expr Runs = isLess(0, Loop.Trips);
  if (!isBuffer(Result.getType())) {
    Expr Linear = Each.Init.Number + Each.Increment * Loop.Trips;
    if (Each.Change == Guess::Linear)
      return bind(Result, Linear);
    if (Each.Change == Guess::Wrapping)
      return bind(Result, wrapSigned(Linear, widthOf(Result.getType())));
    if (Each.Change == Guess::Previous || Each.Change == Guess::Clamped)
      return bind(Result, select(Runs, Loop.atLast(Each.Next.Number),
                                 Each.Init.Number));
    return bindUnknown(Result);
  }

  if (Each.Change == Guess::First) {
    Shaped Choices = Each.Entry.Choices;
    for (Choice &Own : Choices)
      if (Own.State)
        Own.State = &makeVersion(Own, Here);
    return bind(Result, Choices);
  }
  if (Loop.Trips.isLost() || !outlives(Each.Next.Choices, Loop)) {
    loseTrack(Each.Init.Choices);
    return bind(Result, makeForeign(Result, Each.Change == Guess::SameShape
                                                ? sizesOf(Each.Argument)
                                                : unknownSizes(Result)));
  }
  // Each iteration starts afresh, so only the last one is left.
  Binding Last = Each.Next;
  for (Choice &Own : Last.Choices) {
    if (!Own.State)
      continue;
    const Version *Tip = Own.State;
    while (encloses(Loop.First, Own.State->Where))
      Own.State = Own.State->Parent;
    Version &New = makeVersion(Own, Here);
    New.Merges.push_back({Tip, Own.State, Loop.First->Tick, 1,
                          isEqual(Loop.Iteration + 1, Loop.Trips)});
    Own.State = &New;
  }
  bind(Result, join(Runs, Last, Each.Init, Result, Loop.First->Tick));
}

} // namespace polycover::tracing
