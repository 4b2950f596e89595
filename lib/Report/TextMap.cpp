//===- TextMap.cpp - A picture for the terminal ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//          0     62
//        0 aaa ~ aXX <
//        1 aaa ~ aXX
//                 ^
//          X: missed   a: store at line 7
//
//===----------------------------------------------------------------------===//

#include "TextMap.h"
#include "Legend.h"
#include "polycover/Report/Wording.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace polycover;
using State = Picture::State;

static constexpr unsigned MinMargin = 7;
static constexpr unsigned ScreenWidth = 80;
static constexpr unsigned MaxWritersNamed = 9;
static constexpr StringLiteral Break = " ~ ";

static char symbolOf(const Picture::Cell &Cell) {
  switch (Cell.Is) {
  case State::Absent:
    return ' ';
  case State::Unwritten:
    return '.';
  case State::Missed:
    return 'X';
  case State::MaybeWritten:
    return '?';
  case State::Written:
    return letterOfWriter(Cell.Writer);
  case State::WrittenTwice:
    return '2';
  case State::OutOfBounds:
    return '!';
  }
  llvm_unreachable("not a state");
}

static void writeInColor(StringRef Text, raw_ostream &OS) {
  while (!Text.empty()) {
    char First = Text.front();
    StringRef Run = Text.take_while([&](char Next) { return Next == First; });
    bool IsFault = First == 'X' || First == '!' || First == '2';
    if (IsFault)
      OS.changeColor(First == '2' ? raw_ostream::MAGENTA : raw_ostream::RED,
                     /*Bold=*/true);
    OS << Run;
    if (IsFault)
      OS.resetColor();
    Text = Text.drop_front(Run.size());
  }
}

/// Where each column is in a line.
static std::vector<size_t> offsetsOfColumns(const Picture::Panel &Panel) {
  std::vector<size_t> Offsets;
  size_t Next = 0;
  for (const Picture::Index &Column : Panel.Columns) {
    Next += Column.FollowsBreak ? Break.size() : 0;
    Offsets.push_back(Next++);
  }
  return Offsets;
}

/// Each number starts above its column. The witness gets one first, then the
/// start of each run, then the last column, as far as there is room.
static std::string rulerOf(const Picture::Panel &Panel,
                           ArrayRef<size_t> Offsets) {
  std::vector<size_t> Wanted;
  if (!Panel.Marks.empty())
    Wanted.push_back(Panel.Marks.front().Column);
  for (auto [At, Column] : enumerate(Panel.Columns))
    if (At == 0 || Column.FollowsBreak)
      Wanted.push_back(At);
  Wanted.push_back(Panel.Columns.size() - 1);

  std::string Ruler;
  for (size_t Column : Wanted) {
    const std::string &Label = Panel.Columns[Column].Value;
    size_t Start = Offsets[Column], End = Start + Label.size();
    Ruler.resize(std::max(Ruler.size(), End + 1), ' ');
    if (StringRef(Ruler).slice(Start ? Start - 1 : 0, End + 1).trim().empty())
      Ruler.replace(Start, Label.size(), Label);
  }
  return StringRef(Ruler).rtrim().str();
}

static void writeLegend(const Picture &Map, unsigned Margin, raw_ostream &OS) {
  std::vector<std::string> Entries;
  Legend Shown(Map);
  for (State Is : reverse(Shown.States))
    Entries.push_back(symbolOf({Is}) + (": " + describeState(Is)).str());
  unsigned Unnamed = 0, Named = 0;
  for (auto [At, Writer] : enumerate(Map.Writers)) {
    Picture::Cell Cell = {State::Written, unsigned(At)};
    if (!is_contained(Map.Detail.Cells, Cell))
      continue;
    if (At < Picture::WritersWithLetters && Named++ < MaxWritersNamed)
      Entries.push_back(symbolOf(Cell) + (": " + describeWriter(Writer)));
    else
      ++Unnamed;
  }
  if (Unnamed != 0)
    Entries.push_back("other letters: " + counted(Unnamed, "more statement"));

  size_t Column = 0;
  for (StringRef Entry : Entries) {
    std::string Text = printable(Entry);
    if (Column != 0 && Column + 3 + Text.size() > ScreenWidth) {
      OS << '\n';
      Column = 0;
    }
    unsigned Gap = Column == 0 ? Margin + 1 : 3;
    OS.indent(Gap);
    writeInColor(StringRef(Text).take_front(), OS);
    OS << StringRef(Text).drop_front();
    Column += Gap + Text.size();
  }
  if (Column != 0)
    OS << '\n';
}

void polycover::writeTextMap(const Picture &Map, raw_ostream &OS) {
  const Picture::Panel &Panel = Map.Detail;
  unsigned Margin = MinMargin;
  for (const Picture::Index &Row : Panel.Rows)
    Margin = std::max<unsigned>(Margin, Row.Value.size());

  const Picture::Mark *Witness =
      Panel.Marks.empty() ? nullptr : &Panel.Marks.front();
  std::vector<size_t> Offsets = offsetsOfColumns(Panel);
  OS.indent(Margin + 1) << rulerOf(Panel, Offsets) << '\n';
  for (auto [RowAt, Row] : enumerate(Panel.Rows)) {
    if (Row.FollowsBreak)
      OS << right_justify(Break.trim(), Margin) << '\n';
    std::string Line = " ";
    for (auto [ColumnAt, Column] : enumerate(Panel.Columns)) {
      if (Column.FollowsBreak)
        Line += Break;
      Line += symbolOf(Panel.at(RowAt, ColumnAt));
    }
    if (Panel.Rows.size() > 1 && Witness && Witness->Row == RowAt)
      Line += " <";
    OS << right_justify(Row.Value, Margin);
    writeInColor(StringRef(Line).rtrim(), OS);
    OS << '\n';
  }
  if (Witness)
    OS.indent(Margin + 1 + Offsets[Witness->Column]) << "^\n";
  writeLegend(Map, Margin, OS);
}
