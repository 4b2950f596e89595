//===- Wording.h - Phrases that messages share ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_ANALYSIS_WORDING_H
#define POLYCOVER_LIB_ANALYSIS_WORDING_H

#include "Subject.h"
#include "polycover/Analysis/Results.h"

namespace polycover {

/// `'Name'`
std::string quote(llvm::StringRef Name);

/// `A[3, 4]`
std::string describeElement(const Array &Arr,
                            llvm::ArrayRef<std::string> Subscripts);

/// ` when n = 1 and m = 2`, or nothing.
std::string describeWhen(llvm::ArrayRef<Witness::Parameter> Sizes);

/// The constraints of \p Sizes, { : }, such as `n mod 16 = 0`.
std::string describeCondition(const isl::set &Sizes);

/// \p Value, { [value] }, as an expression such as `n - 1`.
std::string describeValue(const isl::pw_aff &Value);

/// The most pieces that a set in a report has, unless all are asked for.
inline constexpr unsigned MostReportedPieces = 64;

/// \p Elements, { Element[] }, in isl's notation and under the array's name,
/// without the constraints that all valid sizes meet.
std::string spellElements(const Subject &Sub, const isl::set &Elements);

} // namespace polycover

#endif // POLYCOVER_LIB_ANALYSIS_WORDING_H
