//===- Gap.cpp - Words a gap ----------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Gap.h"
#include "Extent.h"
#include "Wording.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace polycover;

/// The first must-write that touches \p Cells.
static std::optional<unsigned> findWriter(Subject &Sub, const isl::set &Cells) {
  Footprint Target = Sub.geometry().footprintOf(Cells);
  for (unsigned Write : writesOf(Sub, Certainty::UnlessAbandoned))
    if (Sub.geometry().mayIntersect(Sub.footprint(Write), Target) &&
        !isCovered(Sub.geometry(), {&Sub.footprint(Write), &Target}, {}))
      return Write;
  return std::nullopt;
}

/// Names the writer of the one element in \p Element, if there is one.
static void noteWriter(Subject &Sub, const isl::set &Element, StringRef Remark,
                       Finding &Gap) {
  if (!isInhabited(Element))
    return;
  std::optional<unsigned> Write = findWriter(Sub, Sub.cellsOf(Element));
  if (!Write)
    return;
  isl::point Point = Element.sample_point();
  std::vector<std::string> Subscripts;
  for (unsigned Dim = 0; Dim < Sub.rank(); ++Dim)
    Subscripts.push_back(
        toString(Point.get_coordinate_val(isl::dim::set, Dim)));
  const Statement &Writer = *Sub.access(*Write).Stmt;
  if (!is_contained(Gap.Statements, Writer.Name))
    Gap.Statements.push_back(Writer.Name);
  Gap.Notes.push_back({quote(Writer.Name) + " writes " +
                           describeElement(Sub.array(), Subscripts) +
                           Remark.str(),
                       Writer.Loc});
}

void polycover::reportGap(Subject &Sub, const Shortfall &Rest,
                          const Evidence &Hole, const isl::set &FullWhen,
                          FindingList &Found) {
  const Array &Arr = Sub.array();
  // { Element[] }, at the sizes of the witness.
  isl::set All = Sub.elementsOf(Rest.Wanted.intersect_params(Hole.Sizes));
  isl::set Missed = All;
  for (unsigned Dim = 0; Dim < Sub.rank(); ++Dim)
    Missed = fixDimension(Missed, isl::dim::set, Dim, Hole.Point[Dim]);

  std::string Element = describeElement(Arr, Hole.Example.Element);
  bool IsPartOfElement = Arr.Bytes && findWriter(Sub, Sub.cellsOf(Missed));
  if (IsPartOfElement)
    Element = "byte " + toString(Hole.Point.back()) + " of " + Element;
  Finding &Gap = Found.add(
      FindingKind::Gap, Hole, Arr.HandedOnAt.Line ? Arr.HandedOnAt : Arr.Loc,
      quote(Arr.Name) + " is not fully written: nothing writes " + Element +
          Hole.When);
  if (!FullWhen.is_null())
    Gap.Notes.push_back(
        {"it is fully written when " + describeCondition(FullWhen), Arr.Loc});
  if (IsPartOfElement)
    return noteWriter(Sub, Missed, ", but not that byte", Gap);
  if (!isl::manage(isl_set_is_bounded(All.get())).is_true())
    return;

  auto Beside = [&](isl_map *(*Towards)(isl_space *)) {
    return Missed.apply(isl::manage(Towards(Missed.get_space().release())))
        .intersect(All);
  };
  noteWriter(Sub, Beside(isl_map_lex_gt).lexmax(), ", just before it", Gap);
  // Each subtraction costs more than the one before.
  constexpr size_t FewHoles = 4;
  if (Rest.Unproved.size() <= FewHoles)
    noteWriter(Sub,
               Beside(isl_map_lex_lt)
                   .subtract(Sub.elementsOf(Sub.unite(Rest.Unproved)))
                   .lexmin(),
               ", the next element that is written", Gap);
}
