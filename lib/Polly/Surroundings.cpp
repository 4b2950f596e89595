//===- Surroundings.cpp - What the code around a SCoP does ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Surroundings.h"
#include "polycover/LLVM/Source.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace polycover;

/// Beyond this, a set of sizes is given up for a plain estimate.
static constexpr int MaxPieces = 16;
static constexpr unsigned MaxConditionDepth = 8;

namespace {
/// The sizes at which a condition is known to be true, and to be false.
struct Outcome {
  isl::set True, False;
  Outcome negated() const { return {False, True}; }
};

/// Decides the conditions that depend on the function's arguments alone.
class Conditions {
public:
  Conditions(polly::Scop &S, ScopSizes &Sizes)
      : Evolution(*S.getSE()), Sizes(Sizes), All(allSizes(S.getIslCtx())),
        None(isl::set::empty(All.get_space())) {}

  /// Whether control goes from \p From to \p To.
  Outcome ofEdge(BasicBlock &From, const BasicBlock &To) {
    Instruction *End = From.getTerminator();
    if (From.getUniqueSuccessor())
      return {All, None};
    if (auto *Invoke = dyn_cast<InvokeInst>(End))
      return {Invoke->getNormalDest() == &To ? All : None, None};
    auto *Branch = dyn_cast<BranchInst>(End);
    if (!Branch)
      return {None, None};
    Outcome Taken = decide(Branch->getCondition(), 0);
    return Branch->getSuccessor(0) == &To ? Taken : Taken.negated();
  }

private:
  Outcome decide(Value *Condition, unsigned Depth);
  Outcome compare(ICmpInst &Compare);
  std::optional<ScopSizes::Affine> operand(ICmpInst &Compare, unsigned Index);

  ScalarEvolution &Evolution;
  ScopSizes &Sizes;
  isl::set All, None;
};
} // namespace

Outcome Conditions::decide(Value *Condition, unsigned Depth) {
  Value *Left = nullptr, *Right = nullptr;
  auto Both = [](const Outcome &A, const Outcome &B) {
    return Outcome{A.True.intersect(B.True), A.False.unite(B.False)};
  };
  if (auto *Compare = dyn_cast<ICmpInst>(Condition))
    return compare(*Compare);
  if (++Depth > MaxConditionDepth)
    return {None, None};
  if (match(Condition, m_Not(m_Value(Left))))
    return decide(Left, Depth).negated();
  if (match(Condition, m_LogicalAnd(m_Value(Left), m_Value(Right))))
    return Both(decide(Left, Depth), decide(Right, Depth));
  if (match(Condition, m_LogicalOr(m_Value(Left), m_Value(Right))))
    return Both(decide(Left, Depth).negated(), decide(Right, Depth).negated())
        .negated();
  return {None, None};
}

std::optional<ScopSizes::Affine> Conditions::operand(ICmpInst &Compare,
                                                     unsigned Index) {
  Value *Operand = Compare.getOperand(Index);
  const SCEV *Expression = Evolution.getSCEV(Operand);
  if (SCEVExprContains(Expression, [](const SCEV *Part) {
        const auto *Leaf = dyn_cast<SCEVUnknown>(Part);
        return Leaf ? !isa<Argument>(Leaf->getValue())
                    : isa<SCEVAddRecExpr>(Part);
      }))
    return std::nullopt;
  std::optional<ScopSizes::Affine> Read = Sizes.valueOf(Expression);
  if (!Read)
    return std::nullopt;
  for (const std::string &Name : Sizes.opaqueParameters())
    if (is_contained(parameterNames(Read->Value.domain()), Name))
      return std::nullopt;
  if (Compare.isUnsigned())
    Read->Value = Read->Value.mod(
        isl::val(All.ctx(), Operand->getType()->getIntegerBitWidth()).pow2());
  return Read;
}

Outcome Conditions::compare(ICmpInst &Compare) {
  if (!Compare.getOperand(0)->getType()->isIntegerTy()) {
    // Allocations succeed.
    std::optional<Storage> Tested = describeStorage(*Compare.getOperand(0));
    if (!Tested || !Tested->IsFresh || !Compare.isEquality() ||
        !isa<ConstantPointerNull>(Compare.getOperand(1)))
      return {None, None};
    return Compare.isTrueWhenEqual() ? Outcome{None, All} : Outcome{All, None};
  }
  auto Left = operand(Compare, 0), Right = operand(Compare, 1);
  if (!Left || !Right)
    return {None, None};
  CmpInst::Predicate Predicate = Compare.getPredicate();
  isl::set Holds = None;
  if (Compare.isTrueWhenEqual())
    Holds = Left->Value.eq_set(Right->Value);
  if (Predicate == CmpInst::ICMP_NE || ICmpInst::isLT(Predicate) ||
      ICmpInst::isLE(Predicate))
    Holds = Holds.unite(Left->Value.lt_set(Right->Value));
  if (Predicate == CmpInst::ICMP_NE || ICmpInst::isGT(Predicate) ||
      ICmpInst::isGE(Predicate))
    Holds = Holds.unite(Left->Value.gt_set(Right->Value));
  isl::set Exact = All.subtract(Left->Wraps).subtract(Right->Wraps);
  return {coalesced(Exact.intersect(Holds)), coalesced(Exact.subtract(Holds))};
}

static bool endsInAbort(const BasicBlock &Block) {
  return isa<UnreachableInst>(Block.getTerminator()) && !Block.isEHPad() &&
         isa_and_present<CallInst>(Block.getTerminator()->getPrevNode());
}

/// Whether \p I calls a visible function that can abort, as a check of the
/// sizes does.
static bool canAbort(const Instruction &I,
                     SmallPtrSetImpl<const Function *> &Seen) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Seen.insert(Callee).second &&
         any_of(instructions(Callee), [&](const Instruction &Inner) {
           return endsInAbort(*Inner.getParent()) || canAbort(Inner, Seen);
         });
}

EntrySizes polycover::entrySizes(polly::Scop &S, ScopSizes &Sizes) {
  Function &F = S.getFunction();
  const DominatorTree &Dominators = *S.getDT();
  PostDominatorTree PostDominators(F);
  Conditions Decided(S, Sizes);
  isl::set All = allSizes(S.getIslCtx());
  isl::set None = isl::set::empty(All.get_space());

  DenseMap<const BasicBlock *, EntrySizes> Reached;
  auto Enter = [&](BasicBlock *Block) -> EntrySizes {
    if (Block->isEntryBlock())
      return {All, All};
    BasicBlock *Before = Dominators[Block]->getIDom()->getBlock();
    if (PostDominators.dominates(Block, Before))
      return Reached.lookup_or(Before, EntrySizes{All, None});
    EntrySizes Here{None, None};
    for (BasicBlock *From : predecessors(Block)) {
      // Conditions on arguments do not change around a loop.
      if (Dominators.dominates(Block, From))
        continue;
      EntrySizes There = Reached.lookup_or(From, EntrySizes{All, None});
      Outcome Taken = Decided.ofEdge(*From, *Block);
      Here.Possible = Here.Possible.unite(There.Possible.subtract(Taken.False));
      Here.Certain = Here.Certain.unite(There.Certain.intersect(Taken.True));
    }
    auto Simple = [](const isl::set &Exact, const isl::set &Estimate) {
      isl::set Merged = coalesced(Exact);
      return Merged.n_basic_set().release() > MaxPieces ? Estimate : Merged;
    };
    return {Simple(Here.Possible, All), Simple(Here.Certain, None)};
  };

  SmallPtrSet<const BasicBlock *, 16> Earlier(
      llvm::from_range, inverse_depth_first(S.getEntry()));
  SmallPtrSet<const BasicBlock *, 16> Later(llvm::from_range,
                                            depth_first(S.getEntry()));
  isl::set MayAbort = None;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    if (!Earlier.contains(Block) && !Later.contains(Block))
      continue;
    EntrySizes Here = Enter(Block);
    Reached[Block] = Here;
    SmallPtrSet<const Function *, 8> Callees;
    if ((endsInAbort(*Block) && !S.contains(Block)) ||
        any_of(*Block,
               [&](const Instruction &I) { return canAbort(I, Callees); }))
      MayAbort = coalesced(MayAbort.unite(Here.Possible));
  }
  // Runs that abort do not count, even if they do so after the SCoP.
  EntrySizes Entry = Reached[S.getEntry()];
  return {Entry.Possible, Entry.Certain.subtract(MayAbort)};
}

/// The instructions that may write \p Allocation or let its address escape,
/// except for the writes that \p S models.
static SmallPtrSet<const Instruction *, 8>
unmodelledUses(const Value &Allocation, const polly::Scop &S) {
  SmallPtrSet<const Instruction *, 8> Found;
  SmallSetVector<const Value *, 16> Pointers;
  Pointers.insert(&Allocation);
  for (size_t Next = 0; Next < Pointers.size(); ++Next)
    for (const Use &U : Pointers[Next]->uses()) {
      auto *User = cast<Instruction>(U.getUser());
      if (isa<GetElementPtrInst, PHINode, SelectInst>(User)) {
        Pointers.insert(User);
        continue;
      }
      if (isa<LoadInst, ICmpInst, ReturnInst, LifetimeIntrinsic>(User) ||
          (isa<MemTransferInst>(User) && U.getOperandNo() == 1))
        continue;
      bool Writes = isa<MemIntrinsic>(User) ||
                    (isa<StoreInst>(User) &&
                     U.getOperandNo() == StoreInst::getPointerOperandIndex());
      ScalarEvolution &Evolution = *S.getSE();
      if (!Writes || !S.contains(User) ||
          Evolution.getPointerBase(Evolution.getSCEV(U.get())) !=
              Evolution.getSCEV(const_cast<Value *>(&Allocation)))
        Found.insert(User);
    }
  return Found;
}

/// Whether \p F belongs to the C library, where a pointer to const without a
/// count is a string, which may end before its array does.
static bool readsOnlyAString(const Function &F) {
  TargetLibraryInfoImpl Library(F.getParent()->getTargetTriple());
  LibFunc Known = NotLibFunc;
  return Library.getLibFunc(F.getName(), Known) || isInSystemHeader(F);
}

/// Whether \p I passes \p Pointer, and no count, to code that only reads it.
static bool passesForReading(const Instruction &I, const Value &Pointer) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->isDeclaration() && !Callee->isIntrinsic() &&
         !readsOnlyAString(*Callee) && is_contained(Call->args(), &Pointer) &&
         all_of(Call->args(), [&](const Use &Arg) {
           unsigned Index = Arg.getOperandNo();
           if (getUnderlyingObject(Arg) != &Pointer)
             return !Arg->getType()->isIntegerTy();
           return Call->onlyReadsMemory(Index) || isDeclaredConst(*Call, Index);
         });
}

/// Follows the one path from the end of \p S, for as long as there is only one.
static const Instruction *
findHandOver(const Value &Allocation, const polly::Scop &S,
             const SmallPtrSetImpl<const Instruction *> &Unmodelled) {
  SmallPtrSet<const Value *, 4> Same = {&Allocation};
  SmallPtrSet<const BasicBlock *, 8> Seen;
  const BasicBlock *From = nullptr;
  for (const BasicBlock *Block = S.getExit();
       Block && Seen.insert(Block).second;
       From = Block, Block = Block->getUniqueSuccessor())
    for (const Instruction &I : *Block) {
      if (const auto *Merge = dyn_cast<PHINode>(&I)) {
        if (all_of(Merge->blocks(), [&](const BasicBlock *Source) {
              return (From ? Source != From : !S.contains(Source)) ||
                     Same.contains(Merge->getIncomingValueForBlock(Source));
            }))
          Same.insert(Merge);
      } else if (const auto *Return = dyn_cast<ReturnInst>(&I)) {
        return Same.contains(Return->getReturnValue()) ? Return : nullptr;
      } else if (passesForReading(I, Allocation)) {
        return &I;
      } else if (SmallPtrSet<const Function *, 8> Callees;
                 Unmodelled.contains(&I) || canAbort(I, Callees)) {
        return nullptr;
      }
    }
  return nullptr;
}

OutsideLife polycover::outsideLife(const Value &Allocation,
                                   const polly::Scop &S) {
  auto LeadsToEntry = [&](const BasicBlock *Block) {
    return isPotentiallyReachable(Block, S.getEntry(), nullptr, S.getDT(),
                                  S.getLI());
  };
  auto Unmodelled = unmodelledUses(Allocation, S);
  if ((S.getExit() && LeadsToEntry(S.getExit())) ||
      any_of(Unmodelled, [&](const Instruction *I) {
        return S.contains(I) || LeadsToEntry(I->getParent());
      }))
    return {};
  return {true, findHandOver(Allocation, S, Unmodelled)};
}

bool polycover::isRenewedIn(const polly::Scop &S, const Value &Root) {
  return isa<AllocaInst>(Root) && any_of(Root.users(), [&](const User *U) {
           const auto *Marker = dyn_cast<LifetimeIntrinsic>(U);
           const Loop *Around =
               Marker ? S.getLI()->getLoopFor(Marker->getParent()) : nullptr;
           return Around && S.contains(Around);
         });
}
