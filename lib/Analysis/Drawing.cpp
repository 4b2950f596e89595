//===- Drawing.cpp - Makes the picture of an array ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Chooses the sizes, the plane, and the rows and columns that are worth seeing.
// Their number is fixed, so the cost does not depend on the array's size.
//
//===----------------------------------------------------------------------===//

#include "Drawing.h"
#include "Evidence.h"
#include "Extent.h"
#include "Painter.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include <set>

using namespace llvm;
using namespace polycover;
using State = Picture::State;

namespace {

struct PanelSize {
  int64_t Rows, Columns;
  /// The columns, if there is only one row.
  int64_t Line;
};

constexpr PanelSize TerminalPanel = {8, 48, 60};
constexpr PanelSize OverviewPanel = {36, 48, 80};
constexpr PanelSize CloseUpPanel = {18, 24, 72};

/// Each byte of an element is looked at.
constexpr uint64_t MaxElementSize = 1024;
/// How far out-of-bounds accesses are followed past an edge.
constexpr int64_t Margin = 4;
/// An array without a witness is drawn at least this large, if it can be.
constexpr int TellingSize = 12;

using Indices = std::vector<int64_t>;
/// Picks \p Count indices of \p Window; \p Focus has the first witness's.
using Selection = Indices (*)(Interval Window, int64_t Focus, int64_t Count);

class Drawing {
public:
  Drawing(Subject &Sub, const isl::set &Wanted, const ArrayResult &Result,
          const Witness &At)
      : Sub(Sub), Result(Result), At(At), Paint(Sub, Wanted, Result, At) {}

  std::optional<Picture> draw(PictureDetail Detail);

private:
  void collectWitnesses();
  bool chooseWindows();
  void choosePlane();
  Grid pointAtFocus() const;
  bool isInPlane(const Indices &Element) const;
  bool fits(const PanelSize &Size) const;
  int64_t countFor(unsigned Dimension, const PanelSize &Size) const;
  Picture::Panel drawPanel(Selection Select, const PanelSize &Size);
  void nameWriters(Picture &Map) const;

  Subject &Sub;
  const ArrayResult &Result;
  const Witness &At;
  Painter Paint;

  /// The elements of the witnesses at these sizes.
  std::vector<Indices> Witnesses;
  /// The one that is accessed out of bounds, if any.
  std::optional<Indices> Overrun;
  /// The first witness, or else the first element.
  Indices Focus;
  std::vector<Interval> Windows;
  /// The dimension of the rows, if there is one, and that of the columns.
  SmallVector<unsigned, 2> Plane;
};

} // namespace

/// Equal steps would turn a pattern of short period into false stripes. So each
/// index is moved a little, to the residue that it would have as the next one.
static Indices evenlySpread(Interval Window, int64_t, int64_t Count) {
  WideInt Span = Window.High - Window.Low;
  int64_t Period = 1;
  for (int64_t Common : {2, 3, 4, 6, 12, 48, 960})
    if (Common <= Span / (Count - 1))
      Period = Common;
  Indices Chosen = {Window.High};
  for (int64_t Step : seq(Count - 1)) {
    WideInt Even = Span * Step / (Count - 1);
    Chosen.push_back(Window.Low + Even - Even % Period + Step % Period);
  }
  return Chosen;
}

static Indices edgesAndFocus(Interval Window, int64_t Focus, int64_t Count) {
  if (Window.High - Window.Low < Count)
    return evenlySpread(Window, Focus, Count);
  int64_t Edge = std::max<int64_t>(1, Count / 6), Middle = Count - 2 * Edge;
  int64_t Start = std::clamp(Focus - Middle / 2, Window.Low + Edge,
                             Window.High + 1 - Edge - Middle);
  Indices Chosen;
  append_range(Chosen, seq(Window.Low, Window.Low + Edge));
  append_range(Chosen, seq(Start, Start + Middle));
  append_range(Chosen, seq(Window.High + 1 - Edge, Window.High + 1));
  return Chosen;
}

static bool haveSameSizes(const Witness &Left, const Witness &Right) {
  return llvm::equal(
      Left.Parameters, Right.Parameters,
      [](const Witness::Parameter &A, const Witness::Parameter &B) {
        return A.Name == B.Name && A.Value == B.Value;
      });
}

void Drawing::collectWitnesses() {
  auto Add = [&](const Witness &Example) -> std::optional<Indices> {
    Indices Element;
    for (StringRef Subscript : Example.Element)
      if (std::optional<int64_t> Index = drawable(Subscript))
        Element.push_back(*Index);
    if (!haveSameSizes(Example, At) || Element.size() != Sub.rank())
      return std::nullopt;
    if (!is_contained(Witnesses, Element))
      Witnesses.push_back(Element);
    return Element;
  };
  std::set<FindingKind> Seen;
  for (const Finding &Found : Result.Findings) {
    if (!Seen.insert(Found.Kind).second)
      continue;
    std::optional<Indices> Element = Add(Found.Example);
    if (Found.Kind == FindingKind::OutOfBounds)
      Overrun = Element;
  }
  if (Result.Findings.empty() && Result.Example)
    Add(*Result.Example);
}

bool Drawing::chooseWindows() {
  bool IsLeft = any_of(Result.Findings, [](const Finding &Found) {
    return Found.Kind == FindingKind::OutOfBounds;
  });
  for (unsigned Dim : seq(Sub.rank())) {
    Interval Window = Paint.extent(Dim);
    if (Window.isEmpty()) {
      Window = Paint.reach(Dim);
      if (!Window.isEmpty())
        Window = Window | Interval{0, 0};
    } else if (IsLeft) {
      Interval Near = {Window.Low - Margin, Window.High + Margin};
      if (Interval Reach = Paint.reach(Dim) & Near; !Reach.isEmpty())
        Window = Window | Reach;
    }
    if (Window.isEmpty() && Witnesses.empty())
      return false;
    Focus.push_back(Witnesses.empty() ? std::max<int64_t>(Window.Low, 0)
                                      : Witnesses.front()[Dim]);
    Windows.push_back(Window.isEmpty() ? Interval{Focus[Dim], Focus[Dim]}
                                       : Window);
  }
  return true;
}

Grid Drawing::pointAtFocus() const {
  Grid Points;
  for (int64_t Index : Focus)
    Points.push_back({Index});
  return Points;
}

static void sortAndUnique(Indices &Axis) {
  sort(Axis);
  Axis.erase(unique(Axis), Axis.end());
}

/// Takes the two dimensions along which most changes, seen from the focus.
void Drawing::choosePlane() {
  std::vector<std::tuple<size_t, bool, unsigned>> Ranking;
  for (unsigned Dim : seq(Sub.rank())) {
    std::set<std::pair<State, unsigned>> Variety;
    if (Sub.rank() > 2) {
      Grid Line = pointAtFocus();
      append_range(Line[Dim], evenlySpread(Windows[Dim], 0, 8));
      append_range(Line[Dim], edgesAndFocus(Windows[Dim], Focus[Dim], 8));
      sortAndUnique(Line[Dim]);
      for (const Picture::Cell &Cell : Paint.paint(Line))
        Variety.emplace(Cell.Is, Cell.Writer);
    }
    Ranking.emplace_back(Variety.size(), Windows[Dim].Low < Windows[Dim].High,
                         Dim);
  }
  sort(Ranking);
  for (const auto &Best : ArrayRef(Ranking).take_back(2))
    Plane.push_back(std::get<unsigned>(Best));
  sort(Plane);
}

bool Drawing::isInPlane(const Indices &Element) const {
  return all_of(seq(Sub.rank()), [&](unsigned Dim) {
    return is_contained(Plane, Dim) || Element[Dim] == Focus[Dim];
  });
}

int64_t Drawing::countFor(unsigned Dimension, const PanelSize &Size) const {
  if (Plane.size() == 1)
    return Size.Line;
  return Dimension == Plane.front() ? Size.Rows : Size.Columns;
}

bool Drawing::fits(const PanelSize &Size) const {
  return all_of(Plane, [&](unsigned Dim) {
    return Windows[Dim].High - Windows[Dim].Low < countFor(Dim, Size);
  });
}

Picture::Panel Drawing::drawPanel(Selection Select, const PanelSize &Size) {
  auto Marked = make_filter_range(
      Witnesses, [&](const Indices &Element) { return isInPlane(Element); });
  Grid Points = pointAtFocus();
  Picture::Panel Panel;
  for (unsigned Dim : Plane) {
    Indices &Axis = Points[Dim];
    Axis = Select(Windows[Dim], Focus[Dim], countFor(Dim, Size));
    for (const Indices &Element : Marked)
      Axis.push_back(Element[Dim]);
    sortAndUnique(Axis);
    for (auto [Position, Index] : enumerate(Axis))
      (Dim == Plane.back() ? Panel.Columns : Panel.Rows)
          .push_back({std::to_string(Index),
                      Position > 0 && Axis[Position - 1] != Index - 1});
  }
  Panel.Rows.resize(std::max<size_t>(Panel.Rows.size(), 1));
  Panel.Columns.resize(std::max<size_t>(Panel.Columns.size(), 1));
  Panel.Cells = Paint.paint(Points);

  for (const Indices &Element : Marked) {
    Picture::Mark &Mark = Panel.Marks.emplace_back();
    for (unsigned Dim : Plane)
      (Dim == Plane.back() ? Mark.Column : Mark.Row) =
          find(Points[Dim], Element[Dim]) - Points[Dim].begin();
    // An access that leaves a view can still land inside the array.
    Picture::Cell &Cell =
        Panel.Cells[Mark.Row * Panel.Columns.size() + Mark.Column];
    if (Element == Overrun && Cell.Is != State::Missed)
      Cell = {State::OutOfBounds};
  }
  return Panel;
}

/// Replaces the index of an access by that of a writer. The copies of one
/// source statement, as after unrolling, are one writer.
void Drawing::nameWriters(Picture &Map) const {
  std::vector<Picture::Cell *> Cells;
  for (Picture::Panel *Panel :
       {&Map.Detail, Map.Overview ? &*Map.Overview : nullptr})
    if (Panel)
      for (Picture::Cell &Cell : Panel->Cells)
        if (Cell.hasWriter())
          Cells.push_back(&Cell);

  // In the order of the program, unless letters are too few: then those in the
  // close-up go first.
  std::vector<unsigned> Accesses;
  DenseMap<unsigned, unsigned> Numbers;
  for (const Picture::Cell *Cell : Cells)
    if (Numbers.try_emplace(Cell->Writer).second)
      Accesses.push_back(Cell->Writer);
  if (Accesses.size() <= Picture::WritersWithLetters)
    sort(Accesses);

  std::map<std::tuple<StringRef, StringRef, unsigned, unsigned>, unsigned>
      Known;
  for (unsigned Index : Accesses) {
    const Statement &Stmt = *Sub.access(Index).Stmt;
    auto [Entry, IsNew] = Known.try_emplace(
        {Stmt.Name, Stmt.Loc.File, Stmt.Loc.Line, Stmt.Loc.Column},
        Known.size());
    if (IsNew)
      Map.Writers.push_back({Stmt.Name, Stmt.Loc});
    Numbers[Index] = Entry->second;
  }
  for (Picture::Cell *Cell : Cells)
    Cell->Writer = Numbers[Cell->Writer];
}

std::optional<Picture> Drawing::draw(PictureDetail Detail) {
  collectWitnesses();
  if (!chooseWindows())
    return std::nullopt;
  choosePlane();

  Picture Map;
  for (const Witness::Parameter &Size : At.Parameters)
    Map.Sizes.push_back(Size.Name + " = " + Size.Value);
  for (auto [Dim, Index] : enumerate(Focus))
    Map.Slice.push_back(is_contained(Plane, Dim) ? "" : std::to_string(Index));
  if (Detail != PictureDetail::All) {
    Map.Detail = drawPanel(edgesAndFocus, TerminalPanel);
  } else if (fits(OverviewPanel)) {
    Map.Detail = drawPanel(edgesAndFocus, OverviewPanel);
  } else {
    Map.Detail = drawPanel(edgesAndFocus, CloseUpPanel);
    Map.Overview = drawPanel(evenlySpread, OverviewPanel);
  }
  if (Paint.hasFailed())
    return std::nullopt;
  nameWriters(Map);
  return Map;
}

/// Narrows \p Sizes, { : }, to those at which \p Cells has a point, unless that
/// leaves none.
static void prefer(isl::set &Sizes, const isl::set &Cells) {
  isl::set Narrower = Sizes.intersect(Cells.params());
  if (isInhabited(Narrower))
    Sizes = Narrower;
}

static void preferLarge(isl::set &Sizes, const isl::set &Cells, unsigned Rank) {
  prefer(Sizes, Cells);
  for (unsigned Dim : seq(Rank))
    prefer(Sizes, Cells.lower_bound_si(isl::dim::set, Dim, TellingSize - 1));
}

/// Those of \p Sizes, { : }, at which the array is not tiny and its first
/// writes happen.
static isl::set tellingSizes(Subject &Sub, const isl::set &Wanted,
                             isl::set Sizes) {
  if (Sub.geometry().parameters().empty() && !Sub.isOpen())
    return Sizes;
  if (!Wanted.is_null())
    preferLarge(Sizes, Wanted, Sub.rank());
  constexpr size_t FirstWrites = 8;
  SmallVector<unsigned> Writes = writesOf(Sub, Certainty::UnlessAbandoned);
  for (unsigned Write : ArrayRef(Writes).take_front(FirstWrites))
    preferLarge(Sizes, Sub.geometry().toSet(Sub.footprint(Write)),
                Sub.isOpen() ? Sub.rank() : 0);
  return Sizes;
}

static std::optional<Witness> firstWitness(Subject &Sub, const Shortfall &Rest,
                                           const ArrayResult &Result) {
  if (!Result.Findings.empty())
    return Result.Findings.front().Example;
  if (Result.Example)
    return Result.Example;
  isl::set Sizes = tellingSizes(Sub, Rest.Wanted, Sub.sizes());
  if (auto Small =
          findEvidence(Sub, isl::manage(isl_set_from_params(Sizes.release()))))
    return Small->Example;
  return std::nullopt;
}

/// The smallest witness is often an array of one element, in which no pattern
/// can be seen.
static std::optional<Picture> drawLarger(Subject &Sub, const Shortfall &Rest,
                                         const Witness &Smallest,
                                         PictureDetail Detail) {
  if (Rest.Missed.empty() || Smallest.Parameters.empty())
    return std::nullopt;
  isl::set Missed = Sub.unite(ArrayRef(Rest.Missed).take_front(8));
  isl::set Sizes = tellingSizes(Sub, Rest.Wanted, Missed.params());
  std::optional<Evidence> Hole =
      findEvidence(Sub, Missed.intersect_params(Sizes));
  if (!Hole || haveSameSizes(Hole->Example, Smallest))
    return std::nullopt;
  ArrayResult There;
  There.Example = Hole->Example;
  return Drawing(Sub, Rest.Wanted, There, Hole->Example).draw(Detail);
}

bool polycover::needsPicture(const ArrayResult &Result, PictureDetail Detail) {
  if (Detail == PictureDetail::None || Result.HasNoValidSizes)
    return false;
  return !Result.Findings.empty() || Result.FailsRequirement ||
         (Detail == PictureDetail::All && Result.Verdict != Coverage::ReadOnly);
}

std::vector<Picture> polycover::drawPictures(Subject &Sub,
                                             const Shortfall &Rest,
                                             const ArrayResult &Result,
                                             PictureDetail Detail) {
  if (Sub.array().Bytes && Sub.array().Bytes->Size > MaxElementSize)
    return {};
  std::optional<Witness> At = firstWitness(Sub, Rest, Result);
  std::optional<Picture> First =
      At ? Drawing(Sub, Rest.Wanted, Result, *At).draw(Detail) : std::nullopt;
  if (!First)
    return {};
  size_t Tiny = Detail == PictureDetail::All ? TellingSize : 1;
  std::vector<Picture> Maps = {std::move(*First)};
  if (Maps.front().Detail.Cells.size() <= Tiny)
    if (std::optional<Picture> Larger = drawLarger(Sub, Rest, *At, Detail))
      Maps.push_back(std::move(*Larger));
  return Maps;
}
