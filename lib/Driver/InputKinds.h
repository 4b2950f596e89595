//===- InputKinds.h - Tells what a file holds -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_DRIVER_INPUTKINDS_H
#define POLYCOVER_LIB_DRIVER_INPUTKINDS_H

#include "polycover/Driver/FrontEnd.h"
#include <optional>

namespace polycover {

/// The kind that the name of \p Path implies, in any case of letters.
std::optional<InputKind> kindByName(llvm::StringRef Path);

/// Headers are checked when they are named, but not when a folder is.
bool isHeader(llvm::StringRef Path);

/// The kind that the first token implies, for input that has no name.
InputKind kindByContent(llvm::StringRef Text);

/// The usual suffix, without its dot.
llvm::StringRef suffixOf(InputKind Kind);

inline bool isSource(InputKind Kind) {
  return Kind == InputKind::C || Kind == InputKind::CXX;
}

} // namespace polycover

#endif // POLYCOVER_LIB_DRIVER_INPUTKINDS_H
