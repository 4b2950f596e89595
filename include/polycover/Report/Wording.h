//===- Wording.h - Results in plain words ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Sentences are in lower case and have no final period. They hold the user's
// names as they are; pass them through printable() on the way to a terminal.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_REPORT_WORDING_H
#define POLYCOVER_REPORT_WORDING_H

#include "polycover/Analysis/Results.h"

namespace polycover {

/// Such as "'out' is fully written only when n mod 16 = 0".
std::string describeVerdict(const ArrayResult &Array);

/// Such as "'Stmt_body' is the matrix product C += A * B".
std::string describeMatmul(const Matmul &Product);

/// Such as "scale.c:7:3", as far as it is known.
std::string describePlace(const Location &Loc, const UnitResult &Unit);

/// The error for an array with FailsRequirement.
std::string describeUnmetRequirement(const ArrayResult &Array);

/// What a kind of finding means, as a full sentence.
llvm::StringRef explain(FindingKind Kind);

/// Such as "1 array" or "2 arrays".
std::string counted(uint64_t Count, llvm::StringRef Noun);

/// \p Text with control characters and invalid UTF-8 spelled out as Clang does,
/// in the forms `<U+001B>` and `<FF>`.
std::string printable(llvm::StringRef Text);

/// The same, but line breaks and tabs stay.
std::string printableLines(llvm::StringRef Text);

} // namespace polycover

#endif // POLYCOVER_REPORT_WORDING_H
