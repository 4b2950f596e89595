//===- Changes.cpp - Whether memory stays as it is between two points -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Changes.h"
#include "OpenMP.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace polycover;

ChangeFinder::ChangeFinder(const Loopy &Code)
    : Space(Code.Space), Assumptions(Code.F),
      Basic(Code.F.getDataLayout(), Code.F, Space.libraryInfo(), Assumptions,
            &Code.Dominators),
      Aliases(Space.libraryInfo()),
      HasThreads(hasParallelRegions(*Code.F.getParent())) {
  Aliases.addAAResult(Typed);
  Aliases.addAAResult(Basic);
  for (Instruction &I : instructions(Code.F))
    if (I.mayWriteToMemory())
      Writers[I.getParent()].push_back(&I);
}

ArrayRef<Instruction *> ChangeFinder::writersIn(const BasicBlock *Block) const {
  auto Found = Writers.find(Block);
  if (Found == Writers.end())
    return {};
  return Found->second;
}

bool ChangeFinder::mayChange(const Instruction &Writer,
                             const MemoryLocation &Watched, Narrower Narrow) {
  auto Overlaps = [&](const MemoryLocation &Written) {
    // A value in a loop may be that of another iteration.
    BatchAAResults Batch(Aliases);
    Batch.enableCrossIterationMode();
    return !Batch.isNoAlias(Narrow ? Narrow(Writer, Written) : Written,
                            Watched);
  };
  if (const auto *Store = dyn_cast<StoreInst>(&Writer))
    return !Store->isUnordered() || Overlaps(MemoryLocation::get(Store));
  const auto *Call = dyn_cast<CallBase>(&Writer);
  return !Call || maySetErrnoAt(*Call, *Watched.Ptr) ||
         any_of(Space.possibleTouches(Writer), [&](const Touch &Each) {
           return Each.Kind == AccessKind::Write &&
                  (Each.Pointer
                       ? Overlaps(
                             MemoryLocation::getBeforeOrAfter(Each.Pointer))
                       : HasThreads ||
                             isModSet(Aliases.getModRefInfo(Call, Watched)));
         });
}

bool ChangeFinder::staysBetween(const Instruction &From, const Instruction &To,
                                const MemoryLocation &Watched,
                                Narrower Narrow) {
  unsigned Steps = 0;
  auto IsClean = [&](const BasicBlock *Block, const Instruction *End) {
    ArrayRef<Instruction *> All = writersIn(Block);
    const auto *Next = partition_point(All, [&](const Instruction *Writer) {
      return Block == From.getParent() && !From.comesBefore(Writer);
    });
    for (; Next != All.end() && (!End || (*Next)->comesBefore(End)); ++Next)
      if (++Steps > MaxSteps || mayChange(**Next, Watched, Narrow))
        return false;
    return !All.empty() || ++Steps < MaxSteps;
  };
  if (!IsClean(To.getParent(), &To))
    return false;
  SmallVector<const BasicBlock *> Work{To.getParent()};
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
