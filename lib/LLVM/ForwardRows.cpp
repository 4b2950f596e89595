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

#include "Rewrites.h"
#include "Uses.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace polycover;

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
  SmallVector<LoadInst *> Loads;
  for (const Touch &Each : Uses.Touches) {
    if (!Uses.Escapes.empty() ||
        (Each.Kind == AccessKind::Write && Each.At != &Store))
      return {};
    if (const auto *Load = dyn_cast<LoadInst>(Each.At);
        Load && Load->getType()->isPointerTy() && !Load->use_empty())
      Loads.push_back(const_cast<LoadInst *>(Load));
  }
  return Loads;
}

static void forwardFrom(StoreInst &Store, ArrayRef<LoadInst *> Loads,
                        const Loop &L, const Loopy &Code) {
  AssumptionCache Assumptions(Code.F);
  TargetLibraryInfo Library = Code.Space.libraryInfo();
  ScalarEvolution Evolution(Code.F, Library, Assumptions, Code.Dominators,
                            Code.Loops);
  auto RecurrenceOf = [&](Value *V) {
    const auto *Found = dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(V));
    return Found && Found->isAffine() && Found->getLoop() == &L ? Found
                                                                : nullptr;
  };
  const SCEVAddRecExpr *Entry = RecurrenceOf(Store.getPointerOperand());
  const SCEVAddRecExpr *Row = RecurrenceOf(Store.getValueOperand());
  const SCEV *Count = Evolution.getBackedgeTakenCount(&L);
  if (!Entry || !Row || isa<SCEVCouldNotCompute>(Count))
    return;
  const SCEV *Step = Entry->getStepRecurrence(Evolution);
  if (Step != Evolution.getSizeOfExpr(Step->getType(),
                                      Store.getValueOperand()->getType()))
    return;
  Count = Evolution.getTruncateOrZeroExtend(Count, Step->getType());
  if (Code.Dominators.dominates(Store.getParent(), L.getExitingBlock()))
    Count = Evolution.getAddExpr(Count, Evolution.getOne(Step->getType()));

  SCEVExpander Expander(Evolution, "row", /*PreserveLCSSA=*/false);
  for (LoadInst *Load : Loads) {
    auto *Indexed = dyn_cast<GetElementPtrInst>(Load->getPointerOperand());
    if (L.contains(Load) ||
        !Code.Dominators.dominates(L.getHeader(), Load->getParent()) ||
        !Indexed || !Indexed->getResultElementType()->isPointerTy() ||
        Evolution.getSCEV(Indexed->getPointerOperand()) != Entry->getStart() ||
        (Indexed->getNumIndices() != 1 &&
         !(Indexed->getNumIndices() == 2 &&
           Indexed->getSourceElementType()->isArrayTy() &&
           Evolution.getSCEV(Indexed->getOperand(1))->isZero())))
      continue;
    auto Expand = [&](const SCEV *Value) {
      return Expander.expandCodeFor(Value, Value->getType(), Load);
    };
    IRBuilder<> Builder(Load);
    Value *Index = Builder.CreateSExtOrTrunc(*std::prev(Indexed->idx_end()),
                                             Step->getType());
    Value *Start = Expand(Row->getStart());
    Value *Address = Builder.CreatePtrAdd(
        Start,
        Builder.CreateMul(Index, Expand(Row->getStepRecurrence(Evolution))));
    Value *IsSet = Builder.CreateICmpSLT(Index, Expand(Count));
    IsSet = Builder.CreateAnd(IsSet, Builder.CreateIsNotNeg(Index));
    Load->replaceAllUsesWith(Builder.CreateSelect(
        IsSet, Address, PoisonValue::get(Load->getType())));
  }
}

void polycover::forwardRows(const Loopy &Code) {
  for (const Loop *L : Code.Loops) {
    if (!L->getLoopLatch() || !L->getExitingBlock())
      continue;
    for (BasicBlock *Block : L->blocks())
      for (Instruction &I : *Block) {
        auto *Store = dyn_cast<StoreInst>(&I);
        const Value *Table = Store ? tableOf(*Store) : nullptr;
        if (!Table || !L->isLoopInvariant(Table) ||
            !Code.Dominators.dominates(Block, L->getLoopLatch()))
          continue;
        if (SmallVector<LoadInst *> Loads = loadsFrom(*Table, *Store, Code);
            !Loads.empty())
          forwardFrom(*Store, Loads, *L, Code);
      }
  }
}
