//===- Sketch.h - isl's constraints as small integers ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_SUPPORT_SKETCH_H
#define POLYCOVER_LIB_SUPPORT_SKETCH_H

#include "polycover/Support/Footprint.h"

namespace polycover {

/// The constraints of a basic set, read out of isl once for each pattern.
struct Sketch {
  /// The coefficients of 1, the placeholders, the variables and the floors.
  /// Empty if one of them is too large.
  using Row = llvm::SmallVector<int64_t, 12>;
  struct Floor {
    Row Numerator;
    int64_t Divisor = 1;
  };
  llvm::SmallVector<Floor, 0> Floors;
  llvm::SmallVector<Row, 0> NonNegative;
  isl::basic_set Source;
};

std::vector<Sketch> sketchOf(const isl::set &Set);

/// Appends to \p Output the pieces of \p Shape, with \p Constants for its
/// placeholders and \p Variables of \p Table for its other columns.
void stamp(const Sketch &Shape, llvm::ArrayRef<int64_t> Constants,
           llvm::ArrayRef<unsigned> Variables, Forms &Table, Footprint &Output);

} // namespace polycover

#endif // POLYCOVER_LIB_SUPPORT_SKETCH_H
