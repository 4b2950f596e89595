//===- Coverage.cpp - The verdict -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
//   Unproved = Wanted - must-writes
//   Missed   = Unproved - may-writes
//
// The array is full if nothing is unproved, and partial if something is missed
// at every size.
//
//===----------------------------------------------------------------------===//

#include "Checks.h"
#include "Explain.h"
#include "Extent.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace polycover;

/// { : }: the sizes, out of \p All, at which some of \p Parts has a point.
static isl::set sizesWithAny(ArrayRef<isl::set> Parts, const isl::set &All) {
  isl::set Sizes = isl::set::empty(All.get_space());
  for (const isl::set &Part : Parts) {
    isl::set More = Part.params();
    if (More.is_subset(Sizes).is_true())
      continue;
    Sizes = coalesced(Sizes.unite(More));
    if (All.is_subset(Sizes).is_true())
      break;
  }
  return Sizes.intersect(All);
}

static std::vector<isl::set> unwritten(Subject &Sub, const isl::set &Cells,
                                       Certainty Sure) {
  Geometry &Space = Sub.geometry();
  Footprint Converted;
  bool IsStorage = Cells.get() == Sub.storage().get();
  if (!IsStorage)
    Converted = Space.footprintOf(Cells);
  return uncovered(Space, IsStorage ? &Sub.storageFootprint() : &Converted,
                   Sub.footprints(writesOf(Sub, Sure)));
}

/// Takes the verdict on an array that is not full. \p Covered, { : }, holds the
/// sizes at which it is.
static Coverage judgeShortfall(Subject &Sub, const Shortfall &Rest,
                               const isl::set &Covered) {
  std::vector<isl::set> Missed = Rest.Missed;
  // A value that the model leaves open must not decide which cell is missed.
  if (!Sub.array().OpaqueParameters.empty())
    Missed = {regardlessOfOpaque(Sub, Sub.unite(Missed), Rest.Judged)};
  isl::set Failing = sizesWithAny(Missed, Rest.Judged);
  if (!isInhabited(Failing))
    return Coverage::Unknown;

  isl::set Unexplained = Rest.Judged.subtract(Failing);
  // Where nothing at all is written, any extent is either missed or empty.
  if (Sub.isOpen() && isInhabited(Unexplained)) {
    Footprint There = Sub.geometry().footprintOf(Unexplained);
    if (all_of(writesOf(Sub, Certainty::May), [&](unsigned Write) {
          return isCovered(
              Sub.geometry(),
              {&Sub.footprint(Write), &Sub.storageFootprint(), &There}, {});
        }))
      return Coverage::Partial;
  }
  if (isEmpty(Unexplained))
    return Coverage::Partial;
  if (isInhabited(certainPart(Sub, Covered)) &&
      isInhabited(certainPart(Sub, Failing)))
    return Coverage::Conditional;
  return Coverage::Unknown;
}

/// { Element[] }: the elements in which a missed cell is a gap.
static isl::set countedElements(Subject &Sub, const Shortfall &Rest) {
  const Array &Arr = Sub.array();
  if (!Arr.Bytes || !Arr.Bytes->MayHidePadding)
    return Arr.HandedOn;
  return Arr.HandedOn.subtract(
      Sub.elementsOf(Rest.Wanted.subtract(Sub.unite(Rest.Missed))));
}

Shortfall polycover::checkCoverage(Subject &Sub, const CoverageQuery &Query,
                                   ArrayResult &Result, FindingList &Found) {
  const Array &Arr = Sub.array();
  Shortfall Rest;
  // { Cell[] }: what has to be covered if it exists.
  isl::set Possible = Sub.withoutPadding(possibleCells(Sub));
  if (!Query.Region.is_null())
    Possible = Possible.intersect(Sub.cellsOf(Query.Region));
  if (!Arr.JudgedSizes.is_null() &&
      isInhabited(Sub.sizes().intersect(Arr.JudgedSizes)))
    Possible = Possible.intersect_params(Arr.JudgedSizes);
  Rest.Known = knownCells(Sub);
  Rest.Wanted = Sub.isOpen() ? Possible.intersect(Rest.Known) : Possible;
  Rest.Unproved = unwritten(Sub, Rest.Wanted, Certainty::UnlessAbandoned);

  // Without an extent, only a region can be shown to be covered.
  std::vector<isl::set> Unproved = Rest.Unproved;
  if (Sub.isOpen() && !Query.Region.is_null())
    Unproved = unwritten(Sub, Possible, Certainty::UnlessAbandoned);
  else if (Sub.isOpen() && !isEmpty(Possible))
    Unproved = {Possible};
  if (Unproved.empty()) {
    Result.Verdict = Coverage::Full;
    return Rest;
  }

  bool HasMayWrites = any_of(Arr.Accesses, [](const Access &Acc) {
    return Acc.isWrite() && Acc.Sure == Certainty::May;
  });
  Rest.Missed = HasMayWrites && !Rest.Unproved.empty()
                    ? unwritten(Sub, Rest.Wanted, Certainty::May)
                    : Rest.Unproved;
  Rest.Judged = coalesced(Possible.params());
  isl::set Covered;
  Result.Verdict = Coverage::Unknown;
  if (!Rest.Missed.empty()) {
    Covered = Rest.Judged.subtract(sizesWithAny(Unproved, Rest.Judged));
    Result.Verdict = judgeShortfall(Sub, Rest, Covered);
  }

  isl::set FullWhen;
  if (Result.Verdict == Coverage::Conditional) {
    FullWhen = coalesced(
        regardlessOfOpaque(Sub, Covered, Rest.Judged)
            .gist(withoutParameters(Rest.Judged, Arr.OpaqueParameters)));
    Result.FullWhen = toString(FullWhen);
  } else if (Result.Verdict == Coverage::Unknown) {
    explainUnknown(Sub, Rest, Result);
  }

  std::optional<Evidence> Hole = findEvidence(Sub, Rest.Missed);
  if (!Hole)
    return Rest;
  Result.Example = Hole->Example;
  if (!Query.IsRequired) {
    if (Arr.HandedOn.is_null())
      return Rest;
    if (isl::set Counted = countedElements(Sub, Rest);
        isl_set_plain_is_universe(Counted.get()) != isl_bool_true) {
      std::vector<isl::set> Gaps = Rest.Missed;
      for (isl::set &Part : Gaps)
        Part = Part.intersect(Sub.cellsOf(Counted));
      Hole = findEvidence(Sub, Gaps);
    }
  }
  if (Hole)
    reportGap(Sub, Rest, *Hole, FullWhen, Found);
  return Rest;
}
