//===- Paths.h - Paths as reports show them -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_REPORT_PATHS_H
#define POLYCOVER_REPORT_PATHS_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace polycover {

/// \p Path, taken from \p Directory or else from the working directory, made
/// absolute and without `.` and `..`.
std::string absolutePath(llvm::StringRef Path, llvm::StringRef Directory = "");

/// The same, but relative if it is inside the working directory.
std::string shortPath(llvm::StringRef Path, llvm::StringRef Directory = "");

/// \p Path without links, so that two spellings of it compare equal. A file
/// that does not exist is only made absolute.
std::string realPath(llvm::StringRef Path);

/// \p Path from the working directory, with `..` where that is needed.
std::string relativePath(llvm::StringRef Path);

} // namespace polycover

#endif // POLYCOVER_REPORT_PATHS_H
