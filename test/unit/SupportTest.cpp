//===- SupportTest.cpp - The fast methods against plain isl ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checking.h"
#include "RandomProgram.h"
#include "Seeds.h"
#include "polycover/Support/Count.h"
#include "polycover/Support/IslParse.h"
#include "polycover/Support/Partition.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <set>

using namespace llvm;
using namespace polycover;
using namespace polycover::test;

TEST(Isl, CoalescingAddsNoPoints) {
  IslContext Ctx;
  const char *Text = "{ [i] : 0 <= i <= 1; [i] : 0 <= i <= 4 and i mod 2 = 0 }";
  isl::set Set(Ctx, Text);
  EXPECT_TRUE(sameSet(toString(coalesced(Set)), Text));
  EXPECT_TRUE(sameSet(toString(Set), Text));
  EXPECT_EQ(
      piecesOf(coalesced(isl::set(Ctx, "[n] -> { : n = 1 or 2 <= n <= 5 }")))
          .size(),
      1U);
}

TEST(Isl, ExtremesIgnoreEmptyPieces) {
  IslContext Ctx;
  isl::set Empty(Ctx, "{ [i, j] : 3 <= i and 1 <= 7i - 5j <= 2 }");
  Empty =
      fixDimension(Empty.upper_bound_val(isl::dim::set, 0, isl::val(Ctx, 9)),
                   isl::dim::set, 1, isl::val(Ctx, 6));
  for (int Value : {-4, 4}) {
    isl::set Both =
        Empty.unite(isl::set(Ctx, "{ [" + std::to_string(Value) + ", 0] }"));
    EXPECT_EQ(toString(leastOf(Both, 0)), std::to_string(Value));
    EXPECT_EQ(toString(greatestOf(Both, 0)), std::to_string(Value));
  }
}

TEST(Isl, ExtremesOfAFunctionWithFractions) {
  IslContext Ctx;
  isl::pw_aff Half(Ctx, "{ [i] -> [(i/2)] : i mod 2 = 0 and 2 <= i <= 9 }");
  EXPECT_EQ(toString(leastOf(Half)), "1");
  EXPECT_EQ(toString(greatestOf(Half)), "4");
}

TEST(Isl, SpellsNamesThatItCanReadBack) {
  IslContext Ctx;
  for (auto [Name, Spelled] : {std::pair("0", "v0"), std::pair("r#1", "r_1"),
                               std::pair("Min", "Min_"), std::pair("n", "n")}) {
    EXPECT_EQ(spellForIsl(Name), Spelled);
    EXPECT_EQ(parameterNames(cantFail(parseSize(Ctx, Spelled)).domain()),
              std::vector<std::string>{Spelled});
  }
}

TEST(Isl, RoundsTheQuotientsOfASizeDown) {
  IslContext Ctx;
  for (auto [Text, Meant] : {std::pair("n/2 + 1", "floor(n/2) + 1"),
                             std::pair("n - n / 2", "ceil(n/2)"),
                             std::pair("3*n/2", "n + floor(n/2)"),
                             std::pair("(n + 2)/3*4", "4*floor((n + 2)/3)"),
                             std::pair("n/2/2", "floor(n/4)"),
                             std::pair("ceil(n/2 + 1)", "floor((n + 3)/2)"),
                             std::pair("min(n/2, 8)", "min(floor(n/2), 8)")}) {
    isl::pw_aff Wanted(Ctx, std::string("[n] -> { [(") + Meant + ")] }");
    EXPECT_EQ(
        isl_pw_aff_is_equal(cantFail(parseSize(Ctx, Text)).get(), Wanted.get()),
        isl_bool_true)
        << Text;
  }
}

TEST(Isl, RefusesTextPastItsLimits) {
  IslContext Ctx;
  auto Repeat = [](const std::string &Part, int Times) {
    std::string Text;
    while (Times--)
      Text += Part;
    return Text;
  };
  for (const auto &[Text, Cause] :
       std::vector<std::pair<std::string, std::string>>{
           {"{ [" + Repeat("(", 100000), "nested deeper"},
           {"{ [i] : " + Repeat("not ", 100000) + "i > 0 }", "nested deeper"},
           {"{ [" + Repeat("0, ", 70) + "0] }", "more dimensions"},
           {"{ [" + Repeat("0, ", 70000) + "0] }", "a list is longer"},
           {"{ [" + Repeat("9", 5000) + "] }", "a number is longer"},
           {Repeat(" ", 2000000), "longer than the limit"},
           {"{ rat: [i] : 0 <= i <= 1 }", "rational"},
           {"{ [" + Repeat("1*", 200000) + "8] }", "nested deeper"},
           {"{ [2^999999999] }", "an exponent"},
           {"{ [i] } junk", "not an affine set"},
           {"[n] -> { [i] : i * n > 0 }", "not an affine set"}}) {
    Expected<isl::set> Set = parseSet(Ctx, Text);
    ASSERT_FALSE(bool(Set)) << Cause;
    std::string Message = toString(Set.takeError());
    EXPECT_NE(Message.find(Cause), std::string::npos) << Message;
  }
}

static std::vector<const Footprint *> pointersTo(ArrayRef<Footprint> Sets) {
  auto Pointers = make_pointer_range(Sets);
  return {Pointers.begin(), Pointers.end()};
}

/// The array of a random program, with sizes that have no upper bound.
static Array unboundedArray(isl::ctx Ctx, uint64_t Seed) {
  RandomProgram Program = randomProgram(Seed);
  Program.IsOpen = false;
  Array Arr = cantFail(importJSCoP(Ctx, {Program.toJSCoP(), "random"}, {}))
                  .Arrays.front();
  Arr.ValidSizes = isl::set(Ctx, "[N, M] -> { : N >= 0 and M >= 0 }");
  return Arr;
}

TEST(Partition, MatchesSubtractingAUnion) {
  unsigned Compared = 0, All = 0;
  for (uint64_t Seed : seeds(100)) {
    IslContext Ctx;
    Array Arr = unboundedArray(Ctx, Seed);
    Budget Limit(Ctx, DefaultBudget / 4);
    Geometry Space(Ctx, Arr.Shape.size());
    isl::set Extent = isl::set::universe(Space.space())
                          .intersect_params(Arr.ValidSizes)
                          .lower_bound_si(isl::dim::set, 0, 0);
    isl::union_set Plain = Extent;
    std::vector<Footprint> Touched;
    for (const Access &Acc : Arr.Accesses) {
      Touched.push_back(Space.rangeOf(Acc.Cells));
      Plain = Plain.subtract(isl::union_map(Acc.Cells.get()).range());
    }
    std::vector<const Footprint *> Covers = pointersTo(Touched);
    Footprint Whole = Space.footprintOf(Extent);
    bool Agrees =
        Plain.is_equal(unionOf(Space.space(), uncovered(Space, &Whole, Covers)))
            .is_true() &&
        isCovered(Space, &Whole, Covers) == isEmpty(Plain);

    Neighbours Meetings(Space, Whole, Covers);
    SmallVector<unsigned> Near = Meetings.of(0);
    isl::set First = Arr.Accesses[0].Cells.get().range().intersect(Extent);
    for (unsigned Other = 1; Other < Covers.size(); ++Other)
      Agrees &=
          is_contained(Near, Other) ||
          isEmpty(First.intersect(Arr.Accesses[Other].Cells.get().range()));
    ++All;
    Compared += !Limit.failed();
    EXPECT_TRUE(Limit.failed() || Agrees) << "seed " << Seed;
  }
  EXPECT_GE(10 * Compared, 9 * All);
}

/// Compares the points of [0, Size) that no statement of a JSCoP file writes
/// with \p Written. Each statement is a domain and a subscript in i, j and k.
static void
expectMissed(long Size,
             const std::vector<std::pair<std::string, std::string>> &Statements,
             const std::set<long> &Written) {
  json::Array List;
  for (const auto &[Domain, Subscript] : Statements)
    List.push_back(json::Object{
        {"name", "S"},
        {"domain", "{ S[i, j, k] : " + Domain + " }"},
        {"accesses",
         json::Array{json::Object{
             {"kind", "write"},
             {"relation", "{ S[i, j, k] -> A[" + Subscript + "] }"}}}}});
  json::Object Array{{"name", "A"}, {"sizes", json::Array{Size}}};
  std::string Text = formatv(
      "{0}", json::Value(json::Object{{"context", "{ : }"},
                                      {"arrays", json::Array{std::move(Array)}},
                                      {"statements", std::move(List)}}));
  CheckOptions Options = onlyCoverage(withSets());
  ArrayResult Result = cantFail(checkJSCoP(Text, Options)).Arrays.front();
  IslContext Ctx;
  isl::set Missed(Ctx, Result.Missed);
  long Count = 0;
  for (long X = 0; X < Size; ++X) {
    Count += !Written.count(X);
    ASSERT_EQ(isEmpty(Missed.fix_si(isl::dim::set, 0, X)),
              Written.count(X) == 1)
        << X << " in " << Text;
  }
  EXPECT_EQ(Result.MissedCount, std::to_string(Count)) << Text;
}

TEST(Partition, MatchesTheTilesOfAFlatVolume) {
  for (uint64_t Seed : seeds(30)) {
    Dice Roll(Seed);
    long Rows = Roll.between(2, 5), Columns = Roll.between(2, 5),
         Slack = Roll.oneIn(4);
    bool IsShifted = Roll.oneIn(2);
    std::vector<std::pair<std::string, std::string>> Tiles;
    std::set<long> Written;
    for (long Left = Roll.between(1, 14); Left > 0; --Left) {
      long I = Roll.between(0, 2), J = Roll.between(0, Rows - 1),
           K = Roll.between(0, Columns - 1);
      long Deep = Roll.between(1, 2), High = Roll.between(1, Rows - J + Slack),
           Wide = Roll.between(1, Columns - K + Slack);
      long Start = (I * Rows + J) * Columns + K;
      for (long Step = 0; Step < Deep * High * Wide; ++Step)
        Written.insert(
            Start + (Step / Wide / High * Rows + Step / Wide % High) * Columns +
            Step % Wide);
      if (IsShifted)
        I = J = K = 0;
      Tiles.emplace_back(
          formatv("{0} <= i < {1} and {2} <= j < {3} and {4} <= k < {5}", I,
                  I + Deep, J, J + High, K, K + Wide),
          formatv("{0}i + {1}j + k + {2}", Rows * Columns, Columns,
                  IsShifted ? Start : 0));
    }
    expectMissed(3 * Rows * Columns, Tiles, Written);
  }
}

TEST(Partition, MatchesResiduesOfMixedStrides) {
  for (uint64_t Seed : seeds(30)) {
    Dice Roll(Seed);
    std::vector<std::pair<long, long>> Classes{{1, 0}};
    for (long Left = Roll.between(1, 12); Left > 0; --Left) {
      std::swap(Classes[Roll.between(0, Classes.size() - 1)], Classes.back());
      auto [Stride, Residue] = Classes.back();
      Classes.pop_back();
      for (long Parts = Roll.between(2, 3), Part = 0; Part < Parts; ++Part)
        Classes.emplace_back(Stride * Parts, Residue + Stride * Part);
    }
    constexpr long Size = 120;
    std::vector<std::pair<std::string, std::string>> Lanes;
    std::set<long> Written;
    for (auto [Stride, Residue] : Classes) {
      long Start = Residue + Roll.oneIn(10),
           End = Roll.oneIn(10) ? Roll.between(0, Size) : Size;
      for (long X = Start; X < End; X += Stride)
        Written.insert(X);
      Lanes.emplace_back(formatv("i >= 0 and {0}i + {1} < {2} and j = k = 0",
                                 Stride, Start, End),
                         formatv("{0}i + {1}", Stride, Start));
    }
    expectMissed(Size, Lanes, Written);
  }
}

TEST(Partition, SeparatesPiecesThatShareNoForm) {
  // Wedges around the origin, each with its own slopes.
  for (int Omitted : {-1, 37}) {
    IslContext Ctx;
    Geometry Space(Ctx, 2);
    std::vector<Footprint> Wedges;
    for (int Slope = 0; Slope < 100; ++Slope)
      if (Slope != Omitted)
        Wedges.push_back(Space.footprintOf(
            isl::set(Ctx, "{ [i, j] : " + std::to_string(Slope) + "i <= 7j < " +
                              std::to_string(Slope + 1) + "i }")));
    std::vector<const Footprint *> Covers = pointersTo(Wedges);
    Footprint Whole =
        Space.footprintOf(isl::set(Ctx, "{ [i, j] : 0 <= 7j < 100i }"));
    EXPECT_TRUE(sameSet(
        toString(unionOf(Space.space(), uncovered(Space, &Whole, Covers))),
        Omitted < 0 ? "{ [i, j] : false }" : "{ [i, j] : 37i <= 7j < 38i }"));
  }
}

TEST(Count, MatchesVisitingEachPoint) {
  for (uint64_t Seed : seeds(100)) {
    IslContext Ctx;
    Array Arr = unboundedArray(Ctx, Seed);
    isl::set Sizes(Ctx, "[N, M] -> { : N = 23 and M = 9 }");
    for (const isl::set &Set :
         {Arr.Accesses.back().Cells.get().range(),
          Arr.Accesses.back().Cells.get().wrap().flatten()}) {
      isl::set Fixed = Set.intersect_params(Sizes).project_out_all_params();
      EXPECT_EQ(toString(constantCount(Set, Sizes)),
                toString(isl::manage(isl_set_count_val(Fixed.get()))))
          << toString(Set);
    }
  }
}

TEST(Count, DoesNotVisitPoints) {
  IslContext Ctx;
  Budget Limit(Ctx, 100000);
  for (auto [Set, Count] :
       {std::pair("{ [i, j] : 0 <= j <= i < 1000000000000 }",
                  "500000000000500000000000"),
        std::pair("{ [i, j] : 0 <= i, j < 3000000 and (i + j) mod 3 = 0 }",
                  "3000000000000"),
        std::pair("{ [x] : 0 <= x < 1000000000000 and x mod 1000000 < 10 }",
                  "10000000"),
        std::pair("[n] -> { [i] : n <= i < n + 12 and i mod 3 = 0 }", "4"),
        std::pair("[n] -> { [i] : n <= i < n + 13 and i mod 3 = 0 }", ""),
        std::pair("[n] -> { [i] : 0 <= i <= 5 and (i < 5 or n != 123456) }",
                  ""),
        std::pair("{ [i] : i >= 0 }", "")})
    EXPECT_EQ(toString(constantCount(isl::set(Ctx, Set), allSizes(Ctx))), Count)
        << Set;
  EXPECT_FALSE(Limit.spent());
}
