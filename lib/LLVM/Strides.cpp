//===- Strides.cpp - Loops whose step is known only at run time -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In `for (b = 0; b < n; b += size)`, b is the product of size and the number
// of the iteration. So the loop's dimension counts that product instead, the
// distance. Which distances are real iterations, the multiples of size, is not
// affine, and a symbol stands for it. But any `size` distances in a row hold a
// real one, so what each of them would write is certainly written.
//
//===----------------------------------------------------------------------===//

#include "Evaluator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace polycover;

/// Each known multiple of a stride triples the pieces of a set.
static constexpr size_t MaxMultiples = 2;

Evaluator::StrideList Evaluator::possibleStrides(ArrayRef<Polynomial> RowSizes,
                                                 const Loop *Base) const {
  StrideList Found;
  auto IsStride = [&](AtomId Id) {
    return Atoms[Id].Kind == Atom::Symbol && !Atoms[Id].Scope &&
           Atoms[Id].Range.High > 0 &&
           none_of(RowSizes,
                   [&](const Polynomial &Size) { return Size.mentions(Id); });
  };
  for (const auto &[V, Each] : Known.Values)
    for (const auto &[Factors, Coefficient] : Each.Value.summands()) {
      // Counters sort first.
      const auto *I = dyn_cast<Instruction>(V);
      if (!I || Factors.size() != 2 || !IsStride(Factors[1]) ||
          Atoms[Factors[0]].Kind != Atom::Counter)
        continue;
      const Loop *L = Graph.loopOf(I->getParent());
      while (depthOf(L) > Factors[0] + 1)
        L = L->getParentLoop();
      if (L && L != Base && isWithin(L, Base))
        Found.insert({L, Factors[1]});
    }
  return Found;
}

bool Evaluator::mayWaitFor(const Loop &L, AtomId Step) const {
  return any_of(L.getHeader()->phis(), [&](const PHINode &Phi) {
    return Phi.getType()->isIntOrPtrTy() &&
           (strideOf(&L)
                ? Known.Values.lookup(&Phi).Value.mentions(depthOf(&L) - 1)
                : Known.Values.lookup(&Phi).Value.mentions(Step));
  });
}

void Evaluator::countInStrides(const StrideList &Chosen) {
  for (auto [L, Size] : Chosen) {
    auto Add = [&, L = L](const Loop *Scope, const Interval &Range) {
      Atom Symbol{Atom::Symbol, Range, 0, Scope, L->getHeader()};
      Symbol.Meaning = "a step that is known only at run time";
      return Atoms.addSymbol(std::move(Symbol));
    };
    Interval Distances = Interval::ofUnsigned(128);
    Strides[L] = {Size, Add(L, Interval::ofUnsigned(63)),
                  Add(L, Interval::ofUnsigned(1)),
                  Add(L->getParentLoop(), Distances)};
    Atoms.widenCounter(depthOf(L) - 1, Distances);
  }
  Known.forgetSince({});
  Refuted.clear();
  Restarts = 0;
}

const Evaluator::Stride *Evaluator::strideOf(const Loop *L) const {
  const auto *Found = Strides.find(L);
  return Found == Strides.end() ? nullptr : &Found->second;
}

Polynomial Evaluator::iterationOf(const Loop &L) const {
  const Stride *By = strideOf(&L);
  return By ? Polynomial::atom(By->Iteration) : Terms::counter(depthOf(&L) - 1);
}

/// \p Value with the distance in place of each stride times its iteration.
Polynomial Evaluator::withDistances(Polynomial Value) const {
  for (const auto &[L, By] : Strides) {
    auto [Iterations, Others] = Value.divide(Polynomial::atom(By.Iteration));
    auto [Distances, Bare] = Iterations.divide(Polynomial::atom(By.Size));
    if (!Distances.isZero())
      Value = Others + Bare * Polynomial::atom(By.Iteration) +
              Distances * Terms::counter(depthOf(L) - 1);
  }
  return Value;
}

/// A polynomial with the sign of \p Value, in which `block < blocks` is
/// `distance < blocks * size`.
Polynomial Evaluator::scaledToDistance(const Polynomial &Value, Block At) {
  for (const Loop *L = Graph.loopOf(At); L; L = L->getParentLoop())
    if (const Stride *By = strideOf(L);
        By && Value.mentions(By->Iteration) && Value.isAffine() &&
        !Value.mentions([&](AtomId Id) { return Atoms[Id].Dimensions != 0; })) {
      HasScaled = true;
      return withDistances(Value * Polynomial::atom(By->Size));
    }
  return Value;
}

/// { Point[] }: where \p Distance may be a multiple of the stride that is not
/// negative.
isl::set Evaluator::whereMayBeReal(const Polynomial &Distance,
                                   const Stride &By) const {
  Polynomial Size = Polynomial::atom(By.Size);
  return Atoms.whereZero(Distance).unite(
      Atoms.whereNonNegative(Size - 1).intersect(
          Atoms.whereNonNegative(Distance - Size)));
}

/// An iteration starts if the one a stride before it continues.
void Evaluator::boundStrides(LoopSummary &Summary, const Loop &L) {
  const Stride &By = *strideOf(&L);
  unsigned Dimension = depthOf(&L) - 1;
  Polynomial Distance = Terms::counter(Dimension),
             Size = Polynomial::atom(By.Size),
             IsReal = Polynomial::atom(By.IsReal);
  isl::set Possible = whereMayBeReal(Distance, By);
  isl::set Later = Atoms.substitute(Summary.Continued.intersect(Possible),
                                    Dimension, Distance - Size);
  Summary.Started = coalesced(Atoms.whereZero(Distance).unite(
      Later.intersect(Atoms.whereNonNegative(Size - 1))));
  addFact(&L, Possible.intersect(Atoms.whereZero(IsReal - 1))
                  .unite(Atoms.whereZero(IsReal).intersect(
                      Atoms.whereNonNegative(Distance - 1))));
}

/// The distance at which \p L is left.
Polynomial Evaluator::endOfStrides(const LoopSummary &Summary, const Loop &L) {
  AtomId End = strideOf(&L)->End;
  isl::set Ending =
      coalesced(Atoms.substitute(Summary.Started.subtract(Summary.Continued),
                                 depthOf(&L) - 1, Polynomial::atom(End)));
  addFact(L.getParentLoop(),
          Ending.unite(Context.subtract(forSome(Ending, End))));
  return Polynomial::atom(End);
}

isl::set Evaluator::writtenInSomeStride(const Loop &L,
                                        const isl::set &Written) {
  const Stride &By = *strideOf(&L);
  unsigned Dimension = depthOf(&L) - 1, Spare = Atoms.laneDimension();
  Polynomial Distance = Terms::counter(Dimension),
             First = Terms::counter(Spare), Size = Polynomial::atom(By.Size);
  SmallVector<Polynomial, 2> Multiples;
  for (AtomId Id : Terms::symbolsOf(Written))
    if (const Instruction *Rest = divisionOf(Atoms[Id]);
        Rest && isRemainder(*Rest) && Atoms[Id].Operands[1] == Size)
      Multiples.push_back(Atoms[Id].Operands[0] - Polynomial::atom(Id));
    else if (is_contained(Atoms[Id].Factors, By.Size))
      Multiples.push_back(Polynomial::atom(Id));
  if (summaryOf(L).Last)
    Multiples.insert(Multiples.begin(), Polynomial::atom(By.End));

  // The distances from First on that may be the real one among `size` of them.
  isl::set Window =
      whereMayBeReal(Distance, By)
          .intersect(Atoms.whereNonNegative(Distance - First))
          .intersect(Atoms.whereNonNegative(First + Size - 1 - Distance));
  for (const Polynomial &Each : ArrayRef(Multiples).take_front(MaxMultiples))
    Window = Window.intersect(
        Atoms.whereZero(Distance - Each)
            .unite(Atoms.whereNonNegative(Each - Size - Distance))
            .unite(Atoms.whereNonNegative(Distance - Each - Size)));

  // { [Iteration..., distance, first, Cell...] }
  isl::set Writes = Written.insert_dims(isl::dim::set, Dimension + 1, 1);
  Window = resized(
      Window.project_out(isl::dim::set, Dimension + 1, Spare - Dimension - 1),
      numDims(Writes));
  isl::set Lacking = coalesced(
      Window.subtract(Writes).project_out(isl::dim::set, Dimension, 1));
  isl::set Starts =
      resized(Atoms.whereNonNegative(Size - 1)
                  .intersect(Atoms.whereNonNegative(First + Size - 1))
                  .project_out(isl::dim::set, Dimension, Spare - Dimension),
              numDims(Lacking));
  return coalesced(
      Starts.subtract(Lacking).project_out(isl::dim::set, Dimension, 1));
}

isl::set Evaluator::whereStridesFail() {
  isl::set Points = Atoms.nowhere();
  for (const auto &[L, By] : Strides) {
    isl::set Entered = pointsOf(L->getLoopPreheader());
    Symbols Locals = Terms::symbolsOf(Entered);
    erase_if(Locals, [&](AtomId Id) { return !Atoms[Id].Scope; });
    Points = Points.unite(inAnyIteration(forSome(Entered, Locals))
                              .intersect(Atoms.whereNonNegative(
                                  Polynomial() - Polynomial::atom(By.Size))));
  }
  return coalesced(Points);
}

/// Whether \p L runs while `counter < bound` or `counter + size <= bound`, and
/// so goes on until it overflows, or for ever, if it does not count upwards.
bool Evaluator::waitsForCounter(const Loop &L, const Stride &By) {
  CmpPredicate Predicate;
  Value *Left = nullptr, *Bound = nullptr;
  BasicBlock *Body = nullptr;
  if (Graph.exitsOf(L).size() != 1 ||
      !match(L.getHeader()->getTerminator(),
             m_Br(m_ICmp(Predicate, m_Value(Left), m_Value(Bound)),
                  m_BasicBlock(Body), m_BasicBlock())) ||
      !L.contains(Body) ||
      !(ICmpInst::isLT(Predicate) || ICmpInst::isLE(Predicate)) ||
      Atoms.varies(valueAt(*Bound, L.getHeader()).Value, L))
    return false;
  auto IsExact = [&](const Value *Sum) {
    return Atoms[By.Size].Range.Low >= 0 ||
           (ICmpInst::isSigned(Predicate) &&
            match(Sum, m_NSWAdd(m_Value(), m_Value())));
  };
  const auto *Counter = dyn_cast<PHINode>(Left);
  if (Value *Base = nullptr, *Ahead = nullptr;
      match(Left, m_Add(m_Value(Base), m_Value(Ahead))) && IsExact(Left) &&
      !Atoms.varies(valueAt(*Ahead, L.getHeader()).Value, L))
    Counter = dyn_cast<PHINode>(Base);
  if (!Counter || Counter->getParent() != L.getHeader())
    return false;
  const Value *Next = Counter->getIncomingValueForBlock(L.getLoopLatch());
  return match(Next, m_Add(m_Specific(Counter), m_Value())) && IsExact(Next) &&
         valueAt(*cast<User>(Next)->getOperand(1), L.getLoopLatch()).Value ==
             Polynomial::atom(By.Size);
}

isl::set Evaluator::whereStridesNeverEnd() {
  isl::set Endless = Atoms.nowhere();
  for (const auto &[L, By] : Strides) {
    if (HasScaled || !waitsForCounter(*L, By))
      continue;
    Endless = Endless.unite(inFirstIteration(
        Atoms.whereNonNegative(Polynomial() - Polynomial::atom(By.Size)),
        L->getLoopLatch()));
  }
  return coalesced(Endless);
}
