//===- Rewriter.h - Carries out a fill's plan in LLVM IR ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_TRANSFORM_LLVM_REWRITER_H
#define POLYCOVER_LIB_TRANSFORM_LLVM_REWRITER_H

#include "polycover/LLVM/Importer.h"
#include "polycover/Transform/FillPlan.h"
#include "llvm/IR/ValueHandle.h"

namespace polycover {

struct FillEdit {
  llvm::Instruction *Fill = nullptr;
  /// Where the new code goes: at the fill, or before the loops that repeat it.
  llvm::Instruction *At = nullptr;
  /// It follows a `calloc` that another edit replaces.
  llvm::WeakTrackingVH Root;
  uint64_t ElementSize = 1;
  /// The sizes of all dimensions but the first.
  std::vector<Expression> InnerSizes;
  FillPlan Plan;
  /// Where this holds, the plan does not, and the fill stays as it is.
  std::optional<Expression> Unless;
};

/// Whether boxes of elements can be filled with what \p Fill stores.
bool canRepeat(llvm::Instruction &Fill, uint64_t ElementSize);

void rewrite(const FillEdit &Edit,
             const llvm::StringMap<ParameterOrigin> &Parameters);

} // namespace polycover

#endif // POLYCOVER_LIB_TRANSFORM_LLVM_REWRITER_H
