//===- Surroundings.h - What the code around a SCoP does ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_POLLY_SURROUNDINGS_H
#define POLYCOVER_LIB_POLLY_SURROUNDINGS_H

#include "ScopSizes.h"

namespace polycover {

/// The sizes at which control enters a SCoP, in Polly's reading.
struct EntrySizes {
  isl::set Possible; ///< { : }
  isl::set Certain;  ///< { : }
};

EntrySizes entrySizes(polly::Scop &S, ScopSizes &Sizes);

/// What happens to a new allocation outside a SCoP.
struct OutsideLife {
  /// Nothing can write it before the SCoP, or in it through another name.
  bool IsUnwrittenAtEntry = false;
  /// Where it is certainly handed on as the SCoP leaves it; null if nowhere.
  const llvm::Instruction *HandedOnAt = nullptr;
};

OutsideLife outsideLife(const llvm::Value &Allocation, const polly::Scop &S);

/// Whether \p Root lives for just one iteration of a loop in \p S.
bool isRenewedIn(const polly::Scop &S, const llvm::Value &Root);

} // namespace polycover

#endif // POLYCOVER_LIB_POLLY_SURROUNDINGS_H
