//===- Indirect.cpp - Touches of an array without its name ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Uses.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace polycover;

namespace {
/// The instructions that can run after one of some given ones.
class Aftermath {
public:
  void add(const Instruction &I) {
    const Instruction *&First = Starts[I.getParent()];
    if (!First || I.comesBefore(First))
      First = &I;
    SmallVector<const BasicBlock *> Work{I.getParent()};
    while (!Work.empty())
      for (const BasicBlock *Next : successors(Work.pop_back_val()))
        if (Blocks.insert(Next).second)
          Work.push_back(Next);
  }

  void add(const Escape &Way) {
    add(*Way.At);
    if (Way.IsImmediate)
      Included.insert(Way.At);
  }

  bool contains(const Instruction &I) const {
    const Instruction *First = Starts.lookup(I.getParent());
    return Blocks.contains(I.getParent()) || Included.contains(&I) ||
           (First && First->comesBefore(&I));
  }

  /// Whether \p V may be computed by one of the given instructions or later.
  bool mayYield(const Value &V) const {
    const auto *I = dyn_cast<Instruction>(&V);
    return !I || contains(*I) || Starts.lookup(I->getParent()) == I;
  }

private:
  DenseMap<const BasicBlock *, const Instruction *> Starts;
  DenseSet<const BasicBlock *> Blocks;
  SmallPtrSet<const Instruction *, 4> Included;
};

/// Where a pointer can come from, besides the array and other known objects.
struct Sources {
  bool Memory = false, Argument = false, Global = false;
  /// From memory, and fetched when the array's address may have been there.
  bool AfterEscape = false;
};
} // namespace

static Sources sourcesOf(const Value *Pointer, const Value &Root,
                         const Aftermath &Escaped) {
  if (!Pointer)
    return {true, true, true, true};
  Sources Result;
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
  for (const Value *Object : Objects) {
    if (Object == &Root || isa<ConstantData>(Object) || allocationBy(*Object))
      continue;
    if (const auto *G = dyn_cast<GlobalVariable>(Object)) {
      Result.Global |= !G->isConstant();
    } else if (isa<Argument>(Object)) {
      Result.Argument |= !isIdentifiedObject(Object);
    } else if (!isIdentifiedObject(Object)) {
      Result.Memory = true;
      Result.AfterEscape |= Escaped.mayYield(*Object);
    }
  }
  return Result;
}

/// Whether \p Load may fetch some of what \p Store has stored in \p Holder.
static bool mayFetch(const LoadInst &Load, const StoreInst &Store,
                     const Value &Holder) {
  const DataLayout &Layout = Load.getDataLayout();
  // Any other base may be a different one in the next iteration.
  auto From = Load.getPointerOperand()->getPointerOffsetFrom(&Holder, Layout);
  auto To = Store.getPointerOperand()->getPointerOffsetFrom(&Holder, Layout);
  auto SizeOf = [&](const Instruction &I) -> int64_t {
    return Layout.getTypeStoreSize(getLoadStoreType(&I)).getKnownMinValue();
  };
  return !Load.use_empty() &&
         (!From || !To || Load.getType()->isScalableTy() ||
          (*From < *To + SizeOf(Store) && *To < *From + SizeOf(Load)));
}

/// An address that is stored in an object which no one else knows, such as a
/// smart pointer or a table of rows, escapes only when it is taken out again or
/// when that object escapes.
SmallVector<Escape> UseFinder::waysOut(const Escape &Way,
                                       const PreparedFunction &F) {
  const auto *Store = dyn_cast<StoreInst>(Way.At);
  const Value *Holder =
      Store ? getUnderlyingObjectAggressive(Store->getPointerOperand())
            : nullptr;
  if (!Holder ||
      !(isIdentifiedFunctionLocal(Holder) || allocationBy(*Holder)) ||
      Store->isAtomic() || Store->isVolatile())
    return {Way};
  ArrayUses Held = usesOf(*Holder, F.function());
  Aftermath Known, Later;
  for (const Escape &Each : Held.Escapes)
    Known.add(Each);
  if (Known.contains(*Store))
    return {Way};

  Later.add(*Store);
  SmallVector<Escape> Ways;
  auto Add = [&](const Instruction &I) {
    if (Later.contains(I))
      Ways.push_back({&I, AccessKind::Write, isa<CallBase>(I)});
  };
  for (const Escape &Each : Held.Escapes)
    Add(*Each.At);
  for (const Touch &Each : Held.Touches)
    if (const auto *Load = dyn_cast<LoadInst>(Each.At);
        Each.Kind == AccessKind::Read &&
        (!Load || mayFetch(*Load, *Store, *Holder)))
      Add(*Each.At);
  return Ways;
}

void UseFinder::addIndirectTouches(ArrayUses &Uses, const Root &Array,
                                   const PreparedFunction &F) {
  const auto *Global = dyn_cast<GlobalVariable>(Array.Pointer);
  const auto *Arg = dyn_cast<Argument>(Array.Pointer);
  if (Global && Global->isConstant()) {
    // No callee can change it, whatever its parameters allow.
    erase_if(Uses.Touches, [](const Touch &Each) {
      return Each.Kind == AccessKind::Write && !Each.Doubt.empty();
    });
    return;
  }
  bool HasOtherNames = Global || (Arg && !isIdentifiedObject(Arg));
  if (!HasOtherNames && Uses.Escapes.empty())
    return;
  Aftermath Readable, Writable;
  for (const Escape &Stored : Uses.Escapes)
    for (const Escape &Way : waysOut(Stored, F)) {
      Readable.add(Way);
      if (Way.Allows == AccessKind::Write)
        Writable.add(Way);
    }

  bool IsWritten = Uses.isWritten();
  auto CanName = [&](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? Space.definitionOf(*Call) : nullptr;
    return IsWritten ||
           (Callee && Space.reaches(*Callee, Space.originalOf(*Global)));
  };
  for (const Instruction &I : instructions(F.function())) {
    if (!I.mayReadOrWriteMemory() || F.isPhantom(I) ||
        !(Readable.contains(I) || Global || (HasOtherNames && IsWritten)))
      continue;
    bool Reads = false, ReadsByName = false, Writes = false;
    for (const Touch &Each : Space.possibleTouches(I)) {
      Sources From = sourcesOf(Each.Pointer, *Array.Pointer, Readable);
      if (Each.Kind == AccessKind::Write)
        Writes |= (From.AfterEscape && Writable.contains(I)) ||
                  (Global && !Each.Pointer && CanName(I));
      else if (HasOtherNames ? From.Memory : From.AfterEscape)
        Reads = true;
      else
        ReadsByName |= HasOtherNames && (From.Argument || (Arg && From.Global));
    }
    if (Reads || ReadsByName) {
      Uses.Touches.push_back(anywhere(I, AccessKind::Read));
      Uses.Touches.back().IsByOtherName = !Reads;
    }
    if (Writes) {
      Uses.Touches.push_back(anywhere(I, AccessKind::Write));
      if (Writable.contains(I))
        Uses.Touches.back().Doubt += ", since its address was given away at " +
                                     describe(*Uses.Escapes.front().At);
    }
  }
}
