//===- Rejected.cpp - The arrays of code that Polly rejects ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Rejected.h"
#include "polycover/LLVM/Source.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace polycover;

static SmallVector<const Value *> rootsAccessedBy(const Instruction &I) {
  SmallVector<const Value *> Roots;
  if (const Value *Pointer = getLoadStorePointerOperand(&I))
    getUnderlyingObjects(Pointer, Roots);
  else if (I.mayReadOrWriteMemory() && !polly::isIgnoredIntrinsic(&I))
    for (const Value *Operand : I.operand_values())
      if (Operand->getType()->isPointerTy())
        getUnderlyingObjects(Operand, Roots);
  return Roots;
}

namespace {
/// Lists each array once, with the first reason that is given for it.
class UndecidedArrays {
public:
  void add(const Value &Root, StringRef Reason) {
    if (!Seen.insert(&Root).second)
      return;
    std::optional<Storage> Declared = describeStorage(Root);
    if (!Declared || !Declared->IsArray)
      return;
    Array &Added = Listed.Arrays.emplace_back();
    Added.Name = Declared->Name;
    Added.Loc = Declared->Loc;
    Added.Obstacle = Reason;
  }

  Unit take() { return std::move(Listed); }

private:
  Unit Listed;
  SmallPtrSet<const Value *, 8> Seen;
};
} // namespace

Unit polycover::undecidedUnit(const Region &R, StringRef Reason) {
  UndecidedArrays Arrays;
  for (const BasicBlock *Block : R.blocks())
    for (const Instruction &I : *Block)
      for (const Value *Root : rootsAccessedBy(I))
        Arrays.add(*Root, Reason);
  return Arrays.take();
}

static std::string rejectedAt(const DebugLoc &Loc, StringRef Cause) {
  std::string Place = Loc ? " at line " + std::to_string(Loc.getLine()) : "";
  return "Polly rejects the code" + Place + ": " + Cause.str();
}

/// Why Polly rejects the smallest region around \p Block that it has tried.
static std::string rejection(const polly::ScopDetection &Scops,
                             BasicBlock &Block) {
  for (const Region *R = Scops.getRI()->getRegionFor(&Block); R;
       R = R->getParent()) {
    const polly::RejectLog *Log = Scops.lookupRejectionLog(R);
    if (!Log || !Log->hasErrors())
      continue;
    const polly::RejectReason &First = **Log->begin();
    if (isa<polly::ReportEntry>(First))
      break;
    std::string Text = First.getEndUserMessage();
    if (Text == "Unspecified error.")
      Text = First.getMessage();
    return rejectedAt(First.getDebugLoc(), StringRef(Text).trim(" .\n"));
  }
  // Polly logs nothing when it takes a block with a call for an error path.
  if (const Loop *Around = Scops.getLI()->getLoopFor(&Block))
    for (const BasicBlock *Inside : Around->blocks())
      for (const Instruction &I : *Inside)
        if (isa<CallBase>(I) && !isa<IntrinsicInst>(I) &&
            I.mayHaveSideEffects())
          return rejectedAt(I.getDebugLoc(), "a call in the loop has effects");
  return "Polly finds no SCoP where it is accessed";
}

bool polycover::writes(const Instruction &I, const Value *Root) {
  SmallVector<const Value *> Targets;
  if (const auto *Bulk = dyn_cast<MemIntrinsic>(&I))
    getUnderlyingObjects(Bulk->getDest(), Targets, nullptr, /*MaxLookup=*/0);
  else if (const auto *Store = dyn_cast<StoreInst>(&I))
    getUnderlyingObjects(Store->getPointerOperand(), Targets, nullptr,
                         /*MaxLookup=*/0);
  return is_contained(Targets, Root);
}

Unit polycover::rejectedCode(const Detection &Found) {
  SmallPtrSet<const BasicBlock *, 32> InScop;
  SmallPtrSet<const Value *, 8> Modelled;
  for (const Region *R : Found.regions())
    for (const BasicBlock *Block : R->blocks()) {
      InScop.insert(Block);
      for (const Instruction &I : *Block)
        Modelled.insert_range(rootsAccessedBy(I));
    }

  UndecidedArrays Arrays;
  for (BasicBlock &Block : Found.function()) {
    if (InScop.contains(&Block))
      continue;
    bool IsInLoop = Found.scops().getLI()->getLoopFor(&Block);
    for (const Instruction &I : Block)
      for (const Value *Root : rootsAccessedBy(I))
        if (IsInLoop || (writes(I, Root) && !Modelled.contains(Root)))
          Arrays.add(*Root, rejection(Found.scops(), Block));
  }
  return Arrays.take();
}
