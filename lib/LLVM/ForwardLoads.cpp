//===- ForwardLoads.cpp - Sizes and pointers that live in memory ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Library.h"
#include "Prepare.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace polycover;

/// The blocks and writes that are looked at for one load.
static constexpr unsigned MaxSteps = 300;

namespace {
/// A base pointer, a constant offset from it, and the type that is accessed.
using Slot = std::tuple<Value *, int64_t, Type *>;

class LoadForwarder {
public:
  LoadForwarder(Function &F, DominatorTree &Dominators, const LoopInfo &Loops,
                Workspace &Space)
      : Dominators(Dominators), Loops(Loops), Space(Space), Assumptions(F),
        Basic(F.getDataLayout(), F, Space.libraryInfo(), Assumptions,
              &Dominators),
        Aliases(Space.libraryInfo()), Order(&F) {
    Aliases.addAAResult(Typed);
    Aliases.addAAResult(Basic);
    for (BasicBlock &Block : F)
      for (Instruction &I : Block)
        if (I.mayWriteToMemory())
          Writers[&Block].push_back(&I);
  }

  void forward(Type::TypeID Kind);

  DenseSet<const Instruction *> Phantoms;

private:
  Value *earlierValue(LoadInst &Load, SmallVectorImpl<Instruction *> &Earlier);
  bool staysSince(const Instruction &From, LoadInst &Load, const Value *Held);
  bool mayChange(const Instruction &Writer, LoadInst &Load, const Value *Held);

  DominatorTree &Dominators;
  const LoopInfo &Loops;
  Workspace &Space;
  AssumptionCache Assumptions;
  BasicAAResult Basic;
  TypeBasedAAResult Typed{/*UsingTypeSanitizer=*/false};
  AAResults Aliases;
  ReversePostOrderTraversal<Function *> Order;
  DenseMap<const BasicBlock *, SmallVector<const Instruction *, 2>> Writers;
};
} // namespace

static Slot slotOf(const Instruction &Access) {
  int64_t Offset = 0;
  Value *Base = GetPointerBaseWithConstantOffset(
      const_cast<Value *>(getLoadStorePointerOperand(&Access)), Offset,
      Access.getDataLayout());
  return {Base, Offset, getLoadStoreType(&Access)};
}

/// \p Held is what the slot of \p Load has held so far, or null.
bool LoadForwarder::mayChange(const Instruction &Writer, LoadInst &Load,
                              const Value *Held) {
  MemoryLocation Loaded = MemoryLocation::get(&Load);
  auto Overlaps = [&](const Value *Pointer, MemoryLocation Written) {
    // Until the slot changes, whatever is loaded from it is the value it holds.
    const auto *Base = dyn_cast<LoadInst>(getUnderlyingObject(Pointer));
    if (Held && Base && slotOf(*Base) == slotOf(Load))
      Written = MemoryLocation::getBeforeOrAfter(Held, Written.AATags);
    // A value in a loop may be that of another iteration.
    BatchAAResults Batch(Aliases);
    Batch.enableCrossIterationMode();
    return !Batch.isNoAlias(Written, Loaded);
  };
  auto WritesThrough = [&](const Value *Pointer) {
    return Pointer->getType()->isPointerTy() &&
           Overlaps(Pointer, MemoryLocation::getBeforeOrAfter(Pointer));
  };
  const auto *Call = dyn_cast<CallBase>(&Writer);
  if (const auto *Store = dyn_cast<StoreInst>(&Writer))
    return !Store->isUnordered() ||
           Overlaps(Store->getPointerOperand(), MemoryLocation::get(Store));
  if (!Call)
    return true;
  if (auto Touches = knownTouches(Writer))
    return any_of(*Touches, [&](const Touch &Each) {
      return Each.Kind == AccessKind::Write && WritesThrough(Each.Pointer);
    });
  const Function *Callee = Space.definitionOf(*Call);
  if (Callee && !Space.behaviourOf(*Callee).TouchesOtherMemory)
    return any_of(Call->args(), WritesThrough);
  return isModSet(Aliases.getModRefInfo(Call, Loaded));
}

/// Whether no path from \p From to \p Load, which it dominates, changes the
/// slot.
bool LoadForwarder::staysSince(const Instruction &From, LoadInst &Load,
                               const Value *Held) {
  unsigned Steps = 0;
  auto IsClean = [&](const BasicBlock *Block, const Instruction *End) {
    auto Found = Writers.find(Block);
    if (Found == Writers.end())
      return ++Steps < MaxSteps;
    ArrayRef<const Instruction *> All = Found->second;
    const auto *Next = partition_point(All, [&](const Instruction *Writer) {
      return Block == From.getParent() && !From.comesBefore(Writer);
    });
    for (; Next != All.end() && (!End || (*Next)->comesBefore(End)); ++Next)
      if (++Steps > MaxSteps || mayChange(**Next, Load, Held))
        return false;
    return true;
  };
  if (!IsClean(Load.getParent(), &Load))
    return false;
  SmallVector<const BasicBlock *> Work{Load.getParent()};
  SmallPtrSet<const BasicBlock *, 16> Seen;
  while (!Work.empty()) {
    const BasicBlock *Block = Work.pop_back_val();
    if (Block == From.getParent())
      continue;
    for (const BasicBlock *Before : predecessors(Block))
      if (Seen.insert(Before).second) {
        if (!IsClean(Before, nullptr))
          return false;
        Work.push_back(Before);
      }
  }
  return true;
}

/// \p Earlier holds the accesses to the slot of \p Load, in program order.
Value *LoadForwarder::earlierValue(LoadInst &Load,
                                   SmallVectorImpl<Instruction *> &Earlier) {
  for (Instruction *Access : reverse(ArrayRef(Earlier).take_back(MaxSteps))) {
    if (!Dominators.dominates(Access, &Load))
      continue;
    Value *Held = isa<StoreInst>(Access) ? Access->getOperand(0) : Access;
    if (staysSince(*Access, Load, Held))
      return Held;
    break;
  }

  auto [Base, Offset, Ty] = slotOf(Load);
  Instruction *Place = nullptr;
  for (const Loop *L = Loops.getLoopFor(Load.getParent());
       L && L->getLoopPreheader() && L->isLoopInvariant(Base) &&
       staysSince(*L->getLoopPreheader()->getTerminator(), Load, nullptr);
       L = L->getParentLoop())
    Place = L->getLoopPreheader()->getTerminator();
  if (!Place)
    return nullptr;
  IRBuilder<> Builder(Place);
  Builder.SetCurrentDebugLocation(Load.getDebugLoc());
  LoadInst *Hoisted = Builder.CreateLoad(
      Ty, Offset ? Builder.CreatePtrAdd(Base, Builder.getInt64(Offset)) : Base);
  Phantoms.insert(Hoisted);
  Earlier.push_back(Hoisted);
  return Hoisted;
}

void LoadForwarder::forward(Type::TypeID Kind) {
  DenseMap<Slot, SmallVector<Instruction *, 2>> Accesses;
  for (BasicBlock *Block : Order)
    for (Instruction &I : *Block) {
      if (!isa<LoadInst, StoreInst>(I) || I.isVolatile() || I.isAtomic() ||
          getLoadStoreType(&I)->getTypeID() != Kind)
        continue;
      auto &Earlier = Accesses[slotOf(I)];
      auto *Load = dyn_cast<LoadInst>(&I);
      if (Value *Same = Load ? earlierValue(*Load, Earlier) : nullptr)
        Load->replaceAllUsesWith(Same);
      else
        Earlier.push_back(&I);
    }
}

DenseSet<const Instruction *> polycover::forwardLoads(Function &F,
                                                      DominatorTree &Dominators,
                                                      const LoopInfo &Loops,
                                                      Workspace &Space) {
  LoadForwarder Forwarder(F, Dominators, Loops, Space);
  // Once the pointers are known, so is what the stores through them change.
  Forwarder.forward(Type::PointerTyID);
  Forwarder.forward(Type::IntegerTyID);
  return std::move(Forwarder.Phantoms);
}
