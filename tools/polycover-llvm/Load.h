//===- Load.h - An input file as an LLVM module ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_TOOLS_POLYCOVER_LLVM_LOAD_H
#define POLYCOVER_TOOLS_POLYCOVER_LLVM_LOAD_H

#include "polycover/Driver/FrontEnd.h"
#include "llvm/IR/Module.h"
#include <memory>

namespace polycover {

/// Reads LLVM IR, or compiles a source to IR that no pass has touched.
llvm::Expected<std::unique_ptr<llvm::Module>>
loadModule(const Input &File, llvm::LLVMContext &Context);

} // namespace polycover

#endif // POLYCOVER_TOOLS_POLYCOVER_LLVM_LOAD_H
