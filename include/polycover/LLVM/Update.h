//===- Update.h - Recognises a multiply-accumulate ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LLVM_UPDATE_H
#define POLYCOVER_LLVM_UPDATE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace llvm {
class Value;
} // namespace llvm

namespace polycover {

/// `Accumulator + Factors[0] * Factors[1] * ...`, without conversions.
struct Update {
  llvm::Value *Accumulator = nullptr;
  llvm::SmallVector<llvm::Value *, 4> Factors;
};

llvm::Value *withoutConversions(llvm::Value *V);

/// Matches \p V however its sum and product are spelled. A factor that is a
/// product is taken apart, unless it \p IsWhole.
std::optional<Update>
matchUpdate(llvm::Value *V, llvm::function_ref<bool(llvm::Value *)> IsWhole);

} // namespace polycover

#endif // POLYCOVER_LLVM_UPDATE_H
