//===- Painter.cpp - The state of elements at fixed sizes -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Painter.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include <numeric>

using namespace llvm;
using namespace polycover;
using State = Picture::State;

static constexpr Interval NoIndices = {Interval::Infinity, -Interval::Infinity};

std::optional<int64_t> polycover::drawable(StringRef Digits) {
  int64_t Value = 0;
  if (Digits.getAsInteger(10, Value) || !Interval::fits(WideInt(Value) * 2))
    return std::nullopt;
  return Value;
}

static StringMap<int64_t> drawableSizes(const Witness &At) {
  StringMap<int64_t> Values;
  for (const Witness::Parameter &Size : At.Parameters)
    if (std::optional<int64_t> Value = drawable(Size.Value))
      Values[Size.Name] = *Value;
  return Values;
}

static bool isAboutRepeats(const Finding &Found) {
  return is_contained({FindingKind::Race, FindingKind::Overlap,
                       FindingKind::DeadWrite, FindingKind::PartlyDeadWrite},
                      Found.Kind);
}

Painter::Painter(Subject &Sub, const isl::set &Wanted,
                 const ArrayResult &Result, const Witness &At)
    : Sub(Sub), Points(Sub.geometry(), drawableSizes(At)), Sizes(Sub.sizes()) {
  for (const Witness::Parameter &Size : At.Parameters) {
    isl::pw_aff Value = parameterValue(Sub.ctx(), Size.Name);
    Sizes = Sizes.intersect(isl::manage(isl_pw_aff_zero_set(
        Value.add_constant(isl::val(Sub.ctx(), Size.Value).neg()).release())));
  }

  add(Sub.storageFootprint(), 0, Stored);
  add(Sub.array().Bytes ? keep(Sub.withoutPadding(Sub.storage()))
                        : Sub.storageFootprint(),
      0, NotPadding);
  if (!Wanted.is_null())
    add(keep(Wanted), IsWanted, 0);
  bool ShowsRepeats = any_of(Result.Findings, isAboutRepeats);
  for (unsigned Index : seq(Sub.numAccesses()))
    addAccess(Index, ShowsRepeats);
  addSelfOverlaps(Result);
}

const Footprint &Painter::keep(const isl::set &Cells) {
  return Kept.emplace_back(Sub.geometry().footprintOf(Cells));
}

void Painter::add(const Footprint &Cells, uint8_t IfCertain, uint8_t IfPossible,
                  unsigned Writer) {
  if (Points.canEvaluate(Cells))
    return Layers.push_back({&Cells, uint8_t(IfCertain | IfPossible), Writer});

  // { Cell[] }
  isl::set Here = Sub.geometry().toSet(Cells).intersect_params(Sizes);
  isl::set Elsewhere = isl::set::universe(Here.get_space())
                           .intersect_params(Sizes)
                           .subtract(Here);
  isl::set Possible = Here.project_out_all_params();
  isl::set Certain = Possible.subtract(Elsewhere.project_out_all_params());
  for (const auto &[Set, Flags] :
       {std::pair(Possible, IfPossible), std::pair(Certain, IfCertain)}) {
    const Footprint &Fixed = keep(Set);
    IsInexact |= !Points.canEvaluate(Fixed);
    Layers.push_back({&Fixed, Flags, Writer});
  }
}

void Painter::addAccess(unsigned Index, bool ShowsRepeats) {
  const Access &Acc = Sub.access(Index);
  uint8_t IfCertain = Acc.Sure == Certainty::Must ? Accessed : 0;
  if (Acc.isWrite() && Acc.Sure != Certainty::May)
    IfCertain |= Written;
  if (ShowsRepeats && Acc.isWrite() && Acc.Sure == Certainty::Must &&
      !Sub.isUpdate(Index))
    IfCertain |= WrittenOnce;
  if (IfCertain != 0 || Acc.isWrite())
    add(Sub.footprint(Index), IfCertain, Acc.isWrite() ? Touched : 0, Index);
}

void Painter::addSelfOverlaps(const ArrayResult &Result) {
  for (const Finding &Found : Result.Findings) {
    if (!is_contained({FindingKind::Race, FindingKind::Overlap}, Found.Kind) ||
        Found.Statements.size() != 1)
      continue;
    for (auto [Index, Acc] : enumerate(Sub.array().Accesses)) {
      if (!Acc.isWrite() || Acc.Sure != Certainty::Must ||
          Acc.Stmt->Name != Found.Statements.front() ||
          Acc.Stmt->Loc.Line != Found.Loc.Line || !Sub.mayRepeat(Index))
        continue;
      // { Cell[] -> Instance[] }
      isl::map Writers = Sub.cells(Index).intersect_params(Sizes).reverse();
      isl::map Later =
          Writers.apply_range(isl::map::lex_lt(Writers.get_space().range()));
      add(keep(Later.intersect(Writers).domain()), WrittenAgain, 0, Index);
    }
  }
}

State Painter::stateOf(ArrayRef<uint8_t> Bytes) {
  auto Some = [&](uint8_t With, uint8_t Without = 0) {
    return any_of(Bytes, [&](uint8_t Flags) {
      return (Flags & (With | Without)) == With;
    });
  };
  if (!Some(Stored))
    return Some(Accessed) ? State::OutOfBounds : State::Absent;
  if (Some(IsWanted, Touched))
    return State::Missed;
  if (!Some(Touched))
    return State::Unwritten;
  if (Some(NotPadding, Written))
    return State::MaybeWritten;
  return Some(WrittenAgain) ? State::WrittenTwice : State::Written;
}

std::vector<Picture::Cell> Painter::paint(Grid Elements) {
  std::vector<Picture::Cell> Cells(numPoints(Elements));
  size_t Bytes = 1;
  if (Sub.array().Bytes) {
    Bytes = Sub.array().Bytes->Size;
    std::vector<int64_t> &Offsets = Elements.emplace_back(Bytes);
    std::iota(Offsets.begin(), Offsets.end(), 0);
  }

  std::vector<uint8_t> Flags(Cells.size() * Bytes);
  // The pieces of one layer may overlap.
  std::vector<const Layer *> LastSeen(Flags.size());
  for (const Layer &Next : Layers)
    Points.forEachPoint(*Next.Cells, Elements, [&](size_t Point) {
      if (std::exchange(LastSeen[Point], &Next) == &Next)
        return;
      uint8_t &Known = Flags[Point];
      if (Next.Flags & Written || (Next.Flags & Touched && !(Known & Written)))
        Cells[Point / Bytes].Writer = Next.Writer;
      Known |=
          Next.Flags | (Known & Next.Flags & WrittenOnce ? WrittenAgain : 0);
    });

  for (auto [Number, Cell] : enumerate(Cells)) {
    Cell.Is = stateOf(ArrayRef(Flags).slice(Number * Bytes, Bytes));
    if (!Cell.hasWriter())
      Cell.Writer = 0;
  }
  return Cells;
}

Interval Painter::extent(unsigned Dimension) const {
  const isl::pw_aff &Size = Sub.array().Shape[Dimension];
  if (Size.is_null())
    return NoIndices;
  std::optional<int64_t> Count =
      drawable(toString(leastOf(Size.intersect_params(Sizes))));
  return Count > 0 ? Interval{0, *Count - 1} : NoIndices;
}

Interval Painter::reach(unsigned Dimension) {
  Interval All = NoIndices;
  for (const Layer &Next : Layers) {
    if (!(Next.Flags & (Accessed | Written)))
      continue;
    for (const Piece &Part : *Next.Cells) {
      Interval Own = Points.reach(Part, Dimension);
      for (int64_t End : {Own.Low, Own.High})
        if (!Own.isEmpty() && Interval::fits(WideInt(End) * 2))
          All = All | Interval{End, End};
    }
  }
  return All;
}
