//===- Addresses.cpp - Where a pointer points within an array -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Addresses.h"
#include "OpenMP.h"

using namespace llvm;
using namespace polycover;

static constexpr unsigned MaxMerges = 8;

namespace {
class Tracer {
public:
  Tracer(Evaluator &Eval, const Value &Root, const ArrayUses &Uses,
         Evaluator::Block At)
      : Eval(Eval), Root(Root), Uses(Uses), At(At) {}

  void trace(const Value &Pointer, const Polynomial &Shift,
             const isl::set &Points);
  isl::set whereHeld(const Value &V);

  SmallVector<Target, 1> Targets;
  /// Whether whereHeld has found all points.
  bool IsComplete = true;

private:
  bool isHeaderPhi(const Value &V) const;
  const PHINode *swappedWith(const Value &V) const;
  const Value &baseOf(const Value &V) const;
  bool mentionsAddress(const Polynomial &P) const;
  /// The inputs of a merge that may point into the array, and where each is
  /// chosen. False if \p V is no merge.
  bool forEachInput(const Value &V,
                    function_ref<void(const Value &, const isl::set &)> Visit);

  Evaluator &Eval;
  const Value &Root;
  const ArrayUses &Uses;
  Evaluator::Block At;
  unsigned Merges = 0;
};
} // namespace

bool Tracer::isHeaderPhi(const Value &V) const {
  const auto *Phi = dyn_cast<PHINode>(&V);
  const Loop *L = Phi ? Eval.flow().loopOf(Phi->getParent()) : nullptr;
  return L && L->getHeader() == Phi->getParent();
}

/// The variable with which \p V changes places in each iteration, as the two
/// buffers of a stencil do; null if there is none.
const PHINode *Tracer::swappedWith(const Value &V) const {
  if (!isHeaderPhi(V))
    return nullptr;
  const auto &Phi = cast<PHINode>(V);
  const Loop *L = Eval.flow().loopOf(Phi.getParent());
  const auto *Other =
      dyn_cast<PHINode>(Phi.getIncomingValueForBlock(L->getLoopLatch()));
  return Other && Other != &Phi && Other->getParent() == Phi.getParent() &&
                 Other->getIncomingValueForBlock(L->getLoopLatch()) == &Phi &&
                 !Eval.strideOf(L) && !isCarriedByThread(Phi)
             ? Other
             : nullptr;
}

/// The value from which \p V is computed by steps, or with which it starts.
const Value &Tracer::baseOf(const Value &V) const {
  const Value *Base = &V;
  while (Base != &Root) {
    if (isa<GEPOperator, PtrToIntInst, IntToPtrInst, FreezeInst>(Base)) {
      Base = cast<User>(Base)->getOperand(0);
    } else if (isHeaderPhi(*Base) && !swappedWith(*Base)) {
      const auto *Phi = cast<PHINode>(Base);
      Base = Phi->getIncomingValueForBlock(
          Eval.flow().loopOf(Phi->getParent())->getLoopPreheader());
    } else {
      break;
    }
  }
  return *Base;
}

bool Tracer::mentionsAddress(const Polynomial &P) const {
  return any_of(Eval.terms().symbolsOf(P), [&](AtomId Id) {
    const Value *Origin = Eval.terms()[Id].Origin;
    return Origin && Origin->getType()->isPointerTy();
  });
}

bool Tracer::forEachInput(
    const Value &V, function_ref<void(const Value &, const isl::set &)> Visit) {
  const PHINode *Other = swappedWith(V);
  if (!isa<SelectInst, PHINode>(V) || (isHeaderPhi(V) && !Other) ||
      ++Merges > MaxMerges)
    return false;
  if (Other) {
    Terms &Atoms = Eval.terms();
    const Loop *L = Eval.flow().loopOf(Other->getParent());
    Polynomial Counter = Terms::counter(depthOf(L) - 1);
    Polynomial Parity = Counter - Atoms.floorDiv(Counter, Integer(2), L) * 2;
    for (int64_t IsOdd : {0, 1})
      if (const Value *Input =
              (IsOdd ? Other : cast<PHINode>(&V))
                  ->getIncomingValueForBlock(L->getLoopPreheader());
          Uses.Pointers.contains(Input))
        Visit(*Input, Eval.seenFrom(Atoms.whereZero(Parity - IsOdd),
                                    L->getHeader(), At));
    return true;
  }
  if (const auto *Select = dyn_cast<SelectInst>(&V)) {
    if (Select->getCondition()->getType()->isVectorTy())
      return false;
    for (bool Arm : {true, false})
      if (const Value *Input = Select->getOperand(Arm ? 1 : 2);
          Uses.Pointers.contains(Input))
        Visit(*Input, Eval.whereIs(*Select->getCondition(), Arm, At));
    return true;
  }
  const auto &Phi = cast<PHINode>(V);
  for (auto [Index, Input] : enumerate(Phi.incoming_values()))
    if (Uses.Pointers.contains(Input) &&
        Phi.getBasicBlockIndex(Phi.getIncomingBlock(Index)) == int(Index))
      Visit(*Input,
            Eval.seenFrom(Eval.whereChosen(Phi, Index), Phi.getParent(), At));
  return true;
}

void Tracer::trace(const Value &Pointer, const Polynomial &Shift,
                   const isl::set &Points) {
  Polynomial Address = Eval.valueAt(Pointer, At).Value;
  Polynomial Offset = Address + Shift - Eval.valueAt(Root, At).Value;
  if (!mentionsAddress(Offset))
    return Targets.push_back({Points, Offset});

  const Value &Base = baseOf(Pointer);
  Polynomial Step = Address + Shift - Eval.valueAt(Base, At).Value;
  if (!mentionsAddress(Step) &&
      forEachInput(Base, [&](const Value &Input, const isl::set &Chosen) {
        trace(Input, Step,
              Points.is_null() ? Chosen : Points.intersect(Chosen));
      }))
    return;
  // The offset may depend on an address, as when a loop first aligns its
  // stores.
  bool IsOffset = &Base == &Root && !Offset.mentions([&](AtomId Id) {
    return Eval.terms()[Id].Kind == Atom::Symbol &&
           mentionsAddress(Polynomial::atom(Id));
  });
  Targets.push_back({Points, IsOffset ? std::optional(Offset) : std::nullopt});
}

isl::set Tracer::whereHeld(const Value &V) {
  Terms &Atoms = Eval.terms();
  if (!Uses.Pointers.contains(&V))
    return Atoms.nowhere();
  if (&V == &Root)
    return Atoms.everywhere();
  if (isa<GEPOperator, PtrToIntInst, IntToPtrInst, FreezeInst>(V))
    return whereHeld(*cast<User>(V).getOperand(0));
  if (const auto *Insert = dyn_cast<InsertValueInst>(&V))
    return whereHeld(*Insert->getOperand(0))
        .unite(whereHeld(*Insert->getOperand(1)));
  isl::set Points = Atoms.nowhere();
  if (forEachInput(V, [&](const Value &Input, const isl::set &Chosen) {
        Points = Points.unite(Chosen.intersect(whereHeld(Input)));
      }))
    return Points;
  if (V.getType()->isPointerTy() &&
      !mentionsAddress(Eval.valueAt(V, At).Value -
                       Eval.valueAt(Root, At).Value))
    return Atoms.everywhere();
  IsComplete = false;
  return Points;
}

SmallVector<Target, 1> polycover::targetsOf(Evaluator &Eval, const Value &Root,
                                            const ArrayUses &Uses,
                                            const Value &Pointer,
                                            Evaluator::Block At) {
  Tracer Trace(Eval, Root, Uses, At);
  Trace.trace(Pointer, Polynomial(), isl::set());
  return std::move(Trace.Targets);
}

isl::set polycover::wherePassed(Evaluator &Eval, const Value &Root,
                                const ArrayUses &Uses, const Use &U) {
  Evaluator::Block At = cast<Instruction>(U.getUser())->getParent();
  Tracer Trace(Eval, Root, Uses, At);
  isl::set Points = Trace.whereHeld(*U);
  return Trace.IsComplete ? Points.intersect(Eval.pointsOf(At)) : isl::set();
}
