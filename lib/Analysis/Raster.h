//===- Raster.h - Which points of a grid a set holds ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_ANALYSIS_RASTER_H
#define POLYCOVER_LIB_ANALYSIS_RASTER_H

#include "polycover/Support/Footprint.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"

namespace polycover {

/// For each dimension, some of its indices in ascending order. The points are
/// all their combinations, numbered in lexicographic order.
using Grid = std::vector<std::vector<int64_t>>;

size_t numPoints(const Grid &Points);

/// Evaluates footprints at fixed sizes. That takes no isl operation, so it is
/// cheap even for thousands of writes.
class Raster {
public:
  Raster(Forms &Space, llvm::StringMap<int64_t> Sizes)
      : Space(Space), Sizes(std::move(Sizes)) {}

  /// Whether \p Set is exact, and uses no parameter that lacks a value.
  bool canEvaluate(const Footprint &Set);

  /// Visits the number of each point of \p Points in \p Set, once for each
  /// piece that holds it.
  void forEachPoint(const Footprint &Set, const Grid &Points,
                    llvm::function_ref<void(size_t)> Visit);

  /// A range that holds the indices of \p Part in \p Dimension.
  Interval reach(const Piece &Part, unsigned Dimension);

  /// Whether a value was too large, so that no result can be trusted.
  bool hasOverflowed() const { return Overflowed; }

private:
  struct Needs {
    /// The number of leading dimensions.
    unsigned Depth = 0;
    bool LacksSize = false;
  };
  Needs needsOf(const Linear &Terms) const;
  Needs needsOf(unsigned Form);
  WideInt evaluate(const Linear &Terms);
  void descend(const Piece &Part, const Grid &Points, size_t Number,
               llvm::function_ref<void(size_t)> Visit);

  Forms &Space;
  llvm::StringMap<int64_t> Sizes;
  std::vector<std::optional<Needs>> NeedsOfForms;
  /// The value of each parameter of Space, by its index.
  std::vector<int64_t> Parameters;
  /// The leading indices of the point under test.
  llvm::SmallVector<int64_t> Point;
  bool Overflowed = false;
};

} // namespace polycover

#endif // POLYCOVER_LIB_ANALYSIS_RASTER_H
