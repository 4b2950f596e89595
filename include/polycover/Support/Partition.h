//===- Partition.h - Set questions on many pieces -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// isl takes quadratic time or worse on a union of many pieces. Here the space
// is cut in two, again and again, at a bound of some piece, and each piece goes
// only to the sides that it may touch. A cell that lies within one piece is
// done; a cell that no cut would simplify is left to isl. The choice of cuts
// affects only the time, never the answer.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_SUPPORT_PARTITION_H
#define POLYCOVER_SUPPORT_PARTITION_H

#include "polycover/Support/Footprint.h"

namespace polycover {

/// What lies in all of \p Within and in none of \p Covers, as disjoint sets, of
/// which none is empty.
std::vector<isl::set> uncovered(Geometry &Space,
                                llvm::ArrayRef<const Footprint *> Within,
                                llvm::ArrayRef<const Footprint *> Covers);

/// Whether uncovered() would find nothing. It stops at the first point found.
bool isCovered(Geometry &Space, llvm::ArrayRef<const Footprint *> Within,
               llvm::ArrayRef<const Footprint *> Covers);

/// Finds which of many sets may share a point.
class Neighbours {
public:
  /// Only points in \p Within matter. \p Sets must outlive this object.
  Neighbours(Geometry &Space, const Footprint &Within,
             std::vector<const Footprint *> Sets);

  /// The other sets that may share a point with set \p Index, sorted.
  llvm::SmallVector<unsigned> of(unsigned Index) const;

private:
  Geometry &Space;
  std::vector<const Footprint *> Sets;
  std::vector<llvm::SmallVector<unsigned, 4>> Groups;
  /// For each set, the groups whose members it may meet.
  std::vector<llvm::SmallVector<unsigned, 2>> Meets;
};

} // namespace polycover

#endif // POLYCOVER_SUPPORT_PARTITION_H
