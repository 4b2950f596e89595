//===- Reads.cpp - Reads of unwritten elements ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks.h"
#include "Extent.h"
#include "Wording.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace polycover;

/// { Cell[] }: what \p Read reads before any write may have touched it.
static std::vector<isl::set> unwrittenCells(Subject &Sub, Order &Time,
                                            unsigned Read) {
  SmallVector<unsigned> Earlier, Interleaved;
  for (unsigned Other : Sub.neighbours(Read))
    if (Sub.access(Other).isWrite())
      if (Sequence Lies = Time.compare(Other, Read); Lies != Sequence::After)
        (Lies == Sequence::Before ? Earlier : Interleaved).push_back(Other);

  std::vector<isl::set> Parts =
      uncovered(Sub.geometry(), {&Sub.footprint(Read), &Sub.storageFootprint()},
                Sub.footprints(Earlier));
  if (Parts.empty() || (Interleaved.empty() && !Sub.array().Bytes))
    return Parts;

  // { Instance[] -> Cell[] }
  isl::map Unwritten =
      Sub.cells(Read).intersect_range(Sub.withoutPadding(Sub.unite(Parts)));
  for (unsigned Write : Interleaved)
    if (isInhabited(Unwritten))
      Unwritten = Unwritten.subtract(
          Time.link(Write, Read, Precedes::May).range().unwrap());
  if (Sub.array().Bytes && isInhabited(Unwritten)) {
    // Copying an element of which some bytes are set is no fault.
    isl::map Touched = Sub.cells(Read)
                           .intersect_range(Sub.withoutPadding(Sub.storage()))
                           .subtract(Unwritten);
    Unwritten =
        Unwritten.subtract(Touched.project_out(isl::dim::out, Sub.rank(), 1)
                               .add_dims(isl::dim::out, 1));
  }
  return {Unwritten.range()};
}

void polycover::checkReads(Subject &Sub, Order &Time, FindingList &Found) {
  const Array &Arr = Sub.array();
  // The first write is often a fill, which settles every read at once.
  SmallVector<unsigned> Writes = writesOf(Sub, Certainty::May);
  auto FollowsFirstWrite = [&](unsigned Read) {
    return !Writes.empty() &&
           Time.compare(Writes.front(), Read) == Sequence::Before &&
           isCovered(Sub.geometry(),
                     {&Sub.footprint(Read), &Sub.storageFootprint()},
                     &Sub.footprint(Writes.front()));
  };
  for (auto [Read, Acc] : enumerate(Arr.Accesses)) {
    if (Acc.isWrite() || Acc.Sure != Certainty::Must ||
        Found.hasEnough(FindingKind::UninitializedRead) ||
        FollowsFirstWrite(Read))
      continue;
    std::optional<Evidence> Proof =
        findBadAccess(Sub, unwrittenCells(Sub, Time, Read));
    if (!Proof)
      continue;
    Finding &New =
        Found.add(FindingKind::UninitializedRead, *Proof, Acc.Stmt->Loc,
                  quote(Acc.Stmt->Name) + " reads " +
                      describeElement(Arr, Proof->Example.Element) +
                      " before anything has written it" +
                      (Proof->When.empty() ? "" : ",") + Proof->When);
    New.Statements = {Acc.Stmt->Name};
    New.Notes.push_back({quote(Arr.Name) + " starts unwritten", Arr.Loc});
  }
}
