//===- Products.h - Statements that multiply and accumulate ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_POLLY_PRODUCTS_H
#define POLYCOVER_LIB_POLLY_PRODUCTS_H

#include "polly/ScopInfo.h"
#include "polycover/Model/Model.h"

namespace polycover {

/// The accesses that are certain, with their relations in the user's shape.
using OperandMap =
    llvm::DenseMap<const polly::MemoryAccess *, ProductCandidate::Operand>;

/// The values `c + a * b` that \p Stmt reads from arrays and writes back to the
/// array of `c`. Their domain is left to the caller.
std::vector<ProductCandidate> productsIn(polly::ScopStmt &Stmt,
                                         const OperandMap &Operands);

} // namespace polycover

#endif // POLYCOVER_LIB_POLLY_PRODUCTS_H
