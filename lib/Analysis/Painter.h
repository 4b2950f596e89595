//===- Painter.h - The state of elements at fixed sizes -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_ANALYSIS_PAINTER_H
#define POLYCOVER_LIB_ANALYSIS_PAINTER_H

#include "Raster.h"
#include "Subject.h"
#include "polycover/Analysis/Results.h"
#include <list>

namespace polycover {

/// Tells what happens to single elements of an array, at the sizes of a
/// witness. An access that depends on a parameter without a value is certain
/// only where it is so for all values.
class Painter {
public:
  /// \p Wanted, { Cell[] }, has to be covered; it may be null. The findings in
  /// \p Result say whether repeated writes are worth showing.
  Painter(Subject &Sub, const isl::set &Wanted, const ArrayResult &Result,
          const Witness &At);

  /// The cells of the points of \p Elements. Writer is the index of an access.
  std::vector<Picture::Cell> paint(Grid Elements);

  /// The indices that \p Dimension has; empty if its size is not known.
  Interval extent(unsigned Dimension) const;
  /// A range around those that certain accesses use, as far as they end.
  Interval reach(unsigned Dimension);

  /// Whether some number was too large, so that no result can be trusted.
  bool hasFailed() const { return IsInexact || Points.hasOverflowed(); }

private:
  enum Flag : uint8_t {
    Stored = 1,
    NotPadding = 2,
    IsWanted = 4,
    Accessed = 8,
    Touched = 16,
    Written = 32,
    WrittenOnce = 64,
    WrittenAgain = 128
  };

  /// A set whose cells get the same flags.
  struct Layer {
    const Footprint *Cells;
    uint8_t Flags;
    unsigned Writer;
  };

  void addAccess(unsigned Index, bool ShowsRepeats);
  void addSelfOverlaps(const ArrayResult &Result);
  /// Cells that are certainly in \p Cells get both kinds of flags.
  void add(const Footprint &Cells, uint8_t IfCertain, uint8_t IfPossible,
           unsigned Writer = 0);
  const Footprint &keep(const isl::set &Cells);
  static Picture::State stateOf(llvm::ArrayRef<uint8_t> Bytes);

  Subject &Sub;
  Raster Points;
  /// { : }: the valid sizes that agree with the witness.
  isl::set Sizes;
  std::vector<Layer> Layers;
  std::list<Footprint> Kept;
  bool IsInexact = false;
};

/// \p Digits as a number, if it is small enough to be drawn.
std::optional<int64_t> drawable(llvm::StringRef Digits);

} // namespace polycover

#endif // POLYCOVER_LIB_ANALYSIS_PAINTER_H
