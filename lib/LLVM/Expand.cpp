//===- Expand.cpp - Copies of code in place of irregular loops ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP.h"
#include "Rewrites.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/CycleInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;
using namespace polycover;

static constexpr unsigned MaxSplits = 4;

/// Copies of such an instruction would make several arrays of one, or one of
/// several.
static bool startsLife(const Instruction &I) {
  return isa<AllocaInst, LifetimeIntrinsic>(I) || allocationBy(I);
}

static const Cycle *firstIrreducible(const Cycle &Outer) {
  if (!Outer.isReducible())
    return &Outer;
  for (const Cycle *Inner : Outer.children())
    if (const Cycle *Found = firstIrreducible(*Inner))
      return Found;
  return nullptr;
}

/// With all values in memory, copies of \p Blocks need no merges.
static void moveValuesToMemory(ArrayRef<BasicBlock *> Blocks) {
  SmallSetVector<PHINode *, 16> Merges;
  for (BasicBlock *Block : Blocks) {
    Merges.insert_range(make_pointer_range(Block->phis()));
    for (BasicBlock *Next : successors(Block))
      Merges.insert_range(make_pointer_range(Next->phis()));
  }
  for (PHINode *Merge : Merges)
    DemotePHIToStack(Merge);
  SmallVector<Instruction *> Shared;
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block)
      if (I.isUsedOutsideOfBlock(Block))
        Shared.push_back(&I);
  for (Instruction *I : Shared)
    DemoteRegToStack(*I);
}

static void splitEntries(const Cycle &Loop) {
  SmallVector<BasicBlock *> Blocks(Loop.blocks()), Copies;
  moveValuesToMemory(Blocks);
  // The first entry in the source is the one that the loop goes back to.
  Function &F = *Loop.getHeader()->getParent();
  BasicBlock &Header =
      *find_if(F, [&](BasicBlock &Block) { return Loop.isEntry(&Block); });
  ValueToValueMapTy CopyOf;
  for (BasicBlock *Block : Blocks)
    if (Block != &Header) {
      Copies.push_back(CloneBasicBlock(Block, CopyOf, "", &F));
      CopyOf[Block] = Copies.back();
    }
  remapInstructionsInBlocks(Copies, CopyOf);
  for (BasicBlock *Entry : Loop.entries())
    if (Entry != &Header)
      Entry->replaceUsesWithIf(CopyOf[Entry], [&](const Use &Jump) {
        return !Loop.contains(cast<Instruction>(Jump.getUser())->getParent());
      });
}

bool polycover::splitLoopEntries(Function &F) {
  auto IsPlain = [](const BasicBlock *Block) {
    return isa<BranchInst, SwitchInst>(Block->getTerminator()) &&
           none_of(*Block, startsLife);
  };
  unsigned Splits = 0;
  for (; Splits < MaxSplits; ++Splits) {
    CycleInfo Cycles;
    Cycles.compute(F);
    const Cycle *Found = nullptr;
    for (const Cycle *Outermost : Cycles.toplevel_cycles())
      Found = Found ? Found : firstIrreducible(*Outermost);
    if (!Found || !all_of(Found->blocks(), IsPlain))
      break;
    splitEntries(*Found);
    moveScalarsToRegisters(F);
  }
  return Splits > 0;
}

bool polycover::unrollFixedLoops(const Loopy &Code, size_t &Room) {
  Evolving Analyses(Code);
  ScalarEvolution &Evolution = Analyses.Evolution;
  TargetTransformInfo Target(Code.F.getDataLayout());
  for (Loop *L : Code.Loops)
    formLCSSARecursively(*L, Code.Dominators, &Code.Loops, &Evolution);
  bool Changed = false;
  SmallVector<Loop *> Work(Code.Loops.begin(), Code.Loops.end());
  while (!Work.empty()) {
    Loop *L = Work.pop_back_val();
    size_t Size = 0;
    bool Allocates = false;
    for (const BasicBlock *Block : L->blocks()) {
      Size += Block->size();
      Allocates |= any_of(*Block, startsLife);
    }
    unsigned Count = Evolution.getSmallConstantTripCount(L);
    if (Count == 0 || Allocates || isSharedLoop(*L->getHeader()) ||
        Count * Size > Room) {
      append_range(Work, L->getSubLoops());
      continue;
    }
    UnrollLoopOptions Fully{};
    Fully.Count = Count;
    Fully.Force = true;
    Room -= Count * Size;
    Changed |=
        UnrollLoop(L, Fully, &Code.Loops, &Evolution, &Code.Dominators,
                   &Analyses.Assumptions, &Target, nullptr,
                   /*PreserveLCSSA=*/true) != LoopUnrollResult::Unmodified;
  }
  return Changed;
}

static void bypassCopy(MemCpyInst &Copy) {
  auto *Local = dyn_cast<AllocaInst>(Copy.getRawDest());
  auto *Table = dyn_cast<GlobalVariable>(Copy.getRawSource());
  auto IsLookup = [](const User *U) {
    return isa<GetElementPtrInst>(U) && all_of(U->users(), IsaPred<LoadInst>);
  };
  if (Local && Table && Table->isConstant() &&
      Table->getValueType() == Local->getAllocatedType() &&
      Local->getAllocationSize(Copy.getDataLayout()) ==
          TypeSize::getFixed(
              Copy.getLengthInBytes().value_or(APInt()).getZExtValue()) &&
      all_of(Local->users(), [&](const User *U) {
        return U == &Copy || isa<LifetimeIntrinsic>(U) || IsLookup(U);
      }))
    Local->replaceUsesWithIf(
        Table, [&](const Use &U) { return IsLookup(U.getUser()); });
}

void polycover::bypassLocalTables(Function &F) {
  for (Instruction &I : instructions(F))
    if (auto *Copy = dyn_cast<MemCpyInst>(&I))
      bypassCopy(*Copy);
}
