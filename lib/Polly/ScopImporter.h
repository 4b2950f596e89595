//===- ScopImporter.h - A SCoP to the model -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_POLLY_SCOPIMPORTER_H
#define POLYCOVER_LIB_POLLY_SCOPIMPORTER_H

#include "polly/ScopInfo.h"
#include "polycover/Model/Model.h"
#include "polycover/Model/UserSizes.h"

namespace polycover {

/// The arrays and products of \p S, from its latest relations, in its own isl
/// context. Each array may take \p Operations.
Unit importScop(polly::Scop &S, llvm::AAResults &Aliases,
                const UserSizes &Given, uint64_t Operations);

} // namespace polycover

#endif // POLYCOVER_LIB_POLLY_SCOPIMPORTER_H
