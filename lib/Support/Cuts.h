//===- Cuts.h - Where to cut a cell of a partition ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_SUPPORT_CUTS_H
#define POLYCOVER_LIB_SUPPORT_CUTS_H

#include "polycover/Support/Footprint.h"

namespace polycover {

/// isl copes well with this many pieces at once.
inline constexpr size_t FewMembers = 4;

struct Member {
  const Piece *Part = nullptr;
  unsigned Owner = 0;
};

/// A convex region, with all pieces that may touch it.
struct Cell {
  Ranges Bounds;
  llvm::SmallVector<Member, FewMembers> Members;
};

/// What a cut has to save.
enum class Goal {
  /// Subtracting the members, which is dear enough to justify most cuts.
  Subtraction,
  /// Looking at each pair of members.
  Pairs
};

/// Two simpler cells that make up \p Whole, if there are any.
std::optional<std::pair<Cell, Cell>> cutInTwo(Geometry &Space,
                                              const Cell &Whole, Goal Saves);

} // namespace polycover

#endif // POLYCOVER_LIB_SUPPORT_CUTS_H
