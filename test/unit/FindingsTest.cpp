//===- FindingsTest.cpp - Findings other than gaps ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ModelBuilder.h"

using namespace polycover;
using namespace polycover::test;

namespace {
class Findings : public ArrayTest {
protected:
  /// An array in which missed elements are no gaps.
  void scratch(const std::vector<std::string> &Shape) {
    declare(Shape);
    Arr.HandedOn = {};
  }
};
} // namespace

TEST_F(Findings, OutOfBoundsAtAnEmptyExtent) {
  scratch({"n"});
  write("[] -> [0]");
  Finding Found = check().Findings.at(0);
  EXPECT_EQ(Found.Message,
            "'S0' writes A[0], past the end of 'A' (size 0) when n = 0");
}

TEST_F(Findings, OutOfBoundsGivesTheExactRange) {
  scratch({"7"});
  Arr.IsFresh = false;
  read("[i, j] -> [j - i] : 0 <= i, j < 4");
  Finding Found = check().Findings.at(0);
  EXPECT_EQ(Found.Kind, FindingKind::OutOfBounds);
  EXPECT_EQ(Found.Least + ".." + Found.Greatest, "-3..3");
}

TEST_F(Findings, UncertainAccessesAreNoEvidence) {
  for (Certainty Sure : {Certainty::May, Certainty::UnlessAbandoned}) {
    scratch({"4"});
    read("[] -> [0]").Sure = Sure;
    write("[i] -> [i] : 0 <= i <= 4").Sure = Sure;
    EXPECT_EQ(kindsOf(check()), Kinds{});
  }
}

TEST_F(Findings, LeavingAViewWritesNothing) {
  scratch({"8"});
  write("[i] -> [i] : 0 <= i < 8").Views = {
      {"front", 0, function("[i] -> [(i)]"), function("[i] -> [(6)]")}};
  ArrayResult Result = check();
  EXPECT_EQ(Result.MissedCount, "2");
  EXPECT_EQ(Result.Findings.at(0).Message,
            "'S0' writes index 6, outside dimension 0 of 'front' (size 6)");
}

TEST_F(Findings, MisalignedViewAtSomeSize) {
  scratch({"64"});
  Arr.Placements = {{"even", {}, function("[] -> [(4n)]"), 4},
                    {"odd", {}, function("[] -> [(2n)]"), 4}};
  ArrayResult Result = check();
  ASSERT_EQ(Result.Findings.size(), 1U);
  EXPECT_EQ(describe(Result.Findings[0].Example), "n=1 m=0 u=0 [2]");
}

TEST_F(Findings, AReadNeedsAnEarlierIteration) {
  for (const auto &[Source, Expected] :
       {std::pair("i - 1", Kinds{}),
        std::pair("i", Kinds{FindingKind::UninitializedRead})}) {
    scratch({"n + 1"});
    Arr.ValidSizes = set(": n >= 0");
    write("[] -> [0]", {0});
    read("[i] -> [" + std::string(Source) + "] : 0 < i <= n", {1, 0});
    write("[i] -> [i] : 0 < i <= n", {1, 1});
    EXPECT_EQ(kindsOf(check()), Expected);
  }
}

TEST_F(Findings, AnyParallelIterationMayComeFirst) {
  scratch({"8"});
  read("[i] -> [7 - i] : 0 <= i < 8", {0, 0}, LoopKind::Parallel);
  write("[i] -> [i] : 0 <= i < 8", {0, 1}, LoopKind::Parallel);
  EXPECT_EQ(kindsOf(check()), Kinds{});
}

TEST_F(Findings, CopyingAPartlySetElementIsNoFault) {
  scratch({"1"});
  Arr.Bytes = ByteLayout{8};
  write("[] -> [0, b] : 0 <= b < 4");
  read("[] -> [0, b] : 0 <= b < 8");
  EXPECT_EQ(kindsOf(check()), Kinds{});
  read("[] -> [0, b] : 4 <= b < 8");
  EXPECT_EQ(kindsOf(check()), Kinds{FindingKind::UninitializedRead});
}

TEST_F(Findings, RaceNeedsTwoIterationsOfOneParallelLoop) {
  scratch({"32"});
  write("[t] -> [i] : 0 <= t < 4 and 8t <= i < 8t + 8", {}, LoopKind::Parallel);
  EXPECT_EQ(kindsOf(check()), Kinds{});
  scratch({"32"});
  write("[t] -> [i] : 0 <= t < 4 and 7t <= i < 7t + 8", {}, LoopKind::Parallel);
  EXPECT_EQ(kindsOf(check()), (Kinds{FindingKind::Race, FindingKind::Overlap}));
  Arr.Accesses[0].IsAtomic = true;
  EXPECT_EQ(kindsOf(check()), Kinds{FindingKind::Overlap});
}

TEST_F(Findings, AccumulatingIsNoOverlap) {
  scratch({"1"});
  write("[] -> [0]", {0});
  read("[i] -> [0] : 0 <= i < n", {1, 0});
  write("[i] -> [0] : 0 <= i < n", {1, 1});
  EXPECT_EQ(kindsOf(check()), Kinds{});
}

TEST_F(Findings, AnotherArgumentKeepsAWriteAliveButExcusesNoOverlap) {
  scratch({"4"});
  write("[i] -> [i] : 0 <= i < 4");
  Access &Aliased = read("[] -> [i]");
  Aliased.Sure = Certainty::May;
  Aliased.IsByOtherName = true;
  write("[i] -> [i] : 0 <= i < 4");
  EXPECT_EQ(kindsOf(check()), Kinds{FindingKind::Overlap});
}

TEST_F(Findings, AFillIsDeadOnlyIfNothingMayReadIt) {
  scratch({"n"});
  write("[] -> [i] : 0 <= i < n", {0}).IsFill = true;
  write("[i] -> [i] : 0 <= i < n", {1, 0});
  read("[i] -> [i] : 0 <= i < n", {1, 1});
  EXPECT_EQ(kindsOf(check()),
            (Kinds{FindingKind::Overlap, FindingKind::DeadWrite}));

  read("[i] -> [n - 1] : 0 <= i < n", {1, 2}).Sure = Certainty::May;
  ArrayResult Result = check();
  ASSERT_EQ(kindsOf(Result),
            (Kinds{FindingKind::Overlap, FindingKind::PartlyDeadWrite}));
  EXPECT_TRUE(sameSet(Result.Findings.back().Needed,
                      "[n] -> { A[n - 1] : n >= 2 }", "[n] -> { : n >= 0 }"));
}

TEST_F(Findings, AWriteOutOfBoundsKeepsNoStatementAlive) {
  scratch({"4"});
  Access Inside = write("[] -> [9]");
  Inside.Cells = map("[] -> [0]");
  Arr.Accesses.push_back(Inside);
  write("[] -> [0]");
  EXPECT_EQ(kindsOf(check()),
            (Kinds{FindingKind::OutOfBounds, FindingKind::Overlap,
                   FindingKind::DeadWrite}));
}

TEST_F(Findings, ALongListIsCutShort) {
  scratch({"1"});
  for (int Index = 1; Index < 30; ++Index)
    write("[] -> [" + std::to_string(Index) + "]");
  ArrayResult Result = check();
  EXPECT_EQ(Result.Findings.size(), 10U);
  EXPECT_EQ(Result.Skipped,
            std::vector<std::string>{
                "the search for 'out-of-bounds' stopped after 10 findings"});
}
