//===- CompilerFlags.h - The user's flags, for our clang ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_TOOLS_POLYCOVER_LLVM_COMPILERFLAGS_H
#define POLYCOVER_TOOLS_POLYCOVER_LLVM_COMPILERFLAGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace polycover {

/// Those of \p Flags that say what a source means: macros, paths, dialect and
/// target. An optimization level is replaced by the macros that it defines.
std::vector<std::string> flagsForChecking(llvm::ArrayRef<std::string> Flags);

/// Removes the code generation flags, such as GCC's own, that clang refuses in
/// \p Diagnostics. \returns whether there were any.
bool dropRefusedFlags(std::vector<std::string> &Flags,
                      llvm::StringRef Diagnostics);

} // namespace polycover

#endif // POLYCOVER_TOOLS_POLYCOVER_LLVM_COMPILERFLAGS_H
