//===- Flow.h - Control flow as a tree of acyclic regions -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A region is one iteration of a loop, or the function's body. Its nodes are
// its own blocks and the loops directly in it, for which their headers stand.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_FLOW_H
#define POLYCOVER_LIB_LLVM_FLOW_H

#include "Prepare.h"

namespace polycover {

/// What becomes of runs that abort or end with an exception.
enum class FailingRuns { DoNotCount, Count };

struct Edge {
  const llvm::BasicBlock *From = nullptr, *To = nullptr;
};

class Flow {
public:
  Flow(const PreparedFunction &F, FailingRuns Failing);

  /// If not empty, why the function cannot be evaluated.
  llvm::StringRef obstacle() const { return Obstacle; }

  const llvm::Loop *loopOf(const llvm::BasicBlock *Block) const {
    return Loops.getLoopFor(Block);
  }
  const llvm::DominatorTree &dominators() const { return Dominators; }
  unsigned deepestNest() const { return DeepestNest; }

  /// Whether only runs that do not count get to \p Block.
  bool isDoomed(const llvm::BasicBlock *Block) const {
    return Doomed.contains(Block);
  }
  /// The edges by which a run becomes doomed.
  llvm::ArrayRef<Edge> fatalEdges() const { return FatalEdges; }
  /// The calls to `llvm.assume`.
  llvm::ArrayRef<const llvm::Instruction *> assumptions() const {
    return Assumptions;
  }

  /// The calls to visible functions that were not inlined and may abort.
  llvm::ArrayRef<const llvm::CallBase *> fallibleCalls() const {
    return FallibleCalls;
  }

  /// The first block of its region that runs exactly when \p Block does.
  const llvm::BasicBlock *leaderOf(const llvm::BasicBlock *Block) const {
    return Leaders.lookup(Block);
  }

  /// The nearest block of its region from which all ways to \p Join start.
  const llvm::BasicBlock *forkOf(const llvm::BasicBlock *Join) const;

  /// Whether each run that counts takes \p E once its source has run.
  bool isOnlyWayOn(Edge E) const;

  /// The edges that leave \p L in runs that count.
  llvm::ArrayRef<Edge> exitsOf(const llvm::Loop &L) const {
    return Exits.at(&L);
  }

  /// Grows along each path through a region.
  int64_t positionOf(const llvm::Instruction &I) const {
    return Positions.lookup(&I);
  }
  int64_t positionOf(const llvm::Loop &L) const {
    return positionOf(L.getHeader()->front());
  }

  /// The loop directly in \p Region that holds \p Block, if there is one.
  const llvm::Loop *loopWithin(const llvm::Loop *Region,
                               const llvm::BasicBlock *Block) const;

private:
  void findDoomed(const llvm::Function &F);
  void findExits(const llvm::Loop &L);
  void findLeaders(const llvm::Loop *Region,
                   llvm::ArrayRef<const llvm::BasicBlock *> Nodes);

  const llvm::DominatorTree &Dominators;
  const llvm::LoopInfo &Loops;
  std::string Obstacle;
  unsigned DeepestNest = 0;
  llvm::DenseSet<const llvm::BasicBlock *> Doomed;
  llvm::SmallVector<Edge> FatalEdges;
  llvm::SmallVector<const llvm::CallBase *> FallibleCalls;
  llvm::DenseMap<const llvm::Loop *, llvm::SmallVector<Edge, 2>> Exits;
  llvm::SmallVector<const llvm::Instruction *> Assumptions;
  llvm::DenseMap<const llvm::BasicBlock *, const llvm::BasicBlock *> Leaders;
  llvm::DenseMap<const llvm::Instruction *, int64_t> Positions;
};

inline unsigned depthOf(const llvm::Loop *L) {
  return L ? L->getLoopDepth() : 0;
}

/// Whether \p Inner is \p Outer or lies in it; null stands for the function.
inline bool isWithin(const llvm::Loop *Inner, const llvm::Loop *Outer) {
  return !Outer || Outer->contains(Inner);
}

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_FLOW_H
