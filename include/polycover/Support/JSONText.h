//===- JSONText.h - Reads a JSON file -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_SUPPORT_JSONTEXT_H
#define POLYCOVER_SUPPORT_JSONTEXT_H

#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace polycover {

inline constexpr unsigned MaxJSONNesting = 100;

/// Parses \p File, which may start with a byte-order mark. An error names the
/// buffer, the place and the cause.
llvm::Expected<llvm::json::Value> parseJSONText(llvm::MemoryBufferRef File);

} // namespace polycover

#endif // POLYCOVER_SUPPORT_JSONTEXT_H
