//===- Explain.cpp - Why an array is not full -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Explain.h"
#include "Extent.h"
#include "Wording.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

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
  std::vector<std::string> Subscripts(Sub.rank());
  for (auto [Dim, Subscript] : enumerate(Subscripts))
    Subscript = toString(Point.get_coordinate_val(isl::dim::set, Dim));
  const Statement &Writer = *Sub.access(*Write).Stmt;
  if (!is_contained(Gap.Statements, Writer.Name))
    Gap.Statements.push_back(Writer.Name);
  Gap.Notes.push_back({quote(Writer.Name) + " writes " +
                           describeElement(Sub.array(), Subscripts) +
                           Remark.str(),
                       Writer.Loc});
}

/// { Cell[] }: the part of \p Cells that lies in \p Part.
static isl::set within(const isl::set &Cells, const Field &Part) {
  unsigned Last = numDims(Cells) - 1;
  auto Number = [&](uint64_t Value) {
    return isl::val::int_from_ui(Cells.ctx(), Value);
  };
  return Cells.lower_bound_val(isl::dim::set, Last, Number(Part.Begin))
      .upper_bound_val(isl::dim::set, Last, Number(Part.End - 1));
}

/// { Cell[] }: what some write may touch of \p Record, which is one struct.
static isl::set touchedPart(Subject &Sub, const Shortfall &Rest,
                            const isl::set &Record) {
  std::vector<isl::set> Parts = Rest.Missed;
  for (isl::set &Part : Parts)
    Part = Part.intersect(Record);
  return Sub.withoutPadding(Record).subtract(Sub.unite(Parts));
}

/// Names the byte of \p Hole, or its field if that is one of \p Missed.
static std::string describePart(const Array &Arr, const Evidence &Hole,
                                ArrayRef<const Field *> Missed) {
  std::string Element = describeElement(Arr, Hole.Example.Element);
  uint64_t Place = Hole.Point.back().get_num_si();
  std::string Unit = Arr.Bytes && Arr.Bytes->CountsBits ? "bit " : "byte ";
  for (const Field &Each : Arr.Fields) {
    if (Place < Each.Begin || Place >= Each.End)
      continue;
    std::string Name =
        (Arr.IsRawBytes ? Arr.Name + "->" : Element + ".") + Each.Name;
    return is_contained(Missed, &Each)
               ? Name
               : (Unit + Twine(Place - Each.Begin) + " of " + Name).str();
  }
  return Arr.IsRawBytes ? Element
                        : Unit + std::to_string(Place) + " of " + Element;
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

  isl::set Record = Sub.cellsOf(Arr.IsRawBytes ? All : Missed), Touched;
  if (Arr.Bytes || !Arr.Fields.empty())
    Touched = touchedPart(Sub, Rest, Record);
  bool IsPartOfElement = Arr.Bytes && isInhabited(Touched);
  SmallVector<const Field *> Fields;
  std::string Element = describeElement(Arr, Hole.Example.Element);
  if (IsPartOfElement || Arr.IsRawBytes) {
    for (const Field &Each : Arr.Fields)
      if (isInhabited(within(Record, Each)) && isEmpty(within(Touched, Each)))
        Fields.push_back(&Each);
    Element = describePart(Arr, Hole, Fields);
  }
  Finding &Gap = Found.add(
      FindingKind::Gap, Hole, Arr.HandedOnAt.Line ? Arr.HandedOnAt : Arr.Loc,
      quote(Arr.Name) + " is not fully written: nothing writes " + Element +
          Hole.When);
  if (!FullWhen.is_null())
    Gap.Notes.push_back(
        {"it is fully written when " + describeCondition(FullWhen), Arr.Loc});
  if (Fields.size() > 1)
    Gap.Notes.push_back({"the fields that are not written are " +
                             join(map_range(Fields,
                                            [](const Field *Each) {
                                              return quote(Each->Name);
                                            }),
                                  ", "),
                         Arr.Loc});
  if (IsPartOfElement)
    return noteWriter(Sub, Missed, ", but not that part", Gap);
  if (!isBounded(All))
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

/// Says how far an array without a known extent is covered.
static std::string explainOpenExtent(Subject &Sub, const Shortfall &Rest) {
  const Array &Arr = Sub.array();
  std::vector<std::string> Sizes;
  for (auto [Dim, Size] : enumerate(Arr.Shape)) {
    isl::val Constant = constantOf(Size);
    Sizes.push_back(!Constant.is_null()          ? toString(Constant)
                    : Dim == 0 && Sub.rank() > 1 ? "ROWS"
                                                 : "SIZE");
  }
  std::string Progress;
  if (Rest.Unproved.empty() && isInhabited(Rest.Wanted) &&
      isBounded(Rest.Wanted)) {
    std::string Last = describeValue(Rest.Wanted.dim_max(0));
    Progress = Sub.rank() > 1 ? "row" : "element";
    Progress +=
        (Last == "0" ? " 0 is" : "s 0 to " + Last + " are") + " complete, but ";
  }
  return Progress + "the extent is not known; --extent '" + Arr.Name + "=" +
         join(Sizes, ",") + "' decides it";
}

void polycover::explainUnknown(Subject &Sub, const Shortfall &Rest,
                               ArrayResult &Result) {
  auto AddCause = [&](const Twine &Cause) {
    Result.Reason += (Result.Reason.empty() ? "" : "; ") + Cause.str();
  };
  Footprint Unproved;
  for (const isl::set &Part :
       ArrayRef(Rest.Unproved).take_front(MostReportedPieces))
    append_range(Unproved, Sub.geometry().footprintOf(Part));
  for (auto [Index, Acc] : enumerate(Sub.array().Accesses)) {
    if (Unproved.empty())
      break;
    if (!Acc.isWrite() || Acc.Sure != Certainty::May ||
        !Sub.geometry().mayIntersect(Sub.footprint(Index), Unproved) ||
        isCovered(Sub.geometry(), {&Sub.footprint(Index), &Unproved}, {}))
      continue;
    AddCause(Acc.Doubt.empty()
                 ? quote(Acc.Stmt->Name) + " may or may not write it"
                 : Acc.Doubt);
    Result.ReasonLoc = Acc.Stmt->Loc;
    break;
  }
  if (Sub.isOpen())
    AddCause(explainOpenExtent(Sub, Rest));
  if (!Result.Reason.empty())
    return;
  std::vector<std::string> Opaque;
  for (const std::string &Name : Sub.array().OpaqueParameters)
    if (any_of(Rest.Unproved, [&](const isl::set &Part) {
          return involves(Part.gist_params(Sub.sizes()), Name);
        }))
      Opaque.push_back(quote(Name));
  if (!Opaque.empty())
    AddCause("it depends on " + join(Opaque, ", ") +
             ", whose value is not known");
  else if (!Sub.array().CertainSizes.is_null())
    AddCause("it depends on sizes that a condition before it may rule out");
  else
    AddCause("some elements are only possibly written");
}
