//===- PictureTest.cpp - Maps of who writes where -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Analysis/Check.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;
using namespace polycover;
using State = Picture::State;

namespace {

class PictureTest : public testing::Test {
protected:
  void shape(ArrayRef<std::string> Sizes) {
    Arr = {"A"};
    Arr.IsFresh = true;
    Arr.ValidSizes = allSizes(Ctx);
    for (const std::string &Size : Sizes)
      Arr.Shape.emplace_back(Ctx, "[n] -> { [(" + Size + ")] }");
    Arr.HandedOn = isl::set::universe(isl::space(Ctx, 0, Sizes.size()));
  }

  void write(const std::string &Cells, Certainty Sure = Certainty::Must) {
    int64_t Number = Arr.Accesses.size();
    auto Stmt = std::make_shared<Statement>();
    Stmt->Name = "S" + std::to_string(Number);
    Stmt->Position = {Number};
    Arr.Accesses.push_back(
        {AccessKind::Write, Sure, Stmt, isl::map(Ctx, "[n, t] -> " + Cells)});
  }

  Picture draw(PictureDetail Detail = PictureDetail::All, size_t Which = 0) {
    CheckOptions Options;
    Options.Pictures = Detail;
    return cantFail(checkUnit({"", "", {Arr}}, {}, Options))
        .Arrays.front()
        .Maps.at(Which);
  }

  /// The rows of the detail, with a slash between them.
  std::string rows(size_t Which = 0) {
    Picture Map = draw(PictureDetail::All, Which);
    std::string Text;
    for (auto [Number, Cell] : enumerate(Map.Detail.Cells)) {
      if (Number != 0 && Number % Map.Detail.Columns.size() == 0)
        Text += '/';
      Text += Cell.Is == State::Written ? char('a' + Cell.Writer)
                                        : " .X?-2!"[int(Cell.Is)];
    }
    return Text;
  }

  IslContext Ctx;
  Array Arr;
};

TEST_F(PictureTest, ShowsEachState) {
  shape({"8"});
  write("{ [i] -> [i] : 0 <= i < 3 }");
  write("{ [i] -> [i] : 2 <= i < 4 }");
  write("{ [] -> [4] }", Certainty::May);
  write("{ [i] -> [i] : 7 <= i < 10 }");
  EXPECT_EQ(rows(), "aa2b?XXd!!");
}

TEST_F(PictureTest, ShowsAStatementThatOverlapsItself) {
  shape({"7"});
  write("{ [i, k] -> [2i + k] : 0 <= i < 3 and 0 <= k < 3 }");
  EXPECT_EQ(rows(), "aa2a2aa");
}

TEST_F(PictureTest, MarksAnAccessThatLeavesOnlyItsView) {
  shape({"6"});
  write("{ [i] -> [i] : 0 <= i < 4 }");
  Arr.Accesses.back().Views.push_back({"view", 0,
                                       isl::pw_aff(Ctx, "{ [i] -> [(i)] }"),
                                       isl::pw_aff(Ctx, "{ [i] -> [(3)] }")});
  write("{ [i] -> [i] : 3 <= i < 6 }");
  EXPECT_EQ(rows(), "aaa!bb");
}

TEST_F(PictureTest, IsDrawnAtTheSizesOfTheWitness) {
  shape({"2", "n"});
  write("{ [i, j] -> [i, j] : 0 <= i < 2 and 0 <= j < n and j < 4 }");
  EXPECT_EQ(rows(), "aaaaX/aaaaX");
}

TEST_F(PictureTest, ATinyWitnessIsFollowedByALargerOne) {
  shape({"n"});
  write("{ [i] -> [i] : 0 <= i < 4 * floor(n / 4) }");
  EXPECT_EQ(rows(0), "X");
  EXPECT_EQ(rows(1), "aaaaaaaaaaaaX");
}

TEST_F(PictureTest, AFullArrayIsNotDrawnTiny) {
  shape({"n"});
  write("{ [i] -> [i] : 0 <= i < n and i mod 2 = 0 }");
  write("{ [i] -> [i] : 0 <= i < n and i mod 2 = 1 }");
  EXPECT_EQ(rows(), "abababababab");
}

TEST_F(PictureTest, AnOpaqueValueMakesAWriteUncertain) {
  shape({"6"});
  Arr.OpaqueParameters = {"t"};
  write("{ [i] -> [i] : 0 <= i < 2 or (2 <= i < 4 and i < t) }");
  EXPECT_EQ(rows(), "aa??XX");
}

TEST_F(PictureTest, AnElementNeedsAllBytesButPadding) {
  shape({"3"});
  Arr.Bytes = ByteLayout{4, isl::set(Ctx, "{ [3] }")};
  write("{ [] -> [i, b] : 0 <= i < 3 and 0 <= b < 2 }");
  write("{ [] -> [i, 2] : i = 0 or i = 2 }");
  EXPECT_EQ(rows(), "aXa");
}

TEST_F(PictureTest, TakesThePlaneInWhichMostChanges) {
  shape({"1", "3", "64", "4"});
  write("{ [] -> [0, c, y, x] : 0 <= c < 2 and 0 <= y < 64 and 0 <= x < 4 }");
  write("{ [] -> [0, 2, y, x] : 0 <= y < 64 and 0 <= x < 3 }");
  EXPECT_EQ(join(draw().Slice, ","), "0,,0,");
  EXPECT_EQ(rows(), "aaaa/aaaa/bbbX");
}

TEST_F(PictureTest, OneMissedElementInAMillionBillionShows) {
  shape({"1000000000", "1000000"});
  write("{ [] -> [i, j] : 0 <= i < 1000000000 and 0 <= j < 1000000 and "
        "(i != 123456789 or j != 654321) }");
  Picture Map = draw();
  ASSERT_TRUE(Map.Overview);
  for (const Picture::Panel &Panel :
       {Map.Detail, *Map.Overview, draw(PictureDetail::WithFindings).Detail}) {
    EXPECT_LT(Panel.Cells.size(), 2000U);
    EXPECT_EQ(count(Panel.Cells, Picture::Cell{State::Missed}), 1);
    ASSERT_EQ(Panel.Marks.size(), 1U);
    auto [Row, Column] = Panel.Marks.front();
    EXPECT_EQ(Panel.at(Row, Column).Is, State::Missed);
    EXPECT_EQ(Panel.Rows[Row].Value, "123456789");
    EXPECT_EQ(Panel.Columns[Column].Value, "654321");
  }
}

TEST_F(PictureTest, ASampleKeepsThePatternOfAStride) {
  shape({"3201"});
  write("{ [i] -> [4i] : 0 <= i <= 800 }");
  Picture Map = draw();
  ASSERT_TRUE(Map.Overview);
  // Column 1 is the witness.
  for (unsigned Column = 4; Column < 40; ++Column)
    EXPECT_EQ(Map.Overview->at(0, Column).Is,
              Column % 4 == 1 ? State::Written : State::Missed);
}

TEST_F(PictureTest, EachCellAgreesWithIsl) {
  std::mt19937 Random(1);
  auto Pick = [&](int Low, int High) {
    return Low + int(Random() % (High - Low + 1));
  };
  for (int Round = 0; Round < 12; ++Round) {
    shape({"40", "70"});
    for (int Count = Pick(1, 3); Count > 0; --Count)
      write(
          formatv("{{ [i, j] -> [{0}i + {1}j, j] : 0 <= i < {2} and {3} <= j < "
                  "{4} + i and (i + {5}j) mod {6} < 2 }",
                  Pick(1, 3), Pick(-1, 1), Pick(5, 30), Pick(-2, 9),
                  Pick(10, 70), Pick(0, 3), Pick(2, 5)));
    Picture Map = draw(PictureDetail::WithFindings);
    const Picture::Panel &Panel = Map.Detail;
    for (auto [Number, Cell] : enumerate(Panel.Cells)) {
      int Row = std::stoi(Panel.Rows[Number / Panel.Columns.size()].Value);
      int Column =
          std::stoi(Panel.Columns[Number % Panel.Columns.size()].Value);
      bool IsWritten = any_of(Arr.Accesses, [&](const Access &Acc) {
        return isInhabited(Acc.Cells.get()
                               .fix_si(isl::dim::out, 0, Row)
                               .fix_si(isl::dim::out, 1, Column));
      });
      bool IsInside = 0 <= Row && Row < 40 && 0 <= Column && Column < 70;
      State Expected = IsInside
                           ? (IsWritten ? State::Written : State::Missed)
                           : (IsWritten ? State::OutOfBounds : State::Absent);
      ASSERT_EQ(Cell.Is == State::WrittenTwice ? State::Written : Cell.Is,
                Expected)
          << "round " << Round << " at " << Row << ", " << Column;
    }
  }
}

} // namespace
