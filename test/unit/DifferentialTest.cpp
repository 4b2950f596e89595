//===- DifferentialTest.cpp - The checker against an oracle ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checking.h"
#include "Oracle.h"
#include "Seeds.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include <numeric>

using namespace llvm;
using namespace polycover;
using namespace polycover::test;

static isl::set atSize(isl::set Set, const Point &Size) {
  for (auto [Name, Value] : zip(ArrayRef<const char *>{"N", "M"}.vec(), Size))
    if (int Dim = isl_set_find_dim_by_name(Set.get(), isl_dim_param, Name);
        Dim >= 0)
      Set = Set.fix_si(isl::dim::param, Dim, Value);
  return Set.project_out_all_params();
}

static std::set<Point> pointsOf(const isl::set &Set) {
  std::set<Point> Points;
  EXPECT_TRUE(
      Set.foreach_point([&](const isl::point &Each) {
           Point Coordinates;
           for (unsigned Dim : seq(numDims(Set)))
             Coordinates.push_back(
                 Each.get_coordinate_val(isl::dim::set, Dim).get_num_si());
           Points.insert(Coordinates);
           return isl::stat::ok();
         })
          .is_ok());
  return Points;
}

static std::pair<Point, Point> decode(const Witness &Example) {
  std::pair<Point, Point> SizeAndElement;
  for (const Witness::Parameter &Size : Example.Parameters)
    SizeAndElement.first.push_back(std::stol(Size.Value));
  for (const std::string &Subscript : Example.Element)
    SizeAndElement.second.push_back(std::stol(Subscript));
  return SizeAndElement;
}

static void compareSets(const ArrayResult &Result, const Truth &Known) {
  IslContext Ctx;
  isl::set Extent(Ctx, Result.Extent), Written(Ctx, Result.Written),
      Missed(Ctx, Result.Missed);
  for (const auto &[Size, There] : Known.Sizes) {
    EXPECT_EQ(pointsOf(atSize(Extent, Size)), There.Extent);
    EXPECT_EQ(pointsOf(atSize(Written, Size)), There.Written);
    EXPECT_EQ(pointsOf(atSize(Missed, Size)), There.Missed);
    if (Result.Verdict == Coverage::Conditional && !There.Extent.empty()) {
      EXPECT_EQ(isInhabited(atSize(isl::set(Ctx, Result.FullWhen), Size)),
                There.IsCovered);
    }
  }
}

/// Each witness must show its fault, and the first at the smallest sizes.
static void compareFaults(const ArrayResult &Result, const Truth &Known,
                          FindingKind Kind) {
  SCOPED_TRACE(nameOf(Kind).str());
  auto Sum = [](const Point &Size) {
    return std::accumulate(Size.begin(), Size.end(), 0L);
  };
  bool Occurs = false;
  std::optional<std::pair<long, Point>> Smallest;
  for (const auto &[Size, There] : Known.Sizes) {
    if (!There.Faults.count(Kind))
      continue;
    Occurs = true;
    if (all_of(Size, [](long Value) { return Value >= 0; }))
      Smallest = std::min(Smallest.value_or(std::pair(Sum(Size), Size)),
                          std::pair(Sum(Size), Size));
  }
  std::vector<Point> Shown;
  for (const Finding &Each : Result.Findings) {
    if (Each.Kind != Kind)
      continue;
    auto [Size, Element] = decode(Each.Example);
    ASSERT_TRUE(Known.Sizes.count(Size));
    Truth::AtSize There = Known.Sizes.at(Size);
    EXPECT_TRUE(There.Faults[Kind].count(Element)) << Each.Message;
    Shown.push_back(Size);
  }
  ASSERT_EQ(!Shown.empty(), Occurs);
  bool WasCutShort = any_of(Result.Skipped, [&](StringRef Note) {
    return Note.contains(nameOf(Kind));
  });
  if (Smallest && !WasCutShort) {
    EXPECT_EQ(Shown.front(), Smallest->second);
  }
}

static void compareDeadWrites(const ArrayResult &Result, const Truth &Known) {
  std::set<size_t> Dead;
  for (const Finding &Each : Result.Findings)
    if (Each.Kind == FindingKind::DeadWrite)
      Dead.insert(std::stoul(Each.Statements.front().substr(1)));
  if (any_of(Result.Skipped,
             [](StringRef Note) { return Note.contains("'dead-write'"); }))
    EXPECT_TRUE(includes(Known.DeadStatements, Dead));
  else
    EXPECT_EQ(Dead, Known.DeadStatements);
}

static bool spentBudget(const ArrayResult &Result) {
  auto Says = [](StringRef Text) { return Text.contains("budget"); };
  return Says(Result.Reason) || any_of(Result.Skipped, Says);
}

TEST(Differential, AgreesWithVisitingEveryPoint) {
  std::map<std::string, size_t> Tally;
  for (uint64_t Seed : seeds(400)) {
    RandomProgram Program = randomProgram(Seed);
    Truth Known = runEverySize(Program);
    if (Known.Sizes.empty())
      continue;
    std::string Text = Program.toJSCoP();
    SCOPED_TRACE("seed " + std::to_string(Seed));
    Expected<UnitResult> Unit = checkJSCoP(Text);
    ASSERT_TRUE(bool(Unit)) << toString(Unit.takeError());
    const ArrayResult &Result = Unit->Arrays.front();
    ++Tally["programs"];
    if (spentBudget(Result)) {
      ++Tally["budget spent"];
      std::cout << "seed " << Seed << " spent the budget\n";
      if (Result.Verdict != Coverage::Unknown) {
        EXPECT_EQ(Result.Verdict, Known.Verdict);
      }
      continue;
    }

    // The oracle says unknown only where may-writes or an open extent force it.
    EXPECT_EQ(Result.Verdict, Known.Verdict) << Result.Reason;
    ++Tally[nameOf(Result.Verdict).str()];
    if (Result.Verdict != Coverage::ReadOnly)
      compareSets(Result, Known);
    if (Result.Verdict == Coverage::Partial && !Result.MissedCount.empty()) {
      EXPECT_EQ(std::stoul(Result.MissedCount), Known.MissedCount);
    }
    Tally["count not given"] += Known.MissedCount && Result.MissedCount.empty();
    for (FindingKind Kind :
         {FindingKind::Gap, FindingKind::OutOfBounds,
          FindingKind::UninitializedRead, FindingKind::Overlap})
      compareFaults(Result, Known, Kind);
    compareDeadWrites(Result, Known);
    for (FindingKind Kind : kindsOf(Result))
      ++Tally[nameOf(Kind).str()];
    ASSERT_FALSE(HasFailure()) << Text;
  }

  for (const auto &[What, Count] : Tally)
    std::cout << What << ": " << Count << "\n";
  // Giving up must not pass, and neither must a generator without variety.
  EXPECT_LE(100 * (Tally["budget spent"] + Tally["count not given"]),
            Tally["programs"]);
  for (const char *What :
       {"full", "partial", "conditional", "unknown", "gap", "out-of-bounds",
        "uninitialized-read", "overlap", "dead-write"})
    EXPECT_GE(100 * Tally[What], 2 * Tally["programs"]) << What;
}

/// Splits each statement's first loop into the counter's residues.
static RandomProgram unrolled(RandomProgram Program, long Factor) {
  for (const RandomStatement &Stmt : std::exchange(Program.Statements, {}))
    for (long Lane = 0; Lane < (Stmt.Begin.empty() ? 1 : Factor); ++Lane) {
      RandomStatement &Part = Program.Statements.emplace_back(Stmt);
      if (!Stmt.Begin.empty())
        Part.Guards.push_back((Expr(I) - Lane).mod(Factor) * -1);
    }
  return Program;
}

/// Splits each statement's first loop into tiles.
static RandomProgram tiled(RandomProgram Program, long Border) {
  for (const RandomStatement &Stmt : std::exchange(Program.Statements, {})) {
    Program.Statements.push_back(Stmt);
    if (Stmt.Begin.empty())
      continue;
    Program.Statements.back().Guards.push_back(Expr(I) - Border);
    Program.Statements.emplace_back(Stmt).Guards.push_back(Expr(Border - 1) -
                                                           Expr(I));
  }
  return Program;
}

TEST(Laws, RenamingReorderingAndTilingKeepTheVerdict) {
  CheckOptions Options = onlyCoverage({});
  for (uint64_t Seed : seeds(100)) {
    RandomProgram Program = randomProgram(Seed), Reversed = Program;
    std::reverse(Reversed.Statements.begin(), Reversed.Statements.end());
    ArrayResult Wanted =
        cantFail(checkJSCoP(Program.toJSCoP(), Options)).Arrays.front();
    for (const std::string &Text :
         {Program.toJSCoP("Other"), Reversed.toJSCoP(),
          unrolled(Program, 2).toJSCoP(), tiled(Program, 3).toJSCoP()}) {
      ArrayResult Result = cantFail(checkJSCoP(Text, Options)).Arrays.front();
      if (spentBudget(Result) || spentBudget(Wanted))
        continue;
      ASSERT_EQ(Result.Verdict, Wanted.Verdict) << Text;
      ASSERT_EQ(Result.Example.has_value(), Wanted.Example.has_value()) << Text;
      if (Wanted.Example) {
        ASSERT_EQ(decode(*Result.Example).first, decode(*Wanted.Example).first)
            << Text;
      }
    }
  }
}
