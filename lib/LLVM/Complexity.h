//===- Complexity.h - What is too entangled with data to evaluate ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each comparison, division or choice that depends on data can double the
// pieces of a set, and a few of them already make a verdict hopeless. They are
// counted here, without isl, so that the evaluator can use one symbol in their
// place before it has done any work.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_COMPLEXITY_H
#define POLYCOVER_LIB_LLVM_COMPLEXITY_H

#include "Flow.h"

namespace polycover {

/// How much is evaluated. Each further attempt at an array settles for less.
enum class Effort {
  Normal,
  Rough,
  /// No access that data decides.
  Least
};

class Complexity {
public:
  using Block = const llvm::BasicBlock *;

  Complexity(const PreparedFunction &F, const Flow &Graph, Effort Level);

  /// A small function can afford more than one with many blocks.
  bool isAmple() const { return IsAmple; }
  bool skipsData() const { return SkipsData; }
  /// How many pieces a condition or a value may have before it becomes a
  /// symbol.
  int maxPieces() const { return MaxPieces; }

  bool isOpaque(const llvm::Value &V) { return ofValue(V).IsOpaque; }
  /// Whether the way to \p B from its dominator \p From in one region is.
  bool isOpaque(Block B, Block From) { return ofWay(B, From).IsOpaque; }

  /// Whether anything but arguments, counters and the sizes of allocations goes
  /// into \p V.
  bool dependsOnData(const llvm::Value &V) { return ofValue(V).HasData; }

  struct Inputs {
    bool HasData = false, HasArguments = false;
  };
  /// What goes into \p V, and into whether and how often \p B runs once \p From
  /// has. Only integer arguments count.
  Inputs inputsOf(const llvm::Value &V, Block B, Block From);

private:
  struct Tally {
    bool HasData = false;
    /// Whether a symbol stands for all of it.
    bool IsOpaque = false;
    /// The instructions that split on data.
    llvm::SmallVector<const llvm::Value *, 4> Splits;
    bool HasArguments = false;

    void add(const Tally &Other);
  };

  void findSizes(const llvm::Value &V, unsigned Depth);
  Tally settle(Tally Sum, const llvm::Value &Whole) const;
  Tally ofValue(const llvm::Value &V);
  Tally ofUse(const llvm::Value &V, Block At);
  Tally ofInstruction(const llvm::Instruction &I);
  Tally ofWay(Block B, Block From);
  Tally ofEdge(Edge E, Block From);
  bool endsOnData(const llvm::Loop &L);

  const Flow &Graph;
  bool IsAmple, SkipsData;
  unsigned MaxSplits;
  int MaxPieces;
  unsigned Depth = 0;
  llvm::DenseSet<const llvm::Value *> Sizes;
  llvm::DenseMap<const llvm::Value *, Tally> Values;
  llvm::DenseMap<std::pair<Block, Block>, Tally> Ways;
};

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_COMPLEXITY_H
