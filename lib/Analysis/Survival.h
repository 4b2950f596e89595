//===- Survival.h - What happens to a written value -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_ANALYSIS_SURVIVAL_H
#define POLYCOVER_LIB_ANALYSIS_SURVIVAL_H

#include "Order.h"

namespace polycover {

/// Follows the values that one write stores. A value is observable if it may
/// be read before it is overwritten, or is never overwritten.
class Survival {
public:
  /// Writes that are at least as certain as \p Sure overwrite.
  Survival(Subject &Sub, Order &Time, unsigned Write, Certainty Sure);

  /// The other writes that may overwrite some of it, in the order of the array.
  llvm::ArrayRef<unsigned> overwriters() const { return Overwriters; }

  /// Whether no value is observable; stops at the first that is.
  bool isDead();

  /// { Cell[] }: the cells with an observable value.
  isl::set observableCells();

private:
  /// One way to be observed: by a read, or by outliving the unit.
  struct Observer {
    std::optional<unsigned> Read;
    /// Writes that come wholly in between, and those that may in part.
    llvm::SmallVector<unsigned> Shielding, Interleaved;
    bool NeedsEvents = false;
  };

  bool overwrites(unsigned Index);
  Observer endOfUnit();
  std::optional<Observer> reader(unsigned Index);
  llvm::SmallVector<const Footprint *> reach(const Observer &By);
  bool sees(const Observer &By);
  isl::set cellsSeen(const Observer &By);

  Subject &Sub;
  Order &Time;
  unsigned Write;
  Certainty Sure;
  llvm::SmallVector<unsigned> Around, Overwriters;
};

} // namespace polycover

#endif // POLYCOVER_LIB_ANALYSIS_SURVIVAL_H
