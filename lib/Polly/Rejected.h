//===- Rejected.h - The arrays of code that Polly rejects -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_POLLY_REJECTED_H
#define POLYCOVER_LIB_POLLY_REJECTED_H

#include "Detection.h"
#include "polycover/Model/Model.h"

namespace polycover {

/// Whether \p I is a store, a `memset` or a copy that can write \p Root.
bool writes(const llvm::Instruction &I, const llvm::Value *Root);

/// The arrays that \p R accesses, all undecided for \p Reason.
Unit undecidedUnit(const llvm::Region &R, llvm::StringRef Reason);

/// The arrays that are accessed in loops outside all SCoPs, and those that are
/// written but appear in no SCoP. All are undecided, with Polly's reason.
Unit rejectedCode(const Detection &Found);

} // namespace polycover

#endif // POLYCOVER_LIB_POLLY_REJECTED_H
