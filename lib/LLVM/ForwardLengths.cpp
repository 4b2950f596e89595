//===- ForwardLengths.cpp - The lengths of strings ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Changes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace polycover;

void polycover::forwardLengths(const Loopy &Code) {
  if (!Code.F.getParent()->getFunction("strlen"))
    return;
  std::optional<ChangeFinder> Changes;
  DenseMap<const Value *, SmallVector<CallBase *, 1>> Measured;
  SmallVector<std::pair<CallBase *, CallBase *>> Copies;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&Code.F))
    for (Instruction &I : *Block) {
      auto *Call = dyn_cast<CallInst>(&I);
      bool IsCopy = Call && copiesString(*Call);
      if (!IsCopy && !(Call && measuresString(*Call)))
        continue;
      const Value *String = Call->getArgOperand(IsCopy);
      SmallVector<CallBase *, 1> &Earlier = Measured[String];
      auto *Same = find_if(Earlier, [&](const CallBase *Length) {
        if (!Changes)
          Changes.emplace(Code);
        return Code.Dominators.dominates(Length, Call) &&
               Changes->staysBetween(*Length, *Call,
                                     MemoryLocation::getAfter(String));
      });
      if (Same != Earlier.end() && IsCopy)
        Copies.push_back({Call, *Same});
      else if (Same != Earlier.end())
        Call->replaceAllUsesWith(*Same);
      else if (!IsCopy)
        Earlier.push_back(Call);
    }
  for (auto [Copy, Length] : Copies)
    setStringLength(*Copy, *Length);
}
