//===- Complexity.cpp - What is too entangled with data to evaluate -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Complexity.h"
#include "Library.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace polycover;

static constexpr unsigned MaxDepth = 400;
static constexpr size_t FewDataBranches = 6, FewBlocks = 200;

Complexity::Complexity(const PreparedFunction &F, const Flow &Graph,
                       Effort Level)
    : Graph(Graph), IsAmple(Level == Effort::Normal),
      SkipsData(Level == Effort::Least), MaxSplits(IsAmple ? 6 : 1),
      MaxPieces(IsAmple ? 40 : 2) {
  for (const Root &Array : F.roots())
    if (Array.Declared.Bytes)
      for (const Value *Factor : Array.Declared.Bytes->Factors)
        findSizes(*Factor, 0);
  if (!IsAmple || !Graph.obstacle().empty())
    return;
  auto BranchesOnData = [&](const BasicBlock &B) {
    const Instruction *Jump = B.getTerminator();
    return isa<BranchInst, SwitchInst>(Jump) && Jump->getNumSuccessors() > 1 &&
           !isa<PHINode>(Jump->getOperand(0)) &&
           dependsOnData(*Jump->getOperand(0));
  };
  if (F.function().size() <= FewBlocks &&
      size_t(count_if(F.function(), BranchesOnData)) <= FewDataBranches)
    return;
  IsAmple = false;
  MaxSplits = 3;
  MaxPieces = 6;
  Values.clear();
  Ways.clear();
}

void Complexity::findSizes(const Value &V, unsigned Level) {
  if (isa<LoadInst, CallBase>(V) && !isa<IntrinsicInst>(V))
    Sizes.insert(&V);
  else if (const auto *I = dyn_cast<Instruction>(&V);
           I && !isa<PHINode>(I) && Level < 12)
    for (const Value *Operand : I->operands())
      findSizes(*Operand, Level + 1);
}

void Complexity::Tally::add(const Tally &Other) {
  HasData |= Other.HasData;
  HasArguments |= Other.HasArguments;
  for (const Value *Split : Other.Splits)
    if (!is_contained(Splits, Split))
      Splits.push_back(Split);
}

Complexity::Tally Complexity::settle(Tally Sum, const Value &Whole) const {
  if (Sum.Splits.size() <= MaxSplits)
    return Sum;
  if (isa<BasicBlock>(Whole) || Whole.getType()->isIntegerTy(1))
    return {true, true, {&Whole}};
  return {true, true, {}};
}

bool Complexity::endsOnData(const Loop &L) {
  return ofEdge({L.getLoopLatch(), L.getHeader()}, L.getHeader()).HasData;
}

Complexity::Tally Complexity::ofUse(const Value &V, Block At) {
  Tally Result = ofValue(V);
  const auto *I = dyn_cast<Instruction>(&V);
  for (const Loop *L = I ? Graph.loopOf(I->getParent()) : nullptr;
       L && !L->contains(At) && !Result.HasData; L = L->getParentLoop())
    Result.HasData = endsOnData(*L);
  return Result;
}

Complexity::Tally Complexity::ofInstruction(const Instruction &I) {
  Block At = I.getParent();
  Tally Sum;
  if (isa<AllocaInst>(I) || Sizes.contains(&I) || allocationBy(I))
    return Sum;
  const auto *Call = dyn_cast<CallBase>(&I);
  if (I.mayReadOrWriteMemory() || isa<FCmpInst>(I) ||
      (Call && !isa<IntrinsicInst>(I) && !Call->getReturnedArgOperand()) ||
      any_of(I.operands(), [](const Value *Operand) {
        return Operand->getType()->isFloatingPointTy() ||
               Operand->getType()->isVectorTy();
      })) {
    if (I.getType()->isIntegerTy(1))
      Sum.Splits.push_back(&I);
    Sum.HasData = true;
    return Sum;
  }

  const auto *Phi = dyn_cast<PHINode>(&I);
  const Loop *L = Graph.loopOf(At);
  if (Phi && L && L->getHeader() == At) {
    // A step that is split on data is no fixed one, unless it is a last short
    // one.
    Tally Next = ofUse(*Phi->getIncomingValueForBlock(L->getLoopLatch()), At);
    if (Next.IsOpaque || Next.Splits.size() > 1)
      return {true, true, {}};
    Sum.add(Next);
    Sum.add(ofUse(*Phi->getIncomingValueForBlock(L->getLoopPreheader()), At));
    return Sum;
  }
  for (const Value *Operand : I.operands())
    Sum.add(ofUse(*Operand, At));
  if (Phi && !Phi->hasConstantValue())
    for (Block Before : Phi->blocks())
      if (Sum.Splits.size() <= MaxSplits)
        Sum.add(ofEdge({Before, At}, Graph.forkOf(At)));
  // A quotient of two sizes is as little understood as data is.
  if (I.getOpcode() == Instruction::SDiv || I.getOpcode() == Instruction::UDiv)
    Sum.HasData |=
        !isa<Constant>(I.getOperand(1)) && any_of(I.users(), IsaPred<ICmpInst>);
  bool Splits = isa<ICmpInst, IntrinsicInst, TruncInst>(I) || I.isIntDivRem() ||
                (!I.getType()->isIntegerTy(1) && I.isBitwiseLogicOp()) ||
                (I.isShift() && I.getOpcode() != Instruction::Shl);
  if (Splits && Sum.HasData)
    Sum.Splits.push_back(&I);
  return Sum;
}

Complexity::Tally Complexity::ofValue(const Value &V) {
  const auto *I = dyn_cast<Instruction>(&V);
  if (!I)
    return {false, false, {}, isa<Argument>(V) && V.getType()->isIntegerTy()};
  if (auto Known = Values.find(I); Known != Values.end())
    return Known->second;
  // An induction variable counts for nothing in its own step.
  const Loop *L = Graph.loopOf(I->getParent());
  if (isa<PHINode>(I) && L && L->getHeader() == I->getParent())
    Values[I] = {};
  SaveAndRestore Deeper(Depth, Depth + 1);
  Tally Result =
      Depth > MaxDepth ? Tally{true, false, {}} : settle(ofInstruction(*I), V);
  return Values[I] = Result;
}

Complexity::Tally Complexity::ofEdge(Edge E, Block From) {
  const Loop *Inner = Graph.loopWithin(Graph.loopOf(From), E.From);
  Tally Sum;
  Sum.add(ofWay(Inner ? Inner->getLoopPreheader() : E.From, From));
  const Instruction *Jump = E.From->getTerminator();
  if (Inner) {
    if (Graph.exitsOf(*Inner).size() > 1 && endsOnData(*Inner))
      Sum.add({true, false, {Inner->getHeader()->getTerminator()}});
  } else if (!Graph.isOnlyWayOn(E)) {
    Tally Test = isa<BranchInst, SwitchInst>(Jump)
                     ? ofUse(*Jump->getOperand(0), E.From)
                     : Tally{true, false, {}};
    Sum.add(Test);
    if (Test.HasData && (Test.Splits.empty() || isa<SwitchInst>(Jump)))
      Sum.add({true, false, {Jump}});
  }
  return Sum;
}

Complexity::Tally Complexity::ofWay(Block B, Block From) {
  std::pair Key(Graph.leaderOf(B), Graph.leaderOf(From));
  if (!Key.first || Key.first == Key.second)
    return {};
  if (auto Known = Ways.find(Key); Known != Ways.end())
    return Known->second;
  SaveAndRestore Deeper(Depth, Depth + 1);
  Tally Sum;
  if (Depth > MaxDepth)
    return Ways[Key] = {true, true, {Key.first}};
  for (Block Before : predecessors(Key.first))
    if (Sum.Splits.size() <= MaxSplits)
      Sum.add(ofEdge({Before, Key.first}, From));
  return Ways[Key] = settle(Sum, *Key.first);
}

Complexity::Inputs Complexity::inputsOf(const Value &V, Block B, Block From) {
  Tally Sum = ofValue(V);
  const Loop *L = Graph.loopOf(B);
  for (; L && !L->contains(From) && !Sum.HasData; L = L->getParentLoop()) {
    Sum.add(ofWay(B, L->getHeader()));
    Sum.add(ofEdge({L->getLoopLatch(), L->getHeader()}, L->getHeader()));
    B = L->getLoopPreheader();
  }
  if (Sum.HasData || L != Graph.loopOf(From) ||
      !Graph.dominators().dominates(From, B))
    return {true, Sum.HasArguments};
  Sum.add(ofWay(B, From));
  return {Sum.HasData, Sum.HasArguments};
}
