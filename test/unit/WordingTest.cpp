//===- WordingTest.cpp - Results in plain words ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Report/Wording.h"
#include "gtest/gtest.h"

using namespace polycover;

TEST(Wording, ConditionalVerdictHasNoSetNotation) {
  ArrayResult Array;
  Array.Name = "out";
  Array.Verdict = Coverage::Conditional;
  Array.FullWhen = "[n] -> {  : (n) mod 16 = 0 }";
  EXPECT_EQ(describeVerdict(Array),
            "'out' is fully written when n mod 16 = 0, but not at every size");
}

TEST(Wording, PrintableKeepsLettersAndSpellsOutTheRest) {
  EXPECT_EQ(printable("caf\xC3\xA9 100%"), "caf\xC3\xA9 100%");
  EXPECT_EQ(printable("\x1B[31m\n"), "<U+001B>[31m<U+000A>");
  EXPECT_EQ(printable("a\xFF\xC3"), "a<FF><C3>");
  EXPECT_EQ(printable("\xE2\x80\xAE"), "<U+202E>");
}
