//===- Sets.cpp - The sets and counts in a report -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks.h"
#include "Extent.h"
#include "Wording.h"
#include "polycover/Support/Count.h"
#include "polycover/Support/Isl.h"

using namespace llvm;
using namespace polycover;

/// { Element[] }: the elements of which every byte must be written. Null if it
/// has more than \p MostPieces.
static isl::set writtenElements(Subject &Sub, const Shortfall &Rest,
                                size_t MostPieces) {
  Geometry &Space = Sub.geometry();
  SmallVector<const Footprint *> Writes =
      Sub.footprints(writesOf(Sub, Certainty::UnlessAbandoned));
  size_t Pieces = 0;
  for (const Footprint *Cells : Writes)
    Pieces += Cells->size();

  // Many writes with few holes are best described by the holes.
  constexpr size_t FewHoles = 4;
  bool ByHoles =
      Pieces > MostReportedPieces && Rest.Unproved.size() <= FewHoles &&
      Rest.Wanted.is_equal(Sub.withoutPadding(Sub.storage())).is_true();
  if (ByHoles)
    return Sub.elementsOf(Rest.Wanted)
        .subtract(Sub.elementsOf(Sub.unite(Rest.Unproved)));
  if (Pieces > MostPieces)
    return {};
  std::vector<isl::set> Parts;
  for (const Footprint *Cells : Writes)
    Parts.push_back(Space.toSet(*Cells));
  isl::set Written =
      Sub.elementsOf(Sub.unite(std::move(Parts)).intersect(Sub.storage()));
  if (!Sub.array().Bytes)
    return Written;
  Footprint Touched = Space.footprintOf(
      Sub.withoutPadding(Sub.cellsOf(Written).intersect(Sub.storage())));
  return Written.subtract(
      Sub.elementsOf(Sub.unite(uncovered(Space, &Touched, Writes))));
}

void polycover::spellSets(Subject &Sub, const Shortfall &Rest, SetDetail Sets,
                          ArrayResult &Result) {
  size_t MostPieces = Sets == SetDetail::All ? SIZE_MAX : MostReportedPieces;
  auto Spell = [&](const isl::set &Elements) {
    if (Elements.is_null() ||
        size_t(Elements.n_basic_set().release()) > MostPieces)
      return std::string();
    return spellElements(Sub, Elements);
  };
  bool HasExtent = !Sub.isOpen() || Sub.array().Open == OpenSize::SpansWrites;
  if (HasExtent)
    Result.Extent =
        spellElements(Sub, Sub.elementsOf(Rest.Known.is_null() ? knownCells(Sub)
                                                               : Rest.Known));
  if (Rest.Wanted.is_null())
    return;
  bool IsAllWritten =
      Rest.Unproved.empty() && Rest.Wanted.get() == Sub.storage().get();
  Result.Written = IsAllWritten ? Result.Extent
                                : Spell(writtenElements(Sub, Rest, MostPieces));
  if (HasExtent && Rest.Missed.size() <= MostPieces)
    Result.Missed = Spell(Sub.elementsOf(Sub.unite(Rest.Missed)));
}

void polycover::countMissed(Subject &Sub, const Shortfall &Rest,
                            ArrayResult &Result) {
  if (Result.Verdict == Coverage::Full)
    Result.MissedCount = "0";
  if (Result.Verdict != Coverage::Partial)
    return;
  std::vector<isl::set> Elements = Rest.Missed;
  if (Sub.array().Bytes || !Sub.array().OpaqueParameters.empty())
    Elements = {Sub.elementsOf(
        regardlessOfOpaque(Sub, Sub.unite(Rest.Missed), Rest.Judged))};
  // With an open extent, it is the count among the elements known to exist.
  isl::set Sizes = Sub.isOpen() ? Rest.Wanted.params() : Rest.Judged;
  // Leaving out what depends on an opaque value would make the count too low.
  if (!Sub.array().OpaqueParameters.empty() &&
      !Sub.elementsOf(Sub.unite(Rest.Missed))
           .is_subset(Elements.front())
           .is_true())
    return;
  if (isl::val Count = constantCount(Elements, Sizes); !Count.is_null())
    Result.MissedCount = toString(Count);
}
