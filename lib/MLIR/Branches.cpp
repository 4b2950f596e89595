//===- Branches.cpp - Branches, and the values that they choose -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Interpreter.h"
#include "mlir/Conversion/ControlFlowToSCF/ControlFlowToSCF.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace llvm;
using namespace mlir;

namespace polycover::tracing {

/// A value that can be more buffers than this is not followed.
static constexpr size_t MaxChoices = 8;

/// A condition on the size of an allocation counts as known, even if that size
/// is not.
bool Interpreter::dependsOnData(const Expr &Condition) {
  bool Depends = Condition.isLost();
  if (Condition.has(HasUnknown | HasProduct))
    forEachAtom(Condition, [&](const Atom &Of) {
      Depends |= Of.Kind == AtomKind::Unknown && !UnknownSizes.contains(&Of);
    });
  return Depends;
}

Binding Interpreter::join(const Expr &Condition, const Binding &Then,
                          const Binding &Else, Value Result, int64_t Since) {
  if (!isBuffer(Result.getType()))
    return {select(Condition, Then.Number, Else.Number), {}};
  if (Condition.is(1) || Else.Choices.empty())
    return Then;
  if (Condition.is(0) || Then.Choices.empty())
    return Else;

  Shaped Choices, Others = Else.Choices;
  for (const Choice &Mine : Then.Choices) {
    Choice *Twin = find_if(Others, [&](const Choice &Theirs) {
      return isSameView(Mine.Through, Theirs.Through);
    });
    if (Twin == Others.end()) {
      Choices.push_back({both(Condition, Mine.When), Mine.Through, Mine.State});
      continue;
    }
    Choice Both{select(Condition, Mine.When, Twin->When), Mine.Through,
                Mine.State};
    if (Mine.State != Twin->State) {
      Both.State = commonAncestor(Mine.State, Twin->State);
      Version &New = makeVersion(Both, Here);
      New.Merges = {{Mine.State, Both.State, Since, Condition},
                    {Twin->State, Both.State, Since, negation(Condition)}};
      Both.State = &New;
    }
    Choices.push_back(Both);
    Others.erase(Twin);
  }
  for (const Choice &Theirs : Others)
    Choices.push_back(
        {both(negation(Condition), Theirs.When), Theirs.Through, Theirs.State});
  if (Choices.size() <= MaxChoices)
    return {0, Choices};
  loseTrack(Choices);
  return {0, makeForeign(Result, unknownSizes(Result))};
}

Bindings Interpreter::branch(const Expr &Condition,
                             llvm::function_ref<Bindings()> Then,
                             llvm::function_ref<Bindings()> Else) {
  if (Condition.isConstant())
    return Condition.is(1) ? Then() : Else();
  int64_t Since = ++Tick;
  bool IsKnown = !dependsOnData(Condition);
  auto Run = [&](const Expr &Taken, llvm::function_ref<Bindings()> Side) {
    Scope &Inner = Out.AllScopes.emplace_back();
    Inner.Kind = IsKnown ? ScopeKind::Guard : ScopeKind::Arm;
    Inner.Parent = Here;
    Inner.Tick = Since;
    Inner.Op = Current;
    Inner.Taken = Taken;
    if (IsKnown)
      Inner.Bounds = boundsOf(Taken);
    Restore Inside(Here, &Inner);
    return Side();
  };
  Bindings First = Run(Condition, Then),
           Second = Run(negation(Condition), Else);
  Bindings Results;
  for (auto [Mine, Theirs, Result] : zip(First, Second, Current->getResults()))
    Results.push_back(join(Condition, Mine, Theirs, Result, Since));
  return Results;
}

Bindings Interpreter::visitIf(Operation *Op, const Expr &Condition) {
  auto Side = [&](unsigned Number) {
    return
        [this, Op, Number] { return visitRegion(Op->getRegion(Number), {}); };
  };
  Region &Else = Op->getRegion(1);
  if (Op->getNumResults() > 0 ||
      !(Else.empty() || Else.front().without_terminator().empty()))
    return branch(Condition, Side(0), Side(1));
  // Of `i < n && x > 0`, the first half is known.
  Expr Rest = 1;
  for (const Expr &Conjunct : conjunctsOf(Condition))
    if (dependsOnData(Conjunct))
      Rest = both(Rest, Conjunct);
    else if (Conjunct.is(0))
      return {};
    else
      Here = Out.guard(Here, Conjunct);
  return branch(Rest, Side(0), Side(1));
}

/// Cases \p First to \p End, exclusive, where the default follows all others.
/// Halving them keeps the scopes shallow.
Bindings Interpreter::visitCases(scf::IndexSwitchOp Op, unsigned First,
                                 unsigned End) {
  if (First + 1 == End)
    return visitRegion(First == Op.getNumCases() ? Op.getDefaultRegion()
                                                 : Op.getCaseRegions()[First],
                       {});
  unsigned Middle = (First + End) / 2;
  Expr Matches = 0;
  for (int64_t Case : Op.getCases().slice(First, Middle - First))
    Matches = either(Matches, isEqual(number(Op.getArg()), Case));
  return branch(
      Matches, [&] { return visitCases(Op, First, Middle); },
      [&] { return visitCases(Op, Middle, End); });
}

bool Interpreter::visitBranch(Operation *Op) {
  ValueRange Results = Op->getResults();
  bool Known = true;
  llvm::TypeSwitch<Operation *>(Op)
      .Case([&](scf::IfOp If) {
        bindAll(Results, visitIf(Op, number(If.getCondition())));
      })
      .Case([&](affine::AffineIfOp If) {
        IntegerSet Set = If.getIntegerSet();
        Exprs Operands = numbers(Op->getOperands());
        Expr Holds = 1;
        for (auto [Formula, IsEquality] :
             zip_equal(Set.getConstraints(), Set.getEqFlags())) {
          Expr Side = evaluate(Formula, Set.getNumDims(), Operands);
          Holds =
              both(Holds, IsEquality ? isEqual(Side, 0) : isNonNegative(Side));
        }
        bindAll(Results, visitIf(Op, Holds));
      })
      .Case([&](scf::IndexSwitchOp Switch) {
        bindAll(Results, visitCases(Switch, 0, Switch.getNumCases() + 1));
      })
      .Case([&](arith::SelectOp Select) {
        if (isBuffer(Select.getCondition().getType()))
          return visitUnknown(Op);
        if (isBuffer(Select.getType()) || widthOf(Select.getType()))
          bind(Select, join(number(Select.getCondition()),
                            lookup(Select.getTrueValue()),
                            lookup(Select.getFalseValue()), Select, Tick));
      })
      .Case<scf::ExecuteRegionOp, memref::AllocaScopeOp>(
          [&](auto) { bindAll(Results, visitRegion(Op->getRegion(0), {})); })
      .Case([&](cf::AssertOp Assert) {
        MayHaveExited = true;
        assume(number(Assert.getArg()));
      })
      .Case([&](ub::PoisonOp Poison) {
        if (isBuffer(Poison.getType()))
          return bind(Poison, Shaped());
        if (!widthOf(Poison.getType()))
          return;
        Atom &Any = makeUnknown(Poison, {});
        Any.IsPoison = true;
        bind(Poison, widthOf(Poison.getType()) == 1 ? Expr(0) : Expr(Any));
      })
      .Default([&](auto) { Known = false; });
  return Known;
}

namespace {
/// Fails without a diagnostic on a loop that never ends.
struct QuietLifting : ControlFlowToSCFTransformation {
  FailureOr<Operation *>
  createUnreachableTerminator(mlir::Location, OpBuilder &, Region &) override {
    return failure();
  }
};
} // namespace

/// Lifts the branches between blocks in \p Function, which is a copy.
static LogicalResult liftBranches(Operation *Function) {
  SmallVector<Region *> Regions;
  Function->walk([&](Region *Each) {
    if (!Each->empty() && !Each->hasOneBlock())
      Regions.push_back(Each);
  });
  for (Region *Each : Regions) {
    for (Block &Body : *Each)
      if (Body.getNumSuccessors() > 0 &&
          !isa<cf::BranchOp, cf::CondBranchOp, cf::SwitchOp>(Body.back()))
        return failure();
    QuietLifting Lifting;
    DominanceInfo Dominance;
    if (failed(transformCFGToSCF(*Each, Lifting, Dominance)))
      return failure();
  }
  return success();
}

Region &Interpreter::structuredBody(FunctionOpInterface Function) {
  auto [Entry, IsNew] =
      Structured.try_emplace(Function, &Function.getFunctionBody());
  auto HasBranch = [](Block *Each) {
    return Each->isEntryBlock() ? WalkResult::advance()
                                : WalkResult::interrupt();
  };
  MLIRContext *Context = Function.getContext();
  if (!IsNew || !Function->walk(HasBranch).wasInterrupted() ||
      !Context->getLoadedDialect<arith::ArithDialect>() ||
      !Context->getLoadedDialect<scf::SCFDialect>() ||
      !Context->getLoadedDialect<ub::UBDialect>())
    return *Entry->second;

  IRMapping Mapping;
  Operation *Copy = Copies.emplace_back(Function->clone(Mapping)).get();
  for (auto [Original, Clone] : Mapping.getValueMap())
    Names.addCopy(Clone, Original);
  for (auto [Original, Clone] : Mapping.getOperationMap())
    Originals[Clone] = Original;
  IRRewriter Rewriter(Context);
  (void)eraseUnreachableBlocks(Rewriter, Copy->getRegions());
  if (succeeded(liftBranches(Copy)))
    Entry->second = &Copy->getRegion(0);
  return *Entry->second;
}

} // namespace polycover::tracing
