//===- Files.h - Reads files of a bounded size ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_SUPPORT_FILES_H
#define POLYCOVER_SUPPORT_FILES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace polycover {

inline constexpr uint64_t MaxFileSize = uint64_t(256) << 20;

/// \p Text without the byte-order mark that some editors put before UTF-8.
llvm::StringRef withoutByteOrderMark(llvm::StringRef Text);

// An error from these holds the cause, but not the path.

/// Fails unless \p Path is a regular file of at most MaxFileSize.
llvm::Error checkReadable(llvm::StringRef Path);

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readFile(llvm::StringRef Path);

/// Reads to the end, but stops once there is more than MaxFileSize.
llvm::Expected<std::string> readStream(llvm::sys::fs::file_t Stream);

} // namespace polycover

#endif // POLYCOVER_SUPPORT_FILES_H
