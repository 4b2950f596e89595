//===- Loops.cpp - Loops --------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Interpreter.h"

using namespace llvm;
using namespace mlir;

namespace polycover::tracing {

Scope &Interpreter::openLoop(LoopKind Order, Span Values) {
  Scope &New = Out.AllScopes.emplace_back();
  New.Kind = ScopeKind::Loop;
  New.Parent = std::exchange(Here, &New);
  New.Tick = ++Tick;
  New.Op = Current;
  New.Order = Order;
  Values.High = std::max(Values.Low, Values.High);
  New.Counter = &Out.Atoms.makeLeaf(AtomKind::Counter, Values);
  return New;
}

Interpreter::LoopShape Interpreter::openRange(Value Variable, const Expr &Start,
                                              const Expr &End, const Expr &Step,
                                              LoopKind Order) {
  LoopShape Loop;
  Loop.Outside = Here;
  Loop.Trips = maxOf(0, ceilDiv(End - Start, Step));
  Expr Value;
  if (Step.is(1)) {
    Loop.First = &openLoop(Order, {Start.span().Low, (End - 1).span().High});
    Value = Expr(Loop.counter());
    Loop.Iteration = Value - Start;
  } else {
    if (Step.span().Low < 1) {
      Restore Runs(Here, Out.guard(Here, isLess(Start, End)));
      assume(isLess(0, Step));
    }
    int64_t Least = std::max<int64_t>(Step.span().Low, 1);
    Loop.First =
        &openLoop(Order, {0, floorDiv(End - Start - 1, Least).span().High});
    Loop.First->Start = Start;
    Loop.First->Step = Step;
    Loop.Iteration = Expr(Loop.counter());
    Value = Start + Step * Loop.Iteration;
  }
  Loop.First->Bounds = {Loop.Iteration, End - 1 - Value};
  Loop.First->Variable = Variable;
  if (Variable)
    bind(Variable, Value);
  return Loop;
}

void Interpreter::visitFor(Operation *Op, const Expr &Start, const Expr &End,
                           const Expr &Step, ValueRange Inits) {
  Block &Body = Op->getRegion(0).front();
  Value Variable = Body.getArgument(0);
  LoopShape Loop = openRange(Variable, Start, End, Step, LoopKind::Sequential);
  if (auto For = dyn_cast<scf::ForOp>(Op); For && For.getUnsignedCmp())
    bind(Variable, wrapSigned(number(Variable), widthOf(Variable.getType())));
  std::vector<Carried> Values =
      iterate(Loop, Body.getArguments().drop_front(), lookupAll(Inits),
              [&] { return visitBlock(Body); });
  for (auto [Result, Each] : zip_equal(Op->getResults(), Values))
    bindResult(Result, Each, Loop);
}

/// Runs the body, then inserts the slices.
Bindings Interpreter::visitForallBody(scf::ForallOp Op) {
  visitBlock(*Op.getBody());
  Bindings Outputs = lookupAll(ValueRange(Op.getRegionIterArgs()));
  for (Operation &Each : Op.getTerminator().getYieldingOps()) {
    SaveAndRestore<Operation *> Visiting(Current, &Each);
    Restore Inside(Around, Here);
    ++Tick;
    auto Insert = dyn_cast<tensor::ParallelInsertSliceOp>(Each);
    for (auto [Argument, Output] : zip(Op.getRegionIterArgs(), Outputs))
      if (Insert && Insert.getDest() == Argument)
        Output.Choices =
            insertSlice(Insert.getSource(), Output.Choices, Insert);
      else if (!Insert && is_contained(Each.getOperands(), Argument))
        Output.Choices = mayWrite(Output.Choices);
    if (!Insert)
      visitUnknown(&Each);
  }
  return Outputs;
}

void Interpreter::visitParallel(Operation *Op, const Exprs &Starts,
                                const Exprs &Ends, const Exprs &Steps) {
  Block &Body = Op->getRegion(0).front();
  LoopShape Loop;
  Loop.Outside = Here;
  for (auto [Variable, Start, End, Step] :
       zip(Body.getArguments(), Starts, Ends, Steps)) {
    Scope *Opened =
        openRange(Variable, Start, End, Step, LoopKind::Parallel).First;
    Loop.First = Loop.First ? Loop.First : Opened;
  }
  if (!Loop.First)
    Loop.First = openRange({}, 0, 1, 1, LoopKind::Sequential).First;

  if (auto Forall = dyn_cast<scf::ForallOp>(Op)) {
    std::vector<Carried> Values = iterate(
        Loop, Forall.getRegionIterArgs(), lookupAll(Forall.getOutputs()),
        [&] { return visitForallBody(Forall); });
    for (auto [Result, Each] : zip_equal(Op->getResults(), Values))
      bindResult(Result, Each, Loop);
    return;
  }
  for (const Binding &Reduced : visitBlock(Body))
    loseTrack(Reduced.Choices);
  for (Region &Combiner : Body.getTerminator()->getRegions())
    visitUnknownRegion(Combiner);
  Here = Loop.Outside;
  for (const Binding &Operand : lookupAll(Op->getOperands()))
    loseTrack(Operand.Choices);
  for (Value Result : Op->getResults())
    bindUnknown(Result);
}

/// Bounds a `while` loop that goes on as long as \p Continues, which is in
/// terms of the values that it carries.
void Interpreter::countTrips(LoopShape &Loop, const Expr &Continues,
                             ArrayRef<Carried> Values) {
  using Guess = Carried::Guess;
  const Atom &Counter = Loop.counter();
  auto AsLinear = [&](const Atom &Of) -> std::optional<Expr> {
    for (const Carried &Each : Values)
      if (Each.Entry.Number.asAtom() == &Of &&
          (Each.Change == Guess::Linear || Each.Change == Guess::Wrapping))
        return Each.Init.Number + Each.Increment * Loop.Iteration;
    return std::nullopt;
  };

  // The first iteration in which the condition fails.
  std::optional<Expr> Last;
  bool IsExact = true;
  for (const Expr &Conjunct : conjunctsOf(Rewriter(AsLinear)(Continues))) {
    Expr Bound = boundsOf(Conjunct).front();
    // `i != n` is `i < n` if i gets there without a step over it.
    if (const Atom *Of = Conjunct.asAtom(); Of && Of->Kind == AtomKind::Or)
      for (const Expr &Side : Of->Operands)
        if (Exprs Own = boundsOf(Side);
            Own.size() == 1 && Own[0].factorOf(Counter) == -1 &&
            Conjunct == negation(isEqual(Own[0] + 1, 0)) &&
            isObviouslyNonNegative(Own[0] + Loop.Iteration + 1,
                                   boundsIn(Loop.Outside)))
          Bound = Own[0];
    int64_t Slope = Bound.factorOf(Counter);
    Expr AtStart = Bound - Loop.Iteration * Slope;
    if (Slope >= 0 || !AtStart.predates(Counter)) {
      IsExact = false;
      continue;
    }
    Expr Fails = maxOf(0, floorDiv(AtStart, -Slope) + 1);
    Last = Last ? minOf(*Last, Fails) : Fails;
  }
  if (!Last || any_of(Values, [&](const Carried &Each) {
        Expr Final = Each.Init.Number + Each.Increment * *Last;
        Span Fits = Span::ofWidth(widthOf(Each.Argument.getType()));
        return Each.Change == Guess::Wrapping &&
               !(isObviouslyNonNegative(Final - Fits.Low, {}) &&
                 isObviouslyNonNegative(Fits.High - Final, {}));
      }))
    return;
  Counter.Values.High = Last->span().High;
  Loop.First->Bounds = {Loop.Iteration, *Last - Loop.Iteration};
  Loop.First->IsUncertain = !IsExact;
  if (IsExact)
    Loop.Trips = *Last + 1;
}

/// Binds a result of a `while` loop to what its last iteration passes on.
void Interpreter::bindForwarded(Value Result, const Binding &Forwarded,
                                ArrayRef<Carried> Values,
                                const LoopShape &Loop) {
  if (!isBuffer(Result.getType()))
    return bind(Result, Binding{Loop.atLast(Forwarded.Number), {}});
  const Shaped &Choices = Forwarded.Choices;
  if (isa<BaseMemRefType>(Result.getType()) && outlives(Choices, Loop))
    return bind(Result, Choices);
  for (const Carried &Each : Values)
    if (Choices.size() == 1 && Each.States.size() == 1 &&
        Each.Change == Carried::Guess::First &&
        isSameView(Choices[0].Through, Each.Entry.Choices[0].Through) &&
        commonAncestor(Choices[0].State, Each.States[0]) == Each.States[0] &&
        commonAncestor(Choices[0].State, Each.Next.Choices[0].State) ==
            Choices[0].State)
      return bindResult(Result, Each, Loop);
  {
    Restore Inside(Here, Loop.First);
    loseTrack(Choices);
  }
  bindUnknown(Result);
}

/// One iteration runs the first region, and the second unless it is the last.
void Interpreter::visitWhile(scf::WhileOp Op) {
  LoopShape Loop;
  Loop.Outside = Here;
  Loop.First = &openLoop(LoopKind::Sequential, {0, Span::Infinity});
  Loop.Iteration = Expr(Loop.counter());
  Loop.First->Bounds = {Loop.Iteration};
  Loop.First->IsUncertain = true;

  Expr Continues;
  Bindings Forwarded;
  auto Body = [&] {
    Forwarded = visitBlock(*Op.getBeforeBody());
    Continues = Forwarded.front().Number;
    Forwarded.erase(Forwarded.begin());
    Restore Inside(
        Here, Out.guard(Here, Loop.Trips.isLost()
                                  ? Continues
                                  : isLess(Loop.Iteration + 1, Loop.Trips)));
    return visitRegion(Op.getAfter(), Forwarded);
  };
  std::vector<Carried> Values =
      iterate(Loop, Op.getBeforeArguments(), lookupAll(Op.getInits()), Body,
              [&](ArrayRef<Carried> All) { countTrips(Loop, Continues, All); });
  MayHaveExited |= Loop.First->IsUncertain;
  for (auto [Result, Each] : zip_equal(Op.getResults(), Forwarded))
    bindForwarded(Result, Each, Values, Loop);
}

bool Interpreter::visitLoop(Operation *Op) {
  auto Extreme = [&](AffineMap Map, ValueRange Operands, auto Choose) {
    Exprs All = evaluate(Map, numbers(Operands));
    return std::accumulate(All.begin() + 1, All.end(), All.front(), Choose);
  };
  bool Known = true;
  llvm::TypeSwitch<Operation *>(Op)
      .Case([&](scf::ForOp For) {
        Exprs Range = numbers(Op->getOperands().take_front(3));
        unsigned Width = widthOf(For.getStep().getType());
        if (Width <= 1)
          return visitUnknown(Op);
        if (For.getUnsignedCmp())
          for (Expr &Each : Range)
            Each = wrapUnsigned(Each, Width);
        visitFor(Op, Range[0], Range[1], Range[2], For.getInitArgs());
      })
      .Case([&](affine::AffineForOp For) {
        visitFor(
            Op,
            Extreme(For.getLowerBoundMap(), For.getLowerBoundOperands(), maxOf),
            Extreme(For.getUpperBoundMap(), For.getUpperBoundOperands(), minOf),
            For.getStepAsInt(), For.getInits());
      })
      .Case([&](scf::ForallOp Forall) {
        visitParallel(Op, numbers(Forall.getMixedLowerBound()),
                      numbers(Forall.getMixedUpperBound()),
                      numbers(Forall.getMixedStep()));
      })
      .Case([&](scf::ParallelOp Parallel) {
        visitParallel(Op, numbers(Parallel.getLowerBound()),
                      numbers(Parallel.getUpperBound()),
                      numbers(Parallel.getStep()));
      })
      .Case([&](affine::AffineParallelOp Parallel) {
        Exprs Starts, Ends;
        for (unsigned Dim : seq(Parallel.getNumDims())) {
          Starts.push_back(Extreme(Parallel.getLowerBoundMap(Dim),
                                   Parallel.getLowerBoundsOperands(), maxOf));
          Ends.push_back(Extreme(Parallel.getUpperBoundMap(Dim),
                                 Parallel.getUpperBoundsOperands(), minOf));
        }
        visitParallel(Op, Starts, Ends,
                      to_vector_of<Expr, 4>(Parallel.getSteps()));
      })
      .Case([&](scf::WhileOp While) { visitWhile(While); })
      .Default([&](auto) { Known = false; });
  return Known;
}

} // namespace polycover::tracing
