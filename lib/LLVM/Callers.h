//===- Callers.h - The arguments that a function is given -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A `static` helper that indexes a table with its argument leaves it to its
// callers to stay in range. Only what they pass can show a fault in it.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_CALLERS_H
#define POLYCOVER_LIB_LLVM_CALLERS_H

#include "ArrayImporter.h"

namespace polycover {

/// Whether all calls to \p F are in its module, and there is one.
bool hasKnownCallers(const llvm::Function &F);

/// { : }: the values of those parameters of \p Sizes that are arguments of the
/// function, which some call certainly passes. No Budget may be open.
isl::set passedArguments(const FunctionImport &Shared, const isl::set &Sizes);

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_CALLERS_H
