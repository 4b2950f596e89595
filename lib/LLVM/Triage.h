//===- Triage.h - What can be told without evaluating anything ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_TRIAGE_H
#define POLYCOVER_LIB_LLVM_TRIAGE_H

#include "ArrayImporter.h"

namespace polycover {

/// The block in which \p Array comes to be.
const llvm::BasicBlock *birthOf(const Root &Array, const ArrayUses &Uses,
                                const PreparedFunction &F);

/// Whether the program or the user says which elements \p Array has.
bool hasExtent(const FunctionImport &Shared, const Root &Array);

/// Whether anything depends on the cells that are accessed.
bool needsCells(const FunctionImport &Shared, const Root &Array,
                const ArrayUses &Uses);

/// Whether there could be a gap, an access out of bounds or a read of what is
/// not written.
bool mayShowFault(const FunctionImport &Shared, const Root &Array,
                  const ArrayUses &Uses);

/// How likely work on an array is to show a fault.
enum class Promise {
  /// Data decides its size or its writes, in a function that is tangled.
  None,
  Some,
  /// Its size is known only at run time, and loops fill it whatever the data.
  Kernel
};
Promise promiseOf(const FunctionImport &Shared, const Root &Array,
                  const ArrayUses &Uses);

/// If all writes are vague and one can reach any element, and no fault can be
/// found either, the reason why the verdict is unknown.
std::string hopelessBecause(const FunctionImport &Shared, const Root &Array,
                            const ArrayUses &Uses);

/// Whether \p F, of the source module, could have an array of known extent.
bool mayHaveExtents(const llvm::Function &F, Workspace &Space);

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_TRIAGE_H
