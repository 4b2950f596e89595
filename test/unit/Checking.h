//===- Checking.h - Helpers that the tests share --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_TEST_UNIT_CHECKING_H
#define POLYCOVER_TEST_UNIT_CHECKING_H

#include "polycover/Analysis/Check.h"
#include "polycover/JSCoP/Importer.h"
#include "polycover/Support/Isl.h"
#include "gtest/gtest.h"

namespace polycover {

// GoogleTest finds these by their name.
// NOLINTBEGIN(readability-identifier-naming)
inline void PrintTo(Coverage Verdict, std::ostream *Out) {
  *Out << nameOf(Verdict).str();
}
inline void PrintTo(FindingKind Kind, std::ostream *Out) {
  *Out << nameOf(Kind).str();
}
// NOLINTEND(readability-identifier-naming)

namespace test {

inline CheckOptions withSets() {
  CheckOptions Options;
  Options.Sets = SetDetail::All;
  return Options;
}

inline CheckOptions onlyCoverage(CheckOptions Options) {
  Options.Enabled = {/*Coverage=*/true,
                     false,
                     false,
                     false,
                     false,
                     false};
  return Options;
}

inline llvm::Expected<UnitResult>
checkJSCoP(llvm::StringRef Text, const CheckOptions &Options = withSets()) {
  IslContext Ctx;
  llvm::Expected<UserSizes> Sizes = UserSizes::parse(Ctx, Options.Sizes);
  if (!Sizes)
    return Sizes.takeError();
  llvm::Expected<Unit> Model = importJSCoP(Ctx, {Text, "test.jscop"}, *Sizes);
  if (!Model)
    return Model.takeError();
  return checkUnit(*Model, *Sizes, Options);
}

inline std::vector<FindingKind> kindsOf(const ArrayResult &Result) {
  std::vector<FindingKind> Kinds;
  for (const Finding &Each : Result.Findings)
    if (Kinds.empty() || Kinds.back() != Each.Kind)
      Kinds.push_back(Each.Kind);
  return Kinds;
}

/// Compares two sets by their meaning, at the sizes \p Within.
inline testing::AssertionResult sameSet(const std::string &Actual,
                                        const std::string &Wanted,
                                        const std::string &Within = "{ : }") {
  IslContext Ctx;
  isl::set Sizes(Ctx, Within);
  if (isl::set(Ctx, Actual)
          .intersect_params(Sizes)
          .is_equal(isl::set(Ctx, Wanted).intersect_params(Sizes))
          .is_true())
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << Actual << " is not " << Wanted;
}

} // namespace test
} // namespace polycover

#endif // POLYCOVER_TEST_UNIT_CHECKING_H
