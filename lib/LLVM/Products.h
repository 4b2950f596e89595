//===- Products.h - Stores of a sum of products ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_PRODUCTS_H
#define POLYCOVER_LIB_LLVM_PRODUCTS_H

#include "ArrayImporter.h"

namespace polycover {

/// The stores that accumulate products, in the element itself or in a scalar
/// that stands for it during the innermost loop. No Budget may be open.
std::vector<ProductCandidate> findProducts(const FunctionImport &Shared);

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_PRODUCTS_H
