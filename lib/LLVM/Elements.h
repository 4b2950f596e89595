//===- Elements.h - What lies within an element ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_ELEMENTS_H
#define POLYCOVER_LIB_LLVM_ELEMENTS_H

#include "ArrayImporter.h"
#include "Layout.h"

namespace polycover {

/// Tells \p Model of the bytes, the padding and the fields of its elements.
void describeElements(Array &Model, const Storage &Declared,
                      const Layout &Shape, Purpose Aim, isl::ctx Ctx);

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_ELEMENTS_H
