//===- FillPlanTest.cpp - What becomes of a fill --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Transform/FillPlan.h"
#include "ModelBuilder.h"
#include "llvm/Support/MathExtras.h"

using namespace polycover;
using namespace polycover::test;

static int64_t evaluate(const Expression &Root, int64_t N) {
  auto At = [&](size_t Index) { return evaluate(Root.Operands.at(Index), N); };
  switch (Root.Op) {
  case Expression::Constant:
    return Root.Value;
  case Expression::Parameter:
    EXPECT_EQ(Root.Name, "n");
    return N;
  case Expression::Add:
    return At(0) + At(1);
  case Expression::Subtract:
    return At(0) - At(1);
  case Expression::Multiply:
    return At(0) * At(1);
  case Expression::FloorDivide:
    return llvm::divideFloorSigned(At(0), At(1));
  case Expression::Remainder:
    return llvm::mod(At(0), At(1));
  case Expression::Min:
    return std::min(At(0), At(1));
  case Expression::Max:
    return std::max(At(0), At(1));
  case Expression::Equal:
    return At(0) == At(1);
  case Expression::LessOrEqual:
    return At(0) <= At(1);
  case Expression::And:
    return At(0) && At(1);
  case Expression::Or:
    return At(0) || At(1);
  case Expression::Select:
    return At(0) ? At(1) : At(2);
  }
  return 0;
}

namespace {
class Fill : public ArrayTest {
protected:
  FillPlan plan(std::vector<std::string> Available = {"n"}) {
    return planFill(Arr, 0, {std::move(Available), /*ElementBytes=*/4});
  }

  /// The elements that \p Plan fills when n is \p N, in isl's notation.
  static std::string filled(const FillPlan &Plan, int64_t N) {
    std::string Text;
    for (const FillBox &Box : Plan.Boxes) {
      if (Box.When && !evaluate(*Box.When, N))
        continue;
      Text += "[";
      for (size_t Dim = 0; Dim < Box.Begin.size(); ++Dim)
        Text += (Dim ? ", " : "") +
                std::to_string(evaluate(Box.Begin[Dim], N)) + ":" +
                std::to_string(evaluate(Box.End[Dim], N) - 1);
      Text += "]; ";
    }
    return Text.empty() ? "{ [i] : false }" : "{ " + Text + "}";
  }
};
} // namespace

TEST_F(Fill, IsRemovedOnlyIfCertainlyOverwritten) {
  declare({"n"});
  write("[] -> [i] : 0 <= i < n");
  write("[i] -> [i] : 0 <= i < n");
  EXPECT_EQ(plan().Action, FillPlan::Remove);
  Arr.Accesses[1].Sure = Certainty::UnlessAbandoned;
  EXPECT_EQ(plan().Action, FillPlan::Keep);
}

TEST_F(Fill, ShrinksToTheRemainder) {
  declare({"n"}, "n >= 0");
  write("[] -> [i] : 0 <= i < n");
  write("[i] -> [i] : 0 <= i < 8*floor(n/8)");
  FillPlan Plan = plan();
  ASSERT_EQ(Plan.Action, FillPlan::Shrink);
  EXPECT_TRUE(sameSet(filled(Plan, 21), "{ [16:20] }"));
  EXPECT_TRUE(sameSet(filled(Plan, 24), "{ [i] : false }"));
  EXPECT_EQ(plan(/*Available=*/{}).Action, FillPlan::Keep);
}

TEST_F(Fill, ShrinksToABorder) {
  declare({"n + 2", "n + 2"}, "n >= 1");
  write("[] -> [i, j] : 0 <= i, j < n + 2");
  write("[i, j] -> [i, j] : 0 < i, j <= n");
  FillPlan Plan = plan();
  ASSERT_EQ(Plan.Action, FillPlan::Shrink);
  EXPECT_TRUE(sameSet(filled(Plan, 5),
                      "{ [i, j] : 0 <= i, j <= 6 and not (0 < i, j < 6) }"));
}

TEST_F(Fill, IsGuardedWhenDeadAtSomeSizes) {
  declare({"n"}, "n >= 0");
  write("[] -> [i] : 0 <= i < n");
  write("[i] -> [i] : 0 <= i < n and n mod 8 = 0");
  FillPlan Plan = plan();
  ASSERT_EQ(Plan.Action, FillPlan::Guard);
  for (int64_t N = 1; N < 20; ++N)
    EXPECT_EQ(evaluate(*Plan.Condition, N), N % 8 != 0);
}

TEST_F(Fill, StaysWhenMostOfItIsNeeded) {
  declare({"1000"});
  write("[] -> [i] : 0 <= i < 1000");
  write("[i] -> [2i] : 0 <= i < 500");
  EXPECT_EQ(plan().Action, FillPlan::Keep);
}

TEST_F(Fill, IsNotMovedPastOtherAccesses) {
  declare({"1000"});
  write("[i] -> [i] : 0 <= i < 1000", {0, 0});
  write("[i] -> [i] : 0 <= i < 990", {0, 1});
  EXPECT_EQ(plan().Action, FillPlan::Keep);
}
