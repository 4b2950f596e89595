//===- IslParse.h - Reads users' text with isl ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_SUPPORT_ISLPARSE_H
#define POLYCOVER_SUPPORT_ISLPARSE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "isl/isl-noexceptions.h"

namespace polycover {

/// Limits on one string in isl's notation, far above what real input needs.
inline constexpr size_t MaxIslLength = size_t(1) << 20;
inline constexpr unsigned MaxIslNesting = 100;
inline constexpr unsigned MaxIslDigits = 200;
inline constexpr unsigned MaxDimensions = 64;
inline constexpr unsigned MaxParameters = 256;

/// These take the whole of \p Text or fail, with the cause. They open a Budget.
llvm::Expected<isl::set> parseSet(isl::ctx Ctx, llvm::StringRef Text);
llvm::Expected<isl::map> parseMap(isl::ctx Ctx, llvm::StringRef Text);

/// Reads a size such as `2N + 1`, in which each name is a parameter and a
/// quotient rounds down.
/// \returns { [size] }
llvm::Expected<isl::pw_aff> parseSize(isl::ctx Ctx, llvm::StringRef Text);

} // namespace polycover

#endif // POLYCOVER_SUPPORT_ISLPARSE_H
