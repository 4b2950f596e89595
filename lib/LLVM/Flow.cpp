//===- Flow.cpp - Control flow as a tree of acyclic regions ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Flow.h"
#include "Library.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace polycover;

static constexpr unsigned MaxNest = 16;

Flow::Flow(const PreparedFunction &F, FailingRuns Failing)
    : Dominators(F.dominators()), Loops(F.loops()) {
  ReversePostOrderTraversal<const Function *> Order(&F.function());
  if (containsIrreducibleCFG<const BasicBlock *>(Order, Loops))
    Obstacle = "the function jumps into the middle of a loop";
  for (const Loop *L : Loops.getLoopsInPreorder()) {
    DeepestNest = std::max(DeepestNest, L->getLoopDepth());
    if (!L->getLoopPreheader() || !L->getLoopLatch())
      Obstacle = "the function has a loop that is entered by an exception";
  }
  if (DeepestNest > MaxNest)
    Obstacle = "the function's loops are nested more than " +
               std::to_string(MaxNest) + " deep";
  if (F.function().callsFunctionThatReturnsTwice())
    Obstacle = "the function calls 'setjmp' or the like";
  if (!Obstacle.empty())
    return;
  if (Failing == FailingRuns::DoNotCount)
    findDoomed(F.function());
  for (const Loop *L : Loops.getLoopsInPreorder())
    findExits(*L);

  MapVector<const Loop *, SmallVector<const BasicBlock *>> Regions;
  for (const BasicBlock *Block : Order) {
    for (const Instruction &I : *Block) {
      // The gaps leave room for the statements that join branches.
      Positions.try_emplace(&I, 4 * Positions.size());
      const auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || isDoomed(Block))
        continue;
      if (isa<AssumeInst>(I))
        Assumptions.push_back(&I);
      else if (const Function *Callee = F.workspace().definitionOf(*Call);
               Callee && F.workspace().behaviourOf(*Callee).MayAbort)
        FallibleCalls.push_back(Call);
    }
    if (isDoomed(Block))
      continue;
    const Loop *L = loopOf(Block);
    if (L && L->getHeader() == Block)
      Regions[L->getParentLoop()].push_back(Block);
    Regions[L].push_back(Block);
    for (const BasicBlock *Next : successors(Block))
      if (isDoomed(Next))
        FatalEdges.push_back({Block, Next});
  }
  for (auto &[Region, Nodes] : Regions)
    findLeaders(Region, Nodes);
}

/// Whether \p Block, which has no successor, ends a run in the ordinary way.
static bool endsWell(const BasicBlock &Block) {
  return isa<ReturnInst>(Block.getTerminator()) ||
         any_of(Block, [](const Instruction &I) {
           const auto *Call = dyn_cast<CallBase>(&I);
           if (!Call || !isCallTo(*Call, "exit") || Call->arg_empty())
             return false;
           const auto *Status = dyn_cast<ConstantInt>(Call->getArgOperand(0));
           return !Status || Status->isZero();
         });
}

void Flow::findDoomed(const Function &F) {
  df_iterator_default_set<const BasicBlock *> Survives;
  for (const BasicBlock &End : F)
    if (succ_empty(&End) && endsWell(End))
      for (const BasicBlock *Block : inverse_depth_first_ext(&End, Survives))
        (void)Block;
  // In a function that never returns, all runs count.
  for (const BasicBlock &Block : F)
    if (!Survives.contains(&Block) && !Survives.empty())
      Doomed.insert(&Block);
}

const Loop *Flow::loopWithin(const Loop *Region,
                             const BasicBlock *Block) const {
  const Loop *L = loopOf(Block);
  while (L && L->getParentLoop() != Region)
    L = L->getParentLoop();
  return L;
}

const BasicBlock *Flow::forkOf(const BasicBlock *Join) const {
  const BasicBlock *Fork = Dominators[Join]->getIDom()->getBlock();
  const Loop *Inner = loopWithin(loopOf(Join), Fork);
  return Inner ? Inner->getLoopPreheader() : Fork;
}

bool Flow::isOnlyWayOn(Edge E) const {
  return !isDoomed(E.To) &&
         all_of(successors(E.From), [&](const BasicBlock *Next) {
           return Next == E.To || isDoomed(Next);
         });
}

void Flow::findExits(const Loop &L) {
  SmallVector<Edge, 2> &Found = Exits[&L];
  for (const BasicBlock *Block : L.blocks()) {
    SmallPtrSet<const BasicBlock *, 4> Seen;
    for (const BasicBlock *Next : successors(Block))
      if (!L.contains(Next) && !isDoomed(Next) && Seen.insert(Next).second)
        Found.push_back({Block, Next});
  }
}

/// A node runs exactly when its immediate dominator does if it post-dominates
/// that. \p Nodes are in topological order.
void Flow::findLeaders(const Loop *Region, ArrayRef<const BasicBlock *> Nodes) {
  const unsigned End = Nodes.size();
  DenseMap<const BasicBlock *, unsigned> Numbers;
  for (auto [Number, Node] : enumerate(Nodes))
    Numbers[Node] = Number;

  std::vector<SmallVector<unsigned, 2>> Successors(End);
  for (auto [Number, Node] : enumerate(Nodes)) {
    auto Add = [&, From = Number](const BasicBlock *Next) {
      auto Found = Numbers.find(Next);
      if (!isDoomed(Next))
        Successors[From].push_back(
            Found == Numbers.end() || Found->second == 0 ? End : Found->second);
    };
    if (loopOf(Node) == Region)
      for_each(successors(Node), Add);
    else
      for (Edge Exit : exitsOf(*loopOf(Node)))
        Add(Exit.To);
  }

  std::vector<unsigned> After(End, End), Before(End, End);
  for (unsigned Number = End; Number-- > 0;) {
    if (Successors[Number].empty())
      continue;
    unsigned Common = Successors[Number].front();
    for (unsigned Other : Successors[Number])
      while (Common != Other) {
        unsigned &Earlier = Common < Other ? Common : Other;
        Earlier = After[Earlier];
      }
    After[Number] = Common;
  }
  std::vector<unsigned> Leader(End);
  for (unsigned Number = 0; Number < End; ++Number) {
    unsigned Dominator = Before[Number];
    Leader[Number] = Dominator != End && After[Dominator] == Number
                         ? Leader[Dominator]
                         : Number;
    if (loopOf(Nodes[Number]) == Region)
      Leaders[Nodes[Number]] = Nodes[Leader[Number]];
    for (unsigned Next : Successors[Number]) {
      if (Next == End)
        continue;
      unsigned Common = Before[Next] == End ? Number : Before[Next];
      for (unsigned Other = Number; Common != Other;) {
        unsigned &Later = Common > Other ? Common : Other;
        Later = Before[Later];
      }
      Before[Next] = Common;
    }
  }
}
