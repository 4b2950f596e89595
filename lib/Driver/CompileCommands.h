//===- CompileCommands.h - Reads a compilation database -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_DRIVER_COMPILECOMMANDS_H
#define POLYCOVER_LIB_DRIVER_COMPILECOMMANDS_H

#include "polycover/Driver/FrontEnd.h"

namespace polycover {

/// The database in \p BuildDirectory, which may also name the file itself.
std::string databasePath(llvm::StringRef BuildDirectory);

/// The C and C++ entries of the database \p Path, with absolute paths.
llvm::Expected<std::vector<Input>> readCompileCommands(llvm::StringRef Path);

} // namespace polycover

#endif // POLYCOVER_LIB_DRIVER_COMPILECOMMANDS_H
