//===- OpenMP.h - Parallel regions, as one thread runs them ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The iterations of a shared loop write the same cells however many threads
// run them, unless a thread carries a value from one to the next. So the loop's
// first value is marked, and the evaluator follows no other variable through
// that loop. A thread's number is a value like any other that is not known.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_OPENMP_H
#define POLYCOVER_LIB_LLVM_OPENMP_H

#include "llvm/IR/Instructions.h"

namespace polycover {

class Workspace;

bool hasParallelRegions(const llvm::Module &M);

/// Whether clang has made \p F of a parallel region.
bool isParallelRegion(const llvm::Function &F);

/// Makes \p Copy call its parallel regions directly, unless they are optimized.
/// Then a thread's own variables may have become functions of its bounds.
void callRegions(llvm::Function &Copy, Workspace &Space);

/// Gives the one thread all iterations of the loops in \p Copy, a region.
void takeAllIterations(llvm::Function &Copy);

/// Whether threads share the loop that starts at \p Header.
bool isSharedLoop(const llvm::BasicBlock &Header);

/// Whether \p Phi, in the header of a loop, is a thread's own variable in a
/// loop that threads share.
bool isCarriedByThread(const llvm::PHINode &Phi);

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_OPENMP_H
