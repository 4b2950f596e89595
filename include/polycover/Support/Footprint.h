//===- Footprint.h - isl sets as ranges, and back -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_SUPPORT_FOOTPRINT_H
#define POLYCOVER_SUPPORT_FOOTPRINT_H

#include "polycover/Support/Forms.h"
#include "polycover/Support/Relation.h"
#include "isl/isl-noexceptions.h"

namespace polycover {

/// A convex part of a set.
struct Piece {
  Ranges Bounds;
  /// False if some constraint was too large for Bounds, which then hold more.
  bool IsExact = true;
  /// A part of the set that includes this piece. It may be null if IsExact.
  mutable isl::set Source;
};

/// A set, as pieces that may overlap.
using Footprint = llvm::SmallVector<Piece, 1>;

/// Converts between isl and footprints, in one space of unnamed tuples.
class Geometry : public Forms {
public:
  Geometry(isl::ctx Ctx, unsigned Rank);

  isl::ctx ctx() const { return Ctx; }
  isl::space space() const;

  /// \p Set is in this space, or a set of sizes.
  Footprint footprintOf(const isl::set &Set);

  Footprint rangeOf(const Relation &Map);

  isl::set toSet(const Ranges &Bounds) const;
  const isl::set &toSet(const Piece &Part) const;
  isl::set toSet(const Footprint &Set) const;

  /// The ranges that all pieces of \p Set, which has some, lie in.
  static Ranges hullOf(const Footprint &Set);
  /// False if the two sets are seen to share nothing.
  bool mayIntersect(const Ranges &Left, const Ranges &Right) const;
  bool mayIntersect(const Footprint &Left, const Footprint &Right) const;

private:
  /// The variables for the parameters of \p Set after its placeholders, and for
  /// its dimensions.
  llvm::SmallVector<unsigned> variablesOf(const isl::basic_set &Set,
                                          unsigned Placeholders);

  isl::ctx Ctx;
  unsigned Rank;

  mutable isl::space Space;
};

} // namespace polycover

#endif // POLYCOVER_SUPPORT_FOOTPRINT_H
