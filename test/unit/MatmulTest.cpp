//===- MatmulTest.cpp - Matrix products -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ModelBuilder.h"

using namespace polycover;
using namespace polycover::test;

namespace {
class Product : public ArrayTest {
protected:
  /// Each access is an array, `=` for a write, and subscripts: `C=[i, j]`.
  std::string match(const std::vector<std::string> &Accesses,
                    const std::string &Loops = "i, j, k",
                    const std::string &Domain = "0 <= i, j, k < n") {
    ProductCandidate Candidate{"S", {}, set("[" + Loops + "] : " + Domain)};
    for (llvm::StringRef Text : Accesses)
      Candidate.Operands.push_back(
          {Text.take_front().str(),
           Text[1] == '=' ? AccessKind::Write : AccessKind::Read,
           map("[" + Loops + "] -> " + Text.substr(Text.find('[')).str())});
    std::string Found;
    for (const Matmul &Each :
         llvm::cantFail(checkUnit({"", "", {}, {Candidate}}, {}, {})).Matmuls)
      Found += Each.C + "=" + Each.A + Each.B;
    return Found;
  }
};
} // namespace

TEST_F(Product, IsFoundInAnyOrder) {
  for (const char *Loops :
       {"i, j, k", "i, k, j", "j, i, k", "j, k, i", "k, i, j", "k, j, i"}) {
    EXPECT_EQ(match({"C[i, j]", "A[i, k]", "B[k, j]", "C=[i, j]"}, Loops),
              "C=AB");
    EXPECT_EQ(match({"C=[i, j]", "B[k, j]", "C[i, j]", "A[i, k]"}, Loops),
              "C=AB");
  }
}

TEST_F(Product, IsFoundTiledScaledSquaredAndInParts) {
  EXPECT_EQ(match({"C[8t + i, j]", "A[8t + i, k]", "B[k, j]", "C=[8t + i, j]"},
                  "t, i, j, k", "0 <= t, j, k < n and 0 <= i < 8"),
            "C=AB");
  EXPECT_EQ(match({"C[i, j]", "A[i, k]", "B[k, j]", "s[0]", "C=[i, j]"}),
            "C=AB");
  EXPECT_EQ(match({"C[i, j]", "A[i, k]", "A[k, j]", "C=[i, j]"}), "C=AA");
  EXPECT_EQ(match({"C[i, j]", "A[i, k]", "B[k, j]", "C=[i, j] : k < n - 1",
                   "C=[i, j] : k = n - 1"}),
            "C=AB");
}

TEST_F(Product, IsNotFoundWithAWrongSubscript) {
  for (const char *Wrong : {"A[k, i]", "A[i, j]", "A[i, k + 1]", "A[i, 0]",
                            "A[i, k] : k > 0", "A[i, x]"})
    EXPECT_EQ(match({"C[i, j]", Wrong, "B[k, j]", "C=[i, j]"}), "") << Wrong;
  EXPECT_EQ(match({"C[j, i]", "A[i, k]", "B[k, j]", "C=[i, j]"}), "");
  EXPECT_EQ(match({"C[i, i]", "A[i, k]", "B[k, i]", "C=[i, i]"}), "");
  EXPECT_EQ(match({"A[i, k]", "B[k, j]", "C=[i, j]"}), "");
  EXPECT_EQ(match({"C[i, j]", "A[i, k]", "B[k, j]", "D[i, j]", "C=[i, j]"}),
            "");
}
