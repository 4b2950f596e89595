//===- ForwardLoads.cpp - Sizes and pointers that live in memory ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Changes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"
#include <map>

using namespace llvm;
using namespace polycover;

/// How many paths into a merge may bring a value that is not known.
static constexpr size_t MaxUnknownPaths = 2;
static constexpr unsigned MaxAddressDepth = 4;

namespace {
/// A base pointer, a constant offset from it, and the type that is accessed.
using Slot = std::tuple<Value *, int64_t, Type *>;
using Accesses = SmallVector<Instruction *, 2>;

class LoadForwarder {
public:
  explicit LoadForwarder(const Loopy &Code)
      : Code(Code), Changes(Code), Order(&Code.F) {}

  void forward(Type::TypeID Kind);

  DenseSet<const Instruction *> Phantoms;

private:
  Value *leaderOf(Value *V, unsigned Depth = 0);
  Slot slotOf(const Instruction &Access);
  bool staysSince(const Instruction &From, LoadInst &Load, const Value *Held);
  LoadInst *addPhantom(LoadInst &Like, BasicBlock &AtEnd);
  Value *dominatingValue(LoadInst &Load, const Accesses &Earlier);
  Value *invariantValue(LoadInst &Load, Accesses &Earlier);
  Value *mergedValue(LoadInst &Load, Accesses &Earlier);

  const Loopy &Code;
  ChangeFinder Changes;
  ReversePostOrderTraversal<Function *> Order;
  /// The first instruction with each opcode, types and operands.
  std::map<SmallVector<const void *, 6>, Value *> Leaders;
};
} // namespace

/// One value for all that compute the same from the same, as each `rows[i]`
/// does.
Value *LoadForwarder::leaderOf(Value *V, unsigned Depth) {
  if (!isa<GetElementPtrInst, CastInst, BinaryOperator>(V) ||
      Depth > MaxAddressDepth)
    return V;
  auto *I = cast<Instruction>(V);
  SmallVector<const void *, 6> Key{I->getOpcodeName(), I->getType()};
  if (const auto *Step = dyn_cast<GetElementPtrInst>(I))
    Key.push_back(Step->getSourceElementType());
  for (Value *Operand : I->operands())
    Key.push_back(leaderOf(Operand, Depth + 1));
  return Leaders.try_emplace(std::move(Key), V).first->second;
}

static std::pair<Value *, int64_t> addressOf(const Instruction &Access) {
  int64_t Offset = 0;
  Value *Base = GetPointerBaseWithConstantOffset(
      const_cast<Value *>(getLoadStorePointerOperand(&Access)), Offset,
      Access.getDataLayout());
  return {Base, Offset};
}

Slot LoadForwarder::slotOf(const Instruction &Access) {
  auto [Base, Offset] = addressOf(Access);
  return {leaderOf(Base), Offset, getLoadStoreType(&Access)};
}

/// \p Held is what the slot of \p Load holds after \p From, or null.
bool LoadForwarder::staysSince(const Instruction &From, LoadInst &Load,
                               const Value *Held) {
  MemoryLocation Loaded = MemoryLocation::get(&Load);
  auto Narrow = [&](const Instruction &Writer, MemoryLocation Written) {
    if (!Held)
      return Written;
    // `n = other.n` leaves `other.n` as it is, even if the two are one.
    if (const auto *Store = dyn_cast<StoreInst>(&Writer);
        Store && Store->getValueOperand() == Held &&
        std::min(Store->getAlign(), Load.getAlign()).value() >=
            Loaded.Size.getValue())
      return Written.getWithNewSize(0);
    // Until the slot changes, whatever is loaded from it is the value it holds.
    const auto *Base = dyn_cast<LoadInst>(getUnderlyingObject(Written.Ptr));
    return Base && slotOf(*Base) == slotOf(Load) &&
                   Code.Dominators.dominates(&From, Base)
               ? MemoryLocation::getBeforeOrAfter(Held, Written.AATags)
               : Written;
  };
  return Changes.staysBetween(From, Load, Loaded, Narrow);
}

LoadInst *LoadForwarder::addPhantom(LoadInst &Like, BasicBlock &AtEnd) {
  auto [Base, Offset] = addressOf(Like);
  IRBuilder<> Builder(AtEnd.getTerminator());
  Builder.SetCurrentDebugLocation(Like.getDebugLoc());
  LoadInst *Phantom = Builder.CreateAlignedLoad(
      Like.getType(),
      Offset ? Builder.CreatePtrAdd(Base, Builder.getInt64(Offset)) : Base,
      Like.getAlign());
  Phantom->setAAMetadata(Like.getAAMetadata());
  Phantoms.insert(Phantom);
  return Phantom;
}

/// \p Earlier holds the accesses to the slot of \p Load, in program order.
Value *LoadForwarder::dominatingValue(LoadInst &Load, const Accesses &Earlier) {
  for (Instruction *Access : reverse(ArrayRef(Earlier).take_back(MaxSteps))) {
    if (!Code.Dominators.dominates(Access, &Load))
      continue;
    Value *Held = isa<StoreInst>(Access) ? Access->getOperand(0) : Access;
    return staysSince(*Access, Load, Held) ? Held : nullptr;
  }
  return nullptr;
}

/// A load before the loops that do not change the slot of \p Load.
Value *LoadForwarder::invariantValue(LoadInst &Load, Accesses &Earlier) {
  BasicBlock *Place = nullptr;
  for (const Loop *L = Code.Loops.getLoopFor(Load.getParent());
       L && L->getLoopPreheader() &&
       L->isLoopInvariant(addressOf(Load).first) &&
       staysSince(*L->getLoopPreheader()->getTerminator(), Load, nullptr);
       L = L->getParentLoop())
    Place = L->getLoopPreheader();
  if (!Place)
    return nullptr;
  LoadInst *Phantom = addPhantom(Load, *Place);
  if (Value *Merged = mergedValue(*Phantom, Earlier))
    return Merged;
  Earlier.push_back(Phantom);
  return Phantom;
}

/// A merge of what the paths to \p Load have stored, as for a buffer that is
/// allocated only if it is too small, or a position that is kept in a struct.
Value *LoadForwarder::mergedValue(LoadInst &Load, Accesses &Earlier) {
  Slot Wanted = slotOf(Load);
  MemoryLocation Loaded = MemoryLocation::get(&Load);
  auto *Base = dyn_cast<Instruction>(addressOf(Load).first);
  BasicBlock *Start = Base ? Base->getParent() : &Code.F.getEntryBlock();
  unsigned Steps = 0;
  // The last instruction of a block, before an end, that may write the slot.
  auto LastWriter = [&](BasicBlock *Block, Instruction *End) -> Instruction * {
    for (Instruction *Writer : reverse(Changes.writersIn(Block)))
      if ((!End || Writer->comesBefore(End)) &&
          (++Steps > MaxSteps || Changes.mayChange(*Writer, Loaded)))
        return Writer;
    return nullptr;
  };
  if (Load.getParent() == Start || LastWriter(Load.getParent(), &Load))
    return nullptr;

  SSAUpdater Values;
  Values.Initialize(Load.getType(), "");
  SmallVector<BasicBlock *> Unknown, Work(predecessors(Load.getParent()));
  SmallPtrSet<BasicBlock *, 16> Seen;
  bool IsStored = false;
  while (!Work.empty()) {
    BasicBlock *Block = Work.pop_back_val();
    if (!Seen.insert(Block).second)
      continue;
    Instruction *Writer = LastWriter(Block, nullptr);
    auto *Store = dyn_cast_or_null<StoreInst>(Writer);
    if (++Steps > MaxSteps || (Writer && Writer->isTerminator()) ||
        Block->getTerminator() == Base)
      return nullptr;
    if (Store && Store->isSimple() && slotOf(*Store) == Wanted) {
      Values.AddAvailableValue(Block, Store->getValueOperand());
      IsStored = true;
    } else if (!Writer && Block != Start) {
      append_range(Work, predecessors(Block));
    } else {
      // What a loop may change in each iteration is no better than the load.
      const Loop *L = Code.Loops.getLoopFor(Block);
      if (Unknown.size() == MaxUnknownPaths ||
          (L && (!Base || !L->contains(Base))))
        return nullptr;
      Unknown.push_back(Block);
    }
  }
  if (!IsStored)
    return nullptr;
  for (BasicBlock *Block : Unknown) {
    LoadInst *Phantom = addPhantom(Load, *Block);
    Value *Same = dominatingValue(*Phantom, Earlier);
    if (!Same)
      Earlier.push_back(Phantom);
    Values.AddAvailableValue(Block, Same ? Same : Phantom);
  }
  return Values.GetValueInMiddleOfBlock(Load.getParent());
}

void LoadForwarder::forward(Type::TypeID Kind) {
  SmallVector<Instruction *> All;
  DenseSet<std::pair<int64_t, Type *>> StoredFields;
  for (BasicBlock *Block : Order)
    for (Instruction &I : *Block) {
      if (!isa<LoadInst, StoreInst>(I) || I.isVolatile() || I.isAtomic() ||
          getLoadStoreType(&I)->getTypeID() != Kind ||
          (isa<LoadInst>(I) && needsNoValue(cast<LoadInst>(I))))
        continue;
      All.push_back(&I);
      if (isa<StoreInst>(I))
        StoredFields.insert({addressOf(I).second, getLoadStoreType(&I)});
    }

  DenseMap<Slot, Accesses> BySlot;
  for (Instruction *I : All) {
    Accesses &Earlier = BySlot[slotOf(*I)];
    auto *Load = dyn_cast<LoadInst>(I);
    Value *Same = Load ? dominatingValue(*Load, Earlier) : nullptr;
    if (Load && !Same)
      Same = invariantValue(*Load, Earlier);
    if (Load && !Same &&
        StoredFields.contains({addressOf(*Load).second, Load->getType()}))
      Same = mergedValue(*Load, Earlier);
    if (Same)
      Load->replaceAllUsesWith(Same);
    else
      Earlier.push_back(I);
  }
}

DenseSet<const Instruction *> polycover::forwardLoads(const Loopy &Code) {
  LoadForwarder Forwarder(Code);
  // Once the pointers are known, so is what the stores through them change.
  Forwarder.forward(Type::PointerTyID);
  Forwarder.forward(Type::IntegerTyID);
  return std::move(Forwarder.Phantoms);
}
