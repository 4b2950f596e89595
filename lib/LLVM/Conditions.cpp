//===- Conditions.cpp - The points at which conditions hold ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Evaluator.h"
#include "polycover/Support/Budget.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace polycover;

static isl::set both(const isl::set &A, const isl::set &B) {
  if (isl_set_plain_is_universe(A.get()) == isl_bool_true)
    return B;
  return isl_set_plain_is_universe(B.get()) == isl_bool_true ? A
                                                             : A.intersect(B);
}

bool Evaluator::isTooComplex(const isl::set &Set) const {
  return isl_set_n_basic_set(Set.get()) > Tangle.maxPieces();
}

/// Where a new Boolean symbol for \p V is \p Wanted.
isl::set Evaluator::outcome(const Value &V, Role Use, const Loop *Scope,
                            bool Wanted) {
  Polynomial Symbol =
      Polynomial::atom(symbolFor(V, Use, Scope, Interval::ofUnsigned(1)));
  return Atoms.whereNonNegative(Wanted ? Symbol - 1 : Polynomial() - Symbol);
}

isl::set Evaluator::whereNonNegative(const Term &X, Block At) {
  if (X.Range.Low >= 0 || X.Range.High < 0)
    return X.Range.Low >= 0 ? Atoms.everywhere() : Atoms.nowhere();
  if (isl::set Points = whereProductIsNonNegative(X.Value, At);
      !Points.is_null())
    return Points;
  return coalesced(Atoms.whereNonNegative(
      Atoms.linearize(scaledToDistance(X.Value, At), Graph.loopOf(At))));
}

/// `i * w < h * w` is `i < h` for a positive `w`. Null for other forms.
isl::set Evaluator::whereProductIsNonNegative(const Polynomial &Value,
                                              Block At) {
  if (Value.isAffine() || Value.constantPart() > 0)
    return {};
  Integer Unit = (Value - Value.constantPart()).content();
  if (Value.constantPart() < -Unit)
    return {};
  int64_t IsStrict = Value.constantPart() < 0;
  for (const auto &[Factors, Coefficient] : Value.summands()) {
    if (Factors.size() < 2 || Atoms[Factors.front()].Kind != Atom::Counter)
      continue;
    for (AtomId Id : drop_begin(Factors)) {
      Polynomial Factor = Polynomial::atom(Id);
      auto [Other, Rest] = Value.divide(Factor * Unit);
      if (!Rest.asConstant() || Atoms[Id].Dimensions)
        continue;
      auto Holds = [&](const Polynomial &NonNegative) {
        return whereNonNegative(term(NonNegative), At);
      };
      isl::set Points = both(Holds(Factor - 1), Holds(Other - IsStrict))
                            .unite(both(Holds(Polynomial(-1) - Factor),
                                        Holds(Polynomial(-IsStrict) - Other)));
      return coalesced(
          IsStrict ? Points : Points.unite(whereZero(term(Factor), true, At)));
    }
  }
  return {};
}

isl::set Evaluator::whereZero(const Term &X, bool Wanted, Block At) {
  auto Negated = [](const Term &Y) {
    return Term{Polynomial() - Y.Value, Interval() - Y.Range};
  };
  auto Positive = [&](const Term &Y) {
    return whereNonNegative(
        {Y.Value - 1, Y.Range - Interval{Integer(1), Integer(1)}}, At);
  };
  if (Wanted)
    return coalesced(
        both(whereNonNegative(X, At), whereNonNegative(Negated(X), At)));
  return Positive(X).unite(Positive(Negated(X)));
}

isl::set Evaluator::compare(const ICmpInst &Test, bool Wanted) {
  Block At = Test.getParent();
  CmpInst::Predicate Predicate =
      Wanted ? Test.getPredicate() : Test.getInversePredicate();
  const Value *Left = Test.getOperand(0), *Right = Test.getOperand(1);
  if (ICmpInst::isLT(Predicate) || ICmpInst::isLE(Predicate)) {
    std::swap(Left, Right);
    Predicate = CmpInst::getSwappedPredicate(Predicate);
  }
  // Addresses within an object do not wrap.
  bool IsPointer = Left->getType()->isPointerTy();
  auto Operand = [&](const Value &V) {
    if (IsPointer || Test.isEquality())
      return valueAt(V, At);
    return numberAt(V,
                    Test.isSigned() || Test.hasSameSign() ? Reading::Signed
                                                          : Reading::Unsigned,
                    At);
  };
  Term A = Operand(*Left), B = Operand(*Right);
  Term Excess = term(A.Value - B.Value, A.Range - B.Range);
  if (ICmpInst::isGT(Predicate))
    Excess = term(Excess.Value - 1, Excess.Range - term(1).Range);
  if (!Test.isEquality())
    return whereNonNegative(Excess, At);

  Interval Turn = Interval::ofUnsigned(bitsOf(*Left));
  if (!IsPointer && !takeToLieIn(Excess, {-Turn.High, Turn.High},
                                 {&Test, Guess::IsWithinTurn}, At))
    Excess = wrap(Excess, Turn, {&Test, Guess::FitsUnsigned}, At);
  return whereZero(Excess, Predicate == CmpInst::ICMP_EQ, At);
}

isl::set Evaluator::decide(const Value &V, bool Wanted) {
  const auto *I = dyn_cast<Instruction>(&V);
  Block At = I ? I->getParent() : Entry;
  auto Where = [&](const Value *Part, bool Is) {
    return whereIs(*Part, Is, At);
  };
  const Value *A = nullptr, *B = nullptr, *C = nullptr;
  if (const auto *Test = dyn_cast<ICmpInst>(&V)) {
    // A Boolean that went through an integer.
    if (Test->isEquality() && match(Test->getOperand(1), m_Zero()) &&
        match(Test->getOperand(0), m_ZExt(m_Value(A))) &&
        A->getType()->isIntegerTy(1))
      return Where(A, Wanted == (Test->getPredicate() == CmpInst::ICMP_NE));
    return compare(*Test, Wanted);
  }
  if (const auto *Test = dyn_cast<FCmpInst>(&V)) {
    // One symbol stands for `x == 0` and `x != 0`.
    bool IsInverse = Test->getPredicate() > Test->getInversePredicate();
    const FCmpInst *First =
        FloatTests
            .try_emplace(
                {IsInverse ? Test->getInversePredicate() : Test->getPredicate(),
                 Test->getOperand(0), Test->getOperand(1)},
                Test)
            .first->second;
    if (First != Test && scopeOf(*First) == scopeOf(V))
      return whereZero(
          unknown(*First),
          Wanted != (First->getPredicate() == Test->getPredicate()), At);
  }
  if (match(&V, m_Not(m_Value(A))))
    return Where(A, !Wanted);
  bool IsAnd = match(&V, m_LogicalAnd(m_Value(A), m_Value(B)));
  if (IsAnd || match(&V, m_LogicalOr(m_Value(A), m_Value(B)))) {
    isl::set First = Where(A, Wanted), Second = Where(B, Wanted);
    return coalesced(IsAnd == Wanted ? both(First, Second)
                                     : First.unite(Second));
  }
  auto Either = [&](const Value *Test, const isl::set &Then,
                    const isl::set &Else) {
    isl::set First = both(Where(Test, true), Then);
    return coalesced(First.unite(both(Where(Test, false), Else)));
  };
  if (match(&V, m_Select(m_Value(C), m_Value(A), m_Value(B)))) {
    isl::set Then = Where(A, Wanted);
    return Either(C, Then, Where(B, Wanted));
  }
  if (match(&V, m_Xor(m_Value(A), m_Value(B)))) {
    isl::set Then = Where(B, !Wanted);
    return Either(A, Then, Where(B, Wanted));
  }

  const Loop *L = Graph.loopOf(At);
  if (const auto *Phi = dyn_cast<PHINode>(&V);
      Phi && !(L && L->getHeader() == At)) {
    isl::set Points = Atoms.nowhere();
    for (auto [Index, Input] : enumerate(Phi->incoming_values()))
      if (isl::set Holds = Where(Input, Wanted); !isEmpty(Holds))
        Points = Points.unite(both(whereChosen(*Phi, Index), Holds));
    return coalesced(Points);
  }
  if (const auto *Part = dyn_cast<ExtractValueInst>(&V))
    if (const auto *Checked = dyn_cast<WithOverflowInst>(Part->getOperand(0))) {
      Reading How = Checked->isSigned() ? Reading::Signed : Reading::Unsigned;
      unsigned Bits = bitsOf(*Checked->getLHS());
      Polynomial X = numberAt(*Checked->getLHS(), How, At).Value;
      Polynomial Y = numberAt(*Checked->getRHS(), How, At).Value;
      Term Exact = term(Checked->getBinaryOp() == Instruction::Add   ? X + Y
                        : Checked->getBinaryOp() == Instruction::Sub ? X - Y
                                                                     : X * Y);
      Interval Fits = Checked->isSigned() ? Interval::ofSigned(Bits)
                                          : Interval::ofUnsigned(Bits);
      if (Fits.contains(Exact.Range))
        return Wanted ? Atoms.nowhere() : Atoms.everywhere();
      Polynomial Linear = Atoms.linearize(Exact.Value, L);
      return Wanted ? Atoms.whereOutside(Linear, Fits)
                    : Atoms.whereWithin(Linear, Fits);
    }
  if (isa<BinaryOperator>(V))
    return outcome(V, Role::Outcome, L, Wanted);
  return whereZero(numberAt(V, Reading::Unsigned, At), !Wanted, At);
}

isl::set Evaluator::whereIs(const Value &V, bool Wanted, Block At) {
  if (const auto *Constant = dyn_cast<ConstantInt>(&V))
    return Constant->isOne() == Wanted ? Atoms.everywhere() : Atoms.nowhere();
  isl::set Points = Known.Truths.lookup({&V, Wanted});
  if (Points.is_null() && !hasFailed(Atoms.ctx())) {
    SaveAndRestore Deeper(Depth, Depth + 1);
    if (Depth <= MaxEvaluationDepth && !Tangle.isOpaque(V))
      Points = decide(V, Wanted);
    if (Points.is_null() || isTooComplex(Points))
      Points = outcome(V, Role::Outcome, scopeOf(V), Wanted);
    Known.Truths[{&V, Wanted}] = Points;
  }
  const auto *I = dyn_cast<Instruction>(&V);
  return I ? seenFrom(Points, I->getParent(), At) : Points;
}

isl::set Evaluator::seenFrom(isl::set Points, Block From, Block At) {
  for (const Loop *L = Graph.loopOf(From); L && !L->contains(At);
       L = L->getParentLoop()) {
    unsigned Dimension = L->getLoopDepth() - 1;
    if (Points.involves_dims(isl::dim::set, Dimension, 1).is_true())
      Points = coalesced(Atoms.substitute(
          Points, Dimension,
          Atoms.linearize(lastIteration(*L), L->getParentLoop())));
  }
  return Points;
}

isl::set Evaluator::whereTaken(Edge E) {
  const Instruction *Jump = E.From->getTerminator();
  if (Graph.isOnlyWayOn(E))
    return Atoms.everywhere();
  bool IsFirst = Jump->getSuccessor(0) == E.To;
  if (const auto *Branch = dyn_cast<BranchInst>(Jump))
    return whereIs(*Branch->getCondition(), IsFirst, E.From);
  const auto *Switch = dyn_cast<SwitchInst>(Jump);
  if (!Switch)
    return outcome(*Jump, Role::Outcome, Graph.loopOf(E.From), IsFirst);

  const Value &Chosen = *Switch->getCondition();
  Term X = valueAt(Chosen, E.From);
  Reading How = X.Range.Low >= 0 ? Reading::Unsigned : Reading::Signed;
  Polynomial Linear = Atoms.linearize(numberAt(Chosen, How, E.From).Value,
                                      Graph.loopOf(E.From));
  // The default is taken where no case that leads elsewhere is.
  isl::set Cases = Atoms.nowhere();
  for (const auto &Case : Switch->cases())
    if ((Case.getCaseSuccessor() == E.To) != IsFirst)
      Cases = Cases.unite(Atoms.whereZero(
          Linear - numberAt(*Case.getCaseValue(), How, E.From).Value));
  return coalesced(IsFirst ? coalesced(Cases).complement() : Cases);
}

/// { Point[] }: where \p B runs if its dominator \p From does. Both belong to
/// one region.
isl::set Evaluator::reach(Block B, Block From) {
  const DominatorTree &Dominators = Graph.dominators();
  if (Dominators.dominates(From, Start) && Dominators.dominates(Start, B))
    From = Start;
  Block Leader = Graph.leaderOf(B);
  if (!Leader)
    return Atoms.nowhere();
  if (Leader == Graph.leaderOf(From) ||
      (!Graph.loopOf(B) && Dominators.dominates(B, Start)))
    return Atoms.everywhere();
  std::pair Key(Leader, Graph.leaderOf(From));
  isl::set Points = Known.Reaches.lookup(Key);
  if (!Points.is_null() || hasFailed(Atoms.ctx()))
    return Points;

  SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth <= MaxEvaluationDepth && !Tangle.isOpaque(Leader, From)) {
    Points = Atoms.nowhere();
    SmallPtrSet<Block, 4> Seen;
    for (Block Before : predecessors(Leader))
      if (Seen.insert(Before).second)
        Points = Points.unite(reach(Edge{Before, Leader}, From));
    Points = coalesced(Points);
  }
  if (Points.is_null() || isTooComplex(Points))
    Points = outcome(*Leader, Role::Runs, Graph.loopOf(B), true);
  return Known.Reaches[Key] = Points;
}

/// The same for an edge, which may come out of a loop within the region.
isl::set Evaluator::reach(Edge E, Block From) {
  const Loop *Inner = Graph.loopWithin(Graph.loopOf(From), E.From);
  isl::set Before = reach(Inner ? Inner->getLoopPreheader() : E.From, From);
  if (isl_set_plain_is_empty(Before.get()) != isl_bool_false)
    return Before;
  return both(Before, Inner ? whereLeft(*Inner, E) : whereTaken(E));
}

isl::set Evaluator::whereChosen(const PHINode &Phi, unsigned Index) {
  Block Join = Phi.getParent();
  return reach(Edge{Phi.getIncomingBlock(Index), Join}, Graph.forkOf(Join));
}

/// { Point[] }: what the branches on the way to \p B say, without the bounds
/// that the exits of the loops around it set.
isl::set Evaluator::knownAt(Block B) {
  const Loop *L = Graph.loopOf(B);
  if (!L)
    return reach(B, Entry);
  isl::set Outer = both(knownAt(L->getLoopPreheader()),
                        Atoms.whereNonNegative(Terms::counter(depthOf(L) - 1)));
  return both(Outer, reach(B, L->getHeader()));
}

isl::set Evaluator::pointsOf(Block B) {
  const Loop *L = Graph.loopOf(B);
  if (!L)
    return reach(B, Entry);
  isl::set Points = Known.Points.lookup(B);
  if (!Points.is_null())
    return Points;
  LoopSummary Summary = summaryOf(*L);
  // Past all exits of a monotone loop, their conditions are the bound.
  bool IsBounded =
      Summary.IsMonotone && all_of(Graph.exitsOf(*L), [&](Edge Exit) {
        return Graph.loopOf(Exit.From) == L &&
               Graph.dominators().properlyDominates(Exit.From, B);
      });
  Points = IsBounded ? Atoms.whereNonNegative(Terms::counter(depthOf(L) - 1))
                     : Summary.Started;
  if (const Stride *By = strideOf(L))
    Points =
        both(Points, Atoms.whereNonNegative(Polynomial::atom(By->IsReal) - 1));
  Points = both(Points, reach(B, L->getHeader()));
  Points = coalesced(both(pointsOf(L->getLoopPreheader()), Points));
  return Known.Points[B] = Points;
}
