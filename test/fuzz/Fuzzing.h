//===- Fuzzing.h - What both fuzzers run ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_TEST_FUZZ_FUZZING_H
#define POLYCOVER_TEST_FUZZ_FUZZING_H

#include "polycover/Analysis/Check.h"
#include "polycover/JSCoP/Importer.h"
#include "polycover/Support/Isl.h"

namespace polycover {

/// Checks \p Text with a small budget. Refusing it is as good as a result.
inline void checkAnything(llvm::StringRef Text, SizeOptions Given) {
  CheckOptions Options;
  Options.Sizes = std::move(Given);
  Options.Budget = DefaultBudget / 100;
  Options.Sets = SetDetail::Small;
  Options.Pictures = PictureDetail::WithFindings;
  IslContext Ctx;
  if (auto Sizes =
          llvm::expectedToOptional(UserSizes::parse(Ctx, Options.Sizes)))
    if (auto Model =
            llvm::expectedToOptional(importJSCoP(Ctx, {Text, "fuzz"}, *Sizes)))
      llvm::consumeError(checkUnit(*Model, *Sizes, Options).takeError());
}

} // namespace polycover

#endif // POLYCOVER_TEST_FUZZ_FUZZING_H
