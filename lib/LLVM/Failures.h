//===- Failures.h - The runs that do not count ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each of these takes runs out of the valid ones, or makes them doubtful where
// it cannot tell exactly.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_FAILURES_H
#define POLYCOVER_LIB_LLVM_FAILURES_H

#include "Effects.h"

namespace polycover {

/// Those that abort or break an assumption, in loops or outside of them.
void excludeFailures(Evaluator &Eval, RunSets &Runs, bool InLoops);

/// These look at what has been evaluated so far.
void excludeEndlessRuns(Evaluator &Eval, RunSets &Runs);
void excludeDivisionsByZero(Evaluator &Eval, RunSets &Runs);
/// Those in which an argument is none of its enumerators, or a size that a
/// library keeps is negative.
void doubtStrayValues(Evaluator &Eval, RunSets &Runs);

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_FAILURES_H
