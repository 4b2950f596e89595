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
    std::string Place;
    if (const DebugLoc &Loc = First.getDebugLoc())
      Place = " at line " + std::to_string(Loc.getLine());
    return "Polly rejects the code" + Place + ": " +
           StringRef(Text).trim(" .\n").str();
  }
  return "Polly finds no SCoP where it is accessed";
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
        if (IsInLoop ||
            (isa<StoreInst, MemSetInst>(I) && !Modelled.contains(Root)))
          Arrays.add(*Root, rejection(Found.scops(), Block));
  }
  return Arrays.take();
}
