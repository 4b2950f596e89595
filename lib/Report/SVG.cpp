//===- SVG.cpp - A picture for the HTML page ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Nothing is told by hue alone. Writers are pale and carry their letters;
// faults are dark, and each has a pattern of its own.
//
//===----------------------------------------------------------------------===//

#include "SVG.h"
#include "Legend.h"
#include "Markup.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>
#include <set>

using namespace llvm;
using namespace polycover;
using State = Picture::State;

/// Most are from Paul Tol's light scheme, which is made for colour-blind
/// readers.
static constexpr StringLiteral WriterColors[] = {
    "#77aadd", "#eedd88", "#44bb99", "#99ddff",
    "#ccbbee", "#bbcc33", "#ffaabb"};

// In the units of the view box.
static constexpr unsigned CellSize = 12, BreakSize = 12, DigitWidth = 6;
static constexpr unsigned TopMargin = 20, Padding = 8;

void polycover::writeSVGDefinitions(raw_ostream &OS) {
  auto WritePattern = [&](State Is, StringRef Shapes) {
    OS << formatv("<pattern id='state{0}' width='{1}' height='{1}' "
                  "patternUnits='userSpaceOnUse'>{2}</pattern>\n",
                  int(Is), CellSize, Shapes);
  };
  OS << "<svg width='0' height='0' style='position:absolute' "
        "aria-hidden='true'><defs>\n";
  WritePattern(State::Unwritten, "<path d='M0 0h12v12H0z' fill='#e8e8e8'/>");
  WritePattern(State::Missed,
               "<path d='M0 0h12v12H0z' fill='#b2182b'/>"
               "<path d='M3.5 3.5l5 5m0-5l-5 5' stroke='#fff'/>");
  WritePattern(State::MaybeWritten,
               "<path d='M0 0h12v12H0z' fill='#fff' fill-opacity='.6'/>"
               "<circle cx='6' cy='6' r='1.3' fill='#444'/>");
  WritePattern(State::WrittenTwice,
               "<path d='M0 6l6-6M0 12L12 0M6 12l6-6' stroke='#222' "
               "stroke-width='1.4'/>");
  WritePattern(State::OutOfBounds,
               "<path d='M0 0h12v12H0z' fill='#111'/>"
               "<path d='M6 2.5v4.5m0 1.2v1.4' stroke='#fff' "
               "stroke-width='1.6'/>");
  OS << formatv("<pattern id='grid' width='{0}' height='{0}' "
                "patternUnits='userSpaceOnUse'><path d='M0 0h{0}v{0}H0z' "
                "fill='none' stroke='#fff' stroke-opacity='.35' "
                "stroke-width='.7'/></pattern>\n",
                CellSize)
     << "</defs></svg>\n";
}

static StringRef colorOfWriter(unsigned Writer) {
  return WriterColors[Writer % std::size(WriterColors)];
}

static std::string patternOf(State Is) {
  return "url(#state" + std::to_string(int(Is)) + ")";
}

namespace {

enum class Breaks { Shown, Hidden };

class PanelWriter {
public:
  PanelWriter(const Picture &Map, const Picture::Panel &Panel, Breaks Spacing,
              raw_ostream &OS)
      : Map(Map), Panel(Panel), OS(OS), Xs(offsetsOf(Panel.Columns, Spacing)),
        Ys(offsetsOf(Panel.Rows, Spacing)) {}

  void write(StringRef Caption);

private:
  /// Cells that are next to each other and alike.
  struct Box {
    unsigned X, Y, Width, Height;
  };

  static std::vector<unsigned> offsetsOf(ArrayRef<Picture::Index> Axis,
                                         Breaks Spacing);
  std::map<std::pair<State, unsigned>, std::vector<Box>> boxesByContent() const;
  void writeCells();
  void writeColumnLabels();
  void writeRowLabels();

  const Picture &Map;
  const Picture::Panel &Panel;
  raw_ostream &OS;
  std::vector<unsigned> Xs, Ys;
};

} // namespace

std::vector<unsigned> PanelWriter::offsetsOf(ArrayRef<Picture::Index> Axis,
                                             Breaks Spacing) {
  std::vector<unsigned> Offsets;
  unsigned Next = 0;
  for (const Picture::Index &Index : Axis) {
    if (Index.FollowsBreak && Spacing == Breaks::Shown)
      Next += BreakSize;
    Offsets.push_back(Next);
    Next += CellSize;
  }
  return Offsets;
}

std::map<std::pair<State, unsigned>, std::vector<PanelWriter::Box>>
PanelWriter::boxesByContent() const {
  std::map<std::pair<State, unsigned>, std::vector<Box>> Boxes;
  for (size_t Row = 0; Row < Ys.size(); ++Row)
    for (size_t First = 0, End = 1; First < Xs.size(); First = End++) {
      const Picture::Cell &Cell = Panel.at(Row, First);
      while (End < Xs.size() && Panel.at(Row, End) == Cell &&
             Xs[End] == Xs[End - 1] + CellSize)
        ++End;
      if (Cell.Is == State::Absent)
        continue;
      Box Run = {Xs[First], Ys[Row], unsigned(End - First) * CellSize,
                 CellSize};
      std::vector<Box> &Known = Boxes[{Cell.Is, Cell.Writer}];
      // Only the boxes of the row above can grow, and they come last.
      auto Recent = reverse(ArrayRef(Known).take_back(Xs.size()));
      auto Above = find_if(Recent, [&](const Box &Other) {
        return Other.X == Run.X && Other.Width == Run.Width &&
               Other.Y + Other.Height == Run.Y;
      });
      if (Above == Recent.end())
        Known.push_back(Run);
      else
        Known[&*Above - Known.data()].Height += CellSize;
    }
  return Boxes;
}

void PanelWriter::writeCells() {
  for (const auto &[Content, Boxes] : boxesByContent()) {
    Picture::Cell Cell = {Content.first, Content.second};
    std::string Outline;
    for (const Box &Part : Boxes)
      raw_string_ostream(Outline)
          << 'M' << Part.X << ' ' << Part.Y << 'h' << Part.Width << 'v'
          << Part.Height << 'H' << Part.X << 'z';
    auto Fill = [&](StringRef Paint) {
      OS << "<path d='" << Outline << "' fill='" << Paint << "'/>";
    };

    OS << "<g class='cells'><title>" << describeState(Cell.Is);
    if (Cell.hasWriter())
      OS << ": " << AsText{describeWriter(Map.Writers[Cell.Writer])};
    OS << "</title>";
    if (Cell.hasWriter())
      Fill(colorOfWriter(Cell.Writer));
    if (Cell.Is != State::Written)
      Fill(patternOf(Cell.Is));
    else if (Cell.Writer < Picture::WritersWithLetters)
      for (const Box &Part : ArrayRef(Boxes).take_front(Xs.size() / 2 + 1))
        OS << "<text class='letter' x='" << Part.X + CellSize / 2 << "' y='"
           << Part.Y + CellSize - 3 << "'>" << letterOfWriter(Cell.Writer)
           << "</text>";
    OS << "</g>\n";
  }
}

/// The indices to label, most wanted first: witnesses, the ends of the axis and
/// of its runs, and then every fourth.
static std::vector<size_t> indicesToLabel(ArrayRef<Picture::Mark> Marks,
                                          unsigned Picture::Mark::*Axis,
                                          ArrayRef<unsigned> Offsets) {
  std::vector<size_t> Wanted;
  transform(Marks, std::back_inserter(Wanted), std::mem_fn(Axis));
  Wanted.insert(Wanted.end(), {0, Offsets.size() - 1});
  for (size_t At = 1; At < Offsets.size(); ++At)
    if (Offsets[At] != Offsets[At - 1] + CellSize)
      Wanted.insert(Wanted.end(), {At, At - 1});
  for (size_t At = 4; At < Offsets.size(); At += 4)
    Wanted.push_back(At);
  return Wanted;
}

void PanelWriter::writeColumnLabels() {
  auto HalfWidth = [&](size_t At) {
    return int(Panel.Columns[At].Value.size() * DigitWidth / 2 + 3);
  };
  std::vector<size_t> Placed;
  for (size_t At : indicesToLabel(Panel.Marks, &Picture::Mark::Column, Xs)) {
    if (any_of(Placed, [&](size_t Other) {
          return std::abs(int(Xs[At]) - int(Xs[Other])) <
                 HalfWidth(At) + HalfWidth(Other);
        }))
      continue;
    Placed.push_back(At);
    OS << "<text class='column' x='" << Xs[At] + CellSize / 2 << "' y='-7'>"
       << Panel.Columns[At].Value << "</text>";
  }
}

void PanelWriter::writeRowLabels() {
  std::vector<size_t> Wanted =
      indicesToLabel(Panel.Marks, &Picture::Mark::Row, Ys);
  for (size_t At : std::set<size_t>(Wanted.begin(), Wanted.end()))
    OS << "<text class='row' x='-7' y='" << Ys[At] + CellSize - 3 << "'>"
       << Panel.Rows[At].Value << "</text>";
}

static unsigned labelWidth(ArrayRef<Picture::Index> Axis) {
  return DigitWidth *
         std::max(Axis.front().Value.size(), Axis.back().Value.size());
}

void PanelWriter::write(StringRef Caption) {
  unsigned Width = Xs.back() + CellSize, Height = Ys.back() + CellSize;
  unsigned Overhang = labelWidth(Panel.Columns) / 2;
  unsigned Left = Padding + std::max(labelWidth(Panel.Rows), Overhang);
  unsigned AllWidth = Left + Width + Overhang + Padding;
  unsigned AllHeight = TopMargin + Height + Padding;
  // A map of a few elements is enlarged.
  unsigned Zoom = Width <= 36 * CellSize && Height <= 16 * CellSize ? 2 : 1;

  OS << formatv("<figure><svg class='map' role='img' width='{0}' "
                "viewBox='-{1} -{2} {3} {4}' aria-label='",
                AllWidth * Zoom, Left, TopMargin, AllWidth, AllHeight)
     << AsText{Caption} << "'>\n";
  writeCells();
  OS << "<rect class='grid' width='" << Width << "' height='" << Height
     << "'/>";
  for (const Picture::Mark &Mark : Panel.Marks)
    OS << "<circle class='witness' cx='" << Xs[Mark.Column] + CellSize / 2
       << "' cy='" << Ys[Mark.Row] + CellSize / 2 << "' r='9.5'/>";
  writeColumnLabels();
  writeRowLabels();
  OS << "</svg><figcaption>" << AsText{Caption} << "</figcaption></figure>\n";
}

static void writeKey(StringRef Shapes, StringRef Meaning, raw_ostream &OS) {
  OS << "<li><svg class='map' viewBox='0 0 12 12'>" << Shapes << "</svg>"
     << AsText{Meaning} << "</li>\n";
}

static void writeLegend(const Picture &Map, raw_ostream &OS) {
  auto Square = [](StringRef Paint) {
    return ("<path d='M0 0h12v12H0z' fill='" + Paint + "'/>").str();
  };
  Legend Shown(Map);
  OS << "<ul class='legend'>\n";
  for (State Is : reverse(Shown.States))
    writeKey(Square("#ddd") + Square(patternOf(Is)), describeState(Is), OS);
  if (Shown.HasWitness)
    writeKey("<circle class='witness' cx='6' cy='6' r='5'/>", "witness", OS);
  for (auto [At, Writer] :
       enumerate(ArrayRef(Map.Writers).take_front(Picture::WritersWithLetters)))
    writeKey(Square(colorOfWriter(At)) + "<text class='letter' x='6' y='9'>" +
                 letterOfWriter(At) + "</text>",
             describeWriter(Writer), OS);
  if (Map.Writers.size() > Picture::WritersWithLetters)
    OS << "<li>and "
       << counted(Map.Writers.size() - Picture::WritersWithLetters,
                  "more statement")
       << "; point at a cell for its name</li>\n";
  OS << "</ul>\n";
}

void polycover::writeSVGMap(StringRef Array, const Picture &Map,
                            raw_ostream &OS) {
  std::string Plane = describePlane(Array, Map);
  OS << "<div><div class='maps'>\n";
  if (Map.Overview)
    PanelWriter(Map, *Map.Overview, Breaks::Hidden, OS)
        .write(Plane + ", from end to end: a sample of its elements");
  PanelWriter(Map, Map.Detail, Breaks::Shown, OS)
      .write(Map.Overview ? "Close up: runs of neighbouring elements" : Plane);
  OS << "</div>\n";
  writeLegend(Map, OS);
  OS << "</div>\n";
}
