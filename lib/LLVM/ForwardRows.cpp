//===- ForwardRows.cpp - Tables of pointers to rows -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// After `for (y = 0; y < h; y++) rows[y] = block + y * w`, and with no other
// write to the table, `rows[k]` is `block + k * w` for each k in that range.
// For any other k it is undefined.
//
//===----------------------------------------------------------------------===//

#include "OpenMP.h"
#include "Rewrites.h"
#include "Uses.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace polycover;

static constexpr unsigned MaxAddressDepth = 8;

/// The table that \p Store fills with addresses in another allocation, if it
/// starts unwritten.
static const Value *tableOf(const StoreInst &Store) {
  const Value *Table = getUnderlyingObjectAggressive(Store.getPointerOperand());
  std::optional<Allocation> Heap = allocationBy(*Table);
  if (!Store.isSimple() || !Store.getValueOperand()->getType()->isPointerTy() ||
      !isa<GetElementPtrInst, PHINode>(Store.getValueOperand()))
    return nullptr;
  return isa<AllocaInst>(Table) ||
                 (Heap && Heap->Contents == InitialContents::Unwritten)
             ? Table
             : nullptr;
}

/// The loads of pointers from \p Table, if only \p Store can write it.
static SmallVector<LoadInst *>
loadsFrom(const Value &Table, const StoreInst &Store, const Loopy &Code) {
  ArrayUses Uses = UseFinder(Code.Space, Trust::OnlyIR).usesOf(Table, Code.F);
  if (!Uses.Escapes.empty())
    return {};
  SmallVector<LoadInst *> Loads;
  for (const Touch &Each : Uses.Touches) {
    if (Each.Kind == AccessKind::Write && Each.At != &Store)
      return {};
    if (const auto *Load = dyn_cast<LoadInst>(Each.At);
        Load && Load->getType()->isPointerTy() && !Load->use_empty())
      Loads.push_back(const_cast<LoadInst *>(Load));
  }
  return Loads;
}

namespace {
/// Computes what a loop has computed in one of its iterations.
class Replay : Evolving {
public:
  Replay(const Loopy &Code, const Loop &L)
      : Evolving(Code), Dominators(Code.Dominators), L(L),
        Expander(Evolution, "row", /*PreserveLCSSA=*/false) {}

  /// Replaces the result of \p Load by what \p Store has put there.
  void forward(StoreInst &Store, LoadInst &Load);

private:
  const SCEVAddRecExpr *recurrenceOf(Value *V);
  Value *expand(const SCEV *Expression, Instruction &At) {
    return Expander.expandCodeFor(Expression, Expression->getType(), &At);
  }
  Value *iterationThatStores(StoreInst &Store, LoadInst &Load);
  Value *valueIn(Value *Iteration, Value *V, Instruction &At, unsigned Depth);

  const DominatorTree &Dominators;
  const Loop &L;

  SCEVExpander Expander;
};
} // namespace

const SCEVAddRecExpr *Replay::recurrenceOf(Value *V) {
  const auto *Found = Evolution.isSCEVable(V->getType())
                          ? dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(V))
                          : nullptr;
  return Found && Found->isAffine() && Found->getLoop() == &L ? Found : nullptr;
}

/// The index of \p Load, if \p Store goes through the same table entry by
/// entry.
Value *Replay::iterationThatStores(StoreInst &Store, LoadInst &Load) {
  const SCEVAddRecExpr *Entry = recurrenceOf(Store.getPointerOperand());
  auto *Indexed = dyn_cast<GetElementPtrInst>(Load.getPointerOperand());
  if (!Entry || !Indexed || !Indexed->hasIndices() ||
      Indexed->getResultElementType() != Load.getType() ||
      Indexed->getSourceElementType()->isStructTy() ||
      Evolution.getSCEV(Indexed->getPointerOperand()) != Entry->getStart() ||
      !all_of(drop_end(Indexed->indices()),
              [&](Value *Outer) { return Evolution.getSCEV(Outer)->isZero(); }))
    return nullptr;
  const SCEV *Step = Entry->getStepRecurrence(Evolution);
  if (Step != Evolution.getSizeOfExpr(Step->getType(), Load.getType()))
    return nullptr;
  return IRBuilder<>(&Load).CreateSExtOrTrunc(*std::prev(Indexed->idx_end()),
                                              Step->getType());
}

/// Null if \p V is more than arithmetic on the loop's counters.
Value *Replay::valueIn(Value *Iteration, Value *V, Instruction &At,
                       unsigned Depth) {
  if (L.isLoopInvariant(V))
    return V;
  IRBuilder<> Builder(&At);
  if (const SCEVAddRecExpr *Counter =
          isa<PHINode>(V) ? recurrenceOf(V) : nullptr) {
    Value *First = expand(Counter->getStart(), At);
    Value *Step = expand(Counter->getStepRecurrence(Evolution), At);
    Value *Growth = Builder.CreateMul(
        Builder.CreateSExtOrTrunc(Iteration, Step->getType()), Step);
    return V->getType()->isPointerTy() ? Builder.CreatePtrAdd(First, Growth)
                                       : Builder.CreateAdd(First, Growth);
  }
  if (!isa<GetElementPtrInst, CastInst, OverflowingBinaryOperator>(V) ||
      Depth > MaxAddressDepth)
    return nullptr;
  SmallVector<Value *> Operands;
  for (Value *Operand : cast<Instruction>(V)->operands())
    Operands.push_back(valueIn(Iteration, Operand, At, Depth + 1));
  if (is_contained(Operands, nullptr))
    return nullptr;
  Instruction *Copy = Builder.Insert(cast<Instruction>(V)->clone());
  copy(Operands, Copy->op_begin());
  return Copy;
}

void Replay::forward(StoreInst &Store, LoadInst &Load) {
  const SCEV *Count = Evolution.getBackedgeTakenCount(&L);
  if (isa<SCEVCouldNotCompute>(Count) || L.contains(&Load) ||
      !Dominators.dominates(L.getHeader(), Load.getParent()))
    return;
  Value *Index = iterationThatStores(Store, Load);
  Value *Row =
      Index ? valueIn(Index, Store.getValueOperand(), Load, 0) : nullptr;
  if (!Row)
    return;
  Count = Evolution.getTruncateOrZeroExtend(Count, Index->getType());
  if (Dominators.dominates(Store.getParent(), L.getExitingBlock()))
    Count = Evolution.getAddExpr(Count, Evolution.getOne(Index->getType()));
  IRBuilder<> Builder(&Load);
  Value *IsBelow = Builder.CreateICmpSLT(Index, expand(Count, Load));
  Load.replaceAllUsesWith(Builder.CreateSelect(
      Builder.CreateAnd(IsBelow, Builder.CreateIsNotNeg(Index)), Row,
      PoisonValue::get(Load.getType())));
}

void polycover::forwardRows(const Loopy &Code) {
  for (const Loop *L : Code.Loops) {
    if (!L->getLoopLatch() || !L->getExitingBlock() ||
        isSharedLoop(*L->getHeader()))
      continue;
    for (BasicBlock *Block : L->blocks())
      for (Instruction &I : *Block) {
        auto *Store = dyn_cast<StoreInst>(&I);
        const Value *Table = Store ? tableOf(*Store) : nullptr;
        if (!Table || !L->isLoopInvariant(Table) ||
            !Code.Dominators.dominates(Block, L->getLoopLatch()))
          continue;
        SmallVector<LoadInst *> Loads = loadsFrom(*Table, *Store, Code);
        if (Loads.empty())
          continue;
        Replay Filling(Code, *L);
        for (LoadInst *Load : Loads)
          Filling.forward(*Store, *Load);
      }
  }
}
