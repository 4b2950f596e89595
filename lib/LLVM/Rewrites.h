//===- Rewrites.h - Changes that make a copy easier to evaluate -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_REWRITES_H
#define POLYCOVER_LIB_LLVM_REWRITES_H

#include "Workspace.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"

namespace polycover {

/// A copy of a function whose loops are in simple form.
struct Loopy {
  llvm::Function &F;
  llvm::DominatorTree &Dominators;
  llvm::LoopInfo &Loops;
  Workspace &Space;
};

/// Scalar evolution, with what it needs.
struct Evolving {
  explicit Evolving(const Loopy &Code)
      : Assumptions(Code.F), Library(Code.Space.libraryInfo()),
        Evolution(Code.F, Library, Assumptions, Code.Dominators, Code.Loops) {}

  llvm::AssumptionCache Assumptions;
  llvm::TargetLibraryInfo Library;
  llvm::ScalarEvolution Evolution;
};

/// Replaces the result of each load of an integer or pointer by what was stored
/// or loaded there before, if nothing can have changed it. The loads stay.
/// \returns the loads that were added to stand for a value.
llvm::DenseSet<const llvm::Instruction *> forwardLoads(const Loopy &Code);

/// Gives all that measures one string the same length: `strlen` and `strcpy`.
void forwardLengths(const Loopy &Code);

/// Replaces the result of a load from a table of row pointers, which one loop
/// has set up, by the row's address. The loads stay.
void forwardRows(const Loopy &Code);

/// Copies the code between a jump into a loop and the loop's start.
/// \returns whether there was such a jump.
bool splitLoopEntries(llvm::Function &F);

/// Unrolls the outermost loops that run a fixed number of times, as long as
/// \p Room, in instructions, lasts. \returns whether there was one.
bool unrollFixedLoops(const Loopy &Code, size_t &Room);

/// Lets the loads from a local table, which is copied from a constant and then
/// only read, go to that constant.
void bypassLocalTables(llvm::Function &F);

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_REWRITES_H
