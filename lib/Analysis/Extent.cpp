//===- Extent.cpp - Which elements are known to exist ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Extent.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace polycover;

SmallVector<unsigned> polycover::writesOf(const Subject &Sub, Certainty Sure) {
  SmallVector<unsigned> Writes;
  for (auto [Index, Acc] : enumerate(Sub.array().Accesses))
    if (Acc.isWrite() && Acc.Sure <= Sure)
      Writes.push_back(Index);
  return Writes;
}

isl::set polycover::possibleCells(const Subject &Sub) {
  return Sub.isOpen() ? Sub.storage().lower_bound_si(isl::dim::set, 0, 0)
                      : Sub.storage();
}

/// { Cell[] }: the cells whose subscript \p Dim is at most the last written.
static isl::set upToLastWritten(Subject &Sub, unsigned Dim) {
  Geometry &Space = Sub.geometry();
  // The writes that reach furthest go first, and make most others needless.
  unsigned Form = Space.variable(Space.dimension(Dim)).Form;
  SmallVector<std::pair<int64_t, unsigned>> Writes;
  for (unsigned Write : writesOf(Sub, Certainty::Must))
    if (const Footprint &Cells = Sub.footprint(Write); !Cells.empty())
      Writes.emplace_back(
          -Space.listedBounds(Form, Geometry::hullOf(Cells)).High, Write);
  sort(Writes);

  // { Cell[] -> Cell[] }
  isl::map Downwards = isl::manage(
      isl_map_order_ge(isl_map_universe(Space.space().map_from_set().release()),
                       isl_dim_in, Dim, isl_dim_out, Dim));
  isl::set Reached = isl::set::empty(Space.space());
  Footprint ReachedFootprint;
  for (auto [Reach, Write] : Writes) {
    if (isCovered(Space, {&Sub.footprint(Write), &Sub.storageFootprint()},
                  &ReachedFootprint))
      continue;
    isl::set Written =
        Space.toSet(Sub.footprint(Write)).intersect(Sub.storage());
    Reached = coalesced(Reached.unite(Written.apply(Downwards)));
    ReachedFootprint = Space.footprintOf(Reached);
  }
  return Reached;
}

isl::set polycover::knownCells(Subject &Sub) {
  isl::set Known = possibleCells(Sub);
  for (auto [Dim, Size] : enumerate(Sub.array().Shape)) {
    if (!Size.is_null())
      continue;
    if (Sub.array().Open == OpenSize::Unknown)
      return isl::set::empty(Known.get_space());
    Known = Known.intersect(upToLastWritten(Sub, Dim));
  }
  return Known;
}
