//===- Inputs.h - The values that a function's input can choose -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A witness needs a run. A condition on the way to a fault only has to be able
// to go either way, but a size has to be able to take the witness's very value.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_INPUTS_H
#define POLYCOVER_LIB_LLVM_INPUTS_H

#include "Prepare.h"

namespace polycover {

/// Whether the input can choose \p V, whatever the integer arguments and the
/// other \p Sizes are.
bool isChosenByInput(const llvm::Value &V, const PreparedFunction &F,
                     llvm::ArrayRef<const llvm::Value *> Sizes);

/// The integer arguments that \p V is computed from.
llvm::SmallVector<const llvm::Argument *> argumentsOf(const llvm::Value &V);

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_INPUTS_H
