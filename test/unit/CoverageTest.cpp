//===- CoverageTest.cpp - Verdicts and gaps -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ModelBuilder.h"
#include "polycover/Model/Accesses.h"

using namespace polycover;
using namespace polycover::test;

using Verdict = ArrayTest;

TEST_F(Verdict, FullWhenHalvesMeet) {
  declare({"n"});
  write("[i] -> [i] : 0 <= 2i < n");
  write("[i] -> [i] : n <= 2i < 2n");
  ArrayResult Result = check();
  EXPECT_EQ(Result.Verdict, Coverage::Full);
  EXPECT_EQ(Result.MissedCount, "0");
  EXPECT_EQ(kindsOf(Result), Kinds{});
}

TEST_F(Verdict, ConditionalWhenTheRemainderIsDropped) {
  declare({"n"});
  write("[t, i] -> [16t + i] : 0 <= t < floor(n/16) and 0 <= i < 16");
  ArrayResult Result = check();
  EXPECT_EQ(Result.Verdict, Coverage::Conditional);
  EXPECT_TRUE(sameSet(Result.FullWhen, "[n] -> { : n mod 16 = 0 }",
                      "[n] -> { : n > 0 }"));
  EXPECT_TRUE(sameSet(Result.Missed,
                      "[n] -> { A[i] : 16*floor(n/16) <= i < n }",
                      "[n] -> { : n >= 0 }"));
  EXPECT_EQ(describe(*Result.Example), "n=1 m=0 u=0 [0]");
  EXPECT_EQ(Result.MissedCount, "");
  EXPECT_EQ(Result.Findings.at(0).Message,
            "'A' is not fully written: nothing writes A[0] when n = 1");
}

TEST_F(Verdict, IgnoresSizesWithAnEmptyExtent) {
  declare({"n"});
  write("[i] -> [i] : 0 < i < n");
  EXPECT_EQ(check().Verdict, Coverage::Partial);
  declare({"n", "0"});
  EXPECT_EQ(check().Verdict, Coverage::Full);
}

TEST_F(Verdict, CountsWhatIsTheSameAtEverySize) {
  declare({"1000"}, "0 <= n <= 900");
  write("[i] -> [i] : n <= i < n + 100");
  EXPECT_EQ(check().MissedCount, "900");
  declare({"n", "n"});
  write("[i, j] -> [i, j] : 0 <= j < i < n");
  EXPECT_EQ(check().MissedCount, "");
}

TEST_F(Verdict, StaysExactPast64Bits) {
  declare({"100000000000000000000000", "4"});
  write("[i, j] -> [i, j] : 0 <= i < 99999999999999999999999 and 0 <= j < 4");
  write("[i] -> [99999999999999999999999, i] : 0 <= i < 3");
  ArrayResult Result = check();
  EXPECT_EQ(Result.MissedCount, "1");
  EXPECT_EQ(describe(*Result.Example),
            "n=0 m=0 u=0 [99999999999999999999999][3]");
}

TEST_F(Verdict, UnknownNamesTheMayWriteThatMatters) {
  declare({"8"});
  write("[i] -> [i] : 0 <= i < 4");
  for (auto [Cells, Doubt] :
       {std::pair("[] -> [0]", "needless"),
        std::pair("[] -> [i]", "the call may write it")}) {
    Access &Unsure = write(Cells);
    Unsure.Sure = Certainty::May;
    Unsure.Doubt = Doubt;
  }
  ArrayResult Result = check();
  EXPECT_EQ(Result.Verdict, Coverage::Unknown);
  EXPECT_EQ(Result.Reason, "the call may write it");
  EXPECT_EQ(kindsOf(Result), Kinds{});
}

TEST_F(Verdict, ReadOnlyComesBeforeFull) {
  declare({"0"});
  Arr.IsFresh = false;
  write("[i] -> [i] : false");
  EXPECT_EQ(check().Verdict, Coverage::ReadOnly);
}

TEST_F(Verdict, ScratchSpaceHasNoGapUnlessRequired) {
  declare({"4"});
  Arr.HandedOn = {};
  write("[] -> [0]");
  EXPECT_EQ(kindsOf(check()), Kinds{});
  Options.Required = {"all"};
  EXPECT_EQ(kindsOf(check()), Kinds{FindingKind::Gap});
  EXPECT_TRUE(check().FailsRequirement);
}

TEST_F(Verdict, OnlyWhatIsHandedOnIsAGap) {
  declare({"n + 1"});
  write("[i] -> [i] : 0 <= i < n");
  Arr.HandedOn = set("[i] : i < n");
  EXPECT_EQ(kindsOf(check()), Kinds{});
  Arr.HandedOn = set("[i] : i <= n");
  EXPECT_EQ(kindsOf(check()), Kinds{FindingKind::Gap});
}

TEST_F(Verdict, RegionAndAssumptionNarrowTheQuestion) {
  declare({"n", "n"});
  write("[i, j] -> [i, j] : 0 <= j <= i < n");
  EXPECT_EQ(check().Verdict, Coverage::Conditional);
  Options.Sizes.Assumptions = {"[n, other] -> { : n = 4 and other = 1 }"};
  EXPECT_EQ(check().MissedCount, "6");
  Options.Sizes.Regions = {"{ A[i, j] : j <= i }"};
  EXPECT_EQ(check().Verdict, Coverage::Full);
}

TEST_F(Verdict, NoValidSizeIsNoProof) {
  declare({"n"}, "n > 0");
  Options.Sizes.Assumptions = {"[n] -> { : n = 0 }"};
  EXPECT_EQ(check().Verdict, Coverage::Unknown);
  EXPECT_TRUE(check().HasNoValidSizes);
}

TEST_F(Verdict, JudgesOnlyTheSizesThatReturnIt) {
  declare({"n"});
  write("[i] -> [i] : 0 <= i < n <= 100");
  Arr.JudgedSizes = set(": n <= 100");
  EXPECT_EQ(check().Verdict, Coverage::Full);
}

TEST_F(Verdict, AnElementNeedsAllBytesButPadding) {
  declare({"n"});
  Arr.Bytes = ByteLayout{8, set("[b] : 5 <= b < 8")};
  write("[i] -> [i, b] : 0 <= i < n and 0 <= b < 4");
  Options.Sizes.Assumptions = {"[n] -> { : n = 6 }"};
  ArrayResult Result = check();
  EXPECT_EQ(Result.MissedCount, "6");
  EXPECT_TRUE(sameSet(Result.Written, "{ A[i] : false }"));
  EXPECT_EQ(Result.Findings.at(0).Message,
            "'A' is not fully written: nothing writes byte 4 of A[0]");
  write("[i] -> [i, 4] : 0 <= i < n");
  EXPECT_EQ(check().Verdict, Coverage::Full);
}

TEST_F(Verdict, AnOpaqueValueGivesProofsButNoWitness) {
  declare({"4"});
  Arr.OpaqueParameters = {"u"};
  write("[i] -> [i] : 0 <= i < 4 and u > 0");
  ArrayResult Result = check();
  EXPECT_EQ(Result.Verdict, Coverage::Unknown);
  EXPECT_EQ(Result.Reason, "it depends on 'u', whose value is not known");
  EXPECT_EQ(kindsOf(Result), Kinds{});
  write("[i] -> [i] : 0 <= i < 3 and u <= 0");
  EXPECT_EQ(check().Verdict, Coverage::Unknown);
  write("[] -> [3] : u <= 0");
  EXPECT_EQ(check().Verdict, Coverage::Full);
}

TEST_F(Verdict, WitnessesComeFromCertainSizes) {
  declare({"n"});
  write("[i] -> [i] : 0 <= i < n and i < 100");
  Arr.CertainSizes = set(": n <= 100");
  EXPECT_EQ(check().Verdict, Coverage::Unknown);
  EXPECT_EQ(kindsOf(check()), Kinds{});
}

TEST_F(Verdict, AWriteOnEveryArmIsCertain) {
  declare({"4"});
  Statement Join{"if", {}, {}, {5}};
  Arr.Accesses =
      joinArms({{make(AccessKind::Write, "[i] -> [i] : 0 <= i < 4")},
                {make(AccessKind::Write, "[i] -> [3 - i] : 0 <= i < 4"),
                 make(AccessKind::Read, "[] -> [0]")}},
               Join, "data decides");
  EXPECT_EQ(check().Verdict, Coverage::Full);
  write("[] -> [0]", {6});
  EXPECT_EQ(kindsOf(check()), Kinds{}) << "an arm may read A[0] in between";

  Arr.Accesses =
      joinArms({{make(AccessKind::Write, "[i] -> [i] : 0 <= i < 4")}, {}}, Join,
               "data decides");
  EXPECT_EQ(check().Reason, "data decides");
}

TEST_F(Verdict, TheWorstEndOfAChainIsReported) {
  declare({"4"});
  write("[i] -> [i] : 0 <= i < 4");
  Array Complete = Arr;
  declare({"4"});
  Arr.IsAnotherEnd = true;
  std::vector<ArrayResult> Results = checkAll({Complete, Arr});
  ASSERT_EQ(Results.size(), 1U);
  EXPECT_EQ(Results[0].Verdict, Coverage::Partial);
}

TEST_F(Verdict, ANullRelationIsNoProof) {
  declare({"4"});
  write("[] -> [0]").Cells = isl::map();
  EXPECT_EQ(check().Verdict, Coverage::Unknown);
}

// Whichever operation is the first to fail, no answer may change.
TEST_F(Verdict, ASpentBudgetOnlyLosesAnswers) {
  declare({"n"}, "n >= 1");
  write("[i] -> [2i] : 0 <= 2i <= n");
  read("[i] -> [i] : 0 <= i < n");
  write("[i] -> [3i] : 0 <= 3i < n");
  ArrayResult Complete = check();
  ASSERT_EQ(Complete.Verdict, Coverage::Conditional);
  unsigned Undecided = 0;
  for (Options.Budget = 1; Options.Budget < 20000;
       Options.Budget += 1 + Options.Budget / 40) {
    ArrayResult Result = check();
    Undecided += Result.Verdict == Coverage::Unknown;
    if (Result.Verdict == Coverage::Unknown)
      EXPECT_NE(Result.Reason.find("budget"), std::string::npos);
    else
      EXPECT_EQ(Result.FullWhen, Complete.FullWhen);
    for (const Finding &Each : Result.Findings)
      EXPECT_TRUE(llvm::any_of(Complete.Findings, [&](const Finding &Known) {
        return Known.Message == Each.Message;
      })) << Each.Message;
    EXPECT_TRUE(Result.Findings.size() == Complete.Findings.size() ||
                !Result.Skipped.empty() || Result.Verdict == Coverage::Unknown);
  }
  EXPECT_GT(Undecided, 0U);
}
