//===- Addresses.h - Where a pointer points within an array ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_ADDRESSES_H
#define POLYCOVER_LIB_LLVM_ADDRESSES_H

#include "Evaluator.h"
#include "Uses.h"

namespace polycover {

/// One case of a pointer that may point into an array.
struct Target {
  /// { Point[] }; null for everywhere.
  isl::set Points;
  /// In bytes; nothing if it is not known, or if it may be another array.
  std::optional<Polynomial> Offset;
};

/// The cases in which \p Pointer, as \p At uses it, points into the array that
/// starts at \p Root.
llvm::SmallVector<Target, 1> targetsOf(Evaluator &Eval, const llvm::Value &Root,
                                       const ArrayUses &Uses,
                                       const llvm::Value &Pointer,
                                       Evaluator::Block At);

/// { Point[] }: where \p U runs and its operand, which may be an aggregate,
/// holds a pointer into the array. Null if that is not known.
isl::set wherePassed(Evaluator &Eval, const llvm::Value &Root,
                     const ArrayUses &Uses, const llvm::Use &U);

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_ADDRESSES_H
