//===- Order.h - Which access comes first ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An event is one instance of an access touching one cell:
//
//   Event[] = [Instance[] -> Cell[]]
//
// Events are only partly ordered: iterations of a parallel loop, and instances
// with the same time, can come in any order.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_ANALYSIS_ORDER_H
#define POLYCOVER_LIB_ANALYSIS_ORDER_H

#include "Subject.h"

namespace polycover {

/// How all events of one access lie to all events of another.
enum class Sequence { Before, After, Mixed };

enum class Precedes { Must, May };

/// Without an order, any event may precede any other.
bool isOrderKnown(const Array &Arr);

class Order {
public:
  explicit Order(Subject &Sub);

  /// Quick, and says Mixed when in doubt.
  Sequence compare(unsigned First, unsigned Second);

  /// { Event[] -> Event[] }: events of \p First that precede an event of
  /// \p Second on the same cell.
  isl::map link(unsigned First, unsigned Second, Precedes How);

  /// The parallel loops around both accesses, by their depth.
  llvm::SmallVector<unsigned> sharedParallelLoops(unsigned First,
                                                  unsigned Second) const;

  /// { Event[] -> Event[] }: events on the same cell, in different iterations
  /// of one execution of \p Loop.
  isl::map linkAcross(unsigned First, unsigned Second, unsigned Loop);

private:
  /// { Instance[] -> Instance[] }
  isl::map allPairs(unsigned First, unsigned Second) const;
  isl::map precedesInTree(unsigned First, unsigned Second, Precedes How) const;
  isl::map precedesInSchedule(unsigned First, unsigned Second,
                              Precedes How) const;
  /// Whether \p First precedes \p Second in the same instance of a statement.
  bool precedesInStatement(unsigned First, unsigned Second) const;

  isl::map onSameCell(unsigned First, unsigned Second, const isl::map &Pairs);

  /// Bounds on the leading dimensions of the times of an access.
  llvm::ArrayRef<Interval> times(unsigned Index);

  Subject &Sub;
  bool IsKnown;
  Geometry TimeSpace;
  std::vector<llvm::SmallVector<Interval, 2>> Times;
};

/// { Event[] } to { Cell[] }
inline isl::set cellsOfEvents(const isl::set &Events) {
  return Events.unwrap().range();
}

} // namespace polycover

#endif // POLYCOVER_LIB_ANALYSIS_ORDER_H
