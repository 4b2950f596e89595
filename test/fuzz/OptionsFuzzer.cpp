//===- OptionsFuzzer.cpp - Any bytes as option values ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each line is a value. Its first letter chooses the option: `e` for --extent,
// `r` for --region, and any other for --assume.
//
//===----------------------------------------------------------------------===//

#include "Fuzzing.h"
#include "llvm/ADT/StringExtras.h"

static constexpr llvm::StringLiteral File = R"({
  "context": "[N] -> { : N >= 1 }",
  "arrays": [{"name": "A", "sizes": ["*", "8"]}],
  "statements": [{
    "name": "S",
    "domain": "[N] -> { S[i, j] : 0 <= i < N and 0 <= j <= i }",
    "schedule": "[N] -> { S[i, j] -> [i, j] }",
    "accesses": [{"kind": "write", "relation": "{ S[i, j] -> A[i, j] }"}]}]})";

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  polycover::SizeOptions Given;
  for (llvm::StringRef Line : llvm::split({Data, Size}, '\n'))
    if (!Line.empty())
      (Line[0] == 'e'   ? Given.Extents
       : Line[0] == 'r' ? Given.Regions
                        : Given.Assumptions)
          .push_back(Line.drop_front().str());
  polycover::checkAnything(File, std::move(Given));
  return 0;
}
