//===- Checks.h - The checks on one array ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each runs under a Budget, and its output is used only if that did not fail.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_ANALYSIS_CHECKS_H
#define POLYCOVER_LIB_ANALYSIS_CHECKS_H

#include "Evidence.h"
#include "Order.h"
#include "polycover/Analysis/Options.h"

namespace polycover {

/// What is asked about the coverage of an array.
struct CoverageQuery {
  /// { Element[] }: the part that has to be covered, or null for all.
  isl::set Region;
  /// Whether every missed element is a gap.
  bool IsRequired = false;
};

/// What coverage leaves open, as disjoint sets { Cell[] }.
struct Shortfall {
  /// The cells that are known to exist, and those of them that have to be
  /// covered.
  isl::set Known, Wanted;
  /// { : }: the sizes that the verdict is taken over.
  isl::set Judged;
  /// The wanted cells that no must-write covers.
  std::vector<isl::set> Unproved;
  /// The wanted cells that no write touches.
  std::vector<isl::set> Missed;
};

/// Gives the verdict and finds the gap.
Shortfall checkCoverage(Subject &Sub, const CoverageQuery &Query,
                        ArrayResult &Result, FindingList &Found);

/// Fills in the number of missed elements.
void countMissed(Subject &Sub, const Shortfall &Rest, ArrayResult &Result);

/// Fills in the extent and the written and missed elements.
void spellSets(Subject &Sub, const Shortfall &Rest, SetDetail Sets,
               ArrayResult &Result);

void checkBounds(Subject &Sub, FindingList &Found);
void checkReads(Subject &Sub, Order &Time, FindingList &Found);
void checkOverlap(Subject &Sub, Order &Time, FindingList &Found);
void checkRaces(Subject &Sub, Order &Time, FindingList &Found);
void checkDeadWrites(Subject &Sub, Order &Time, FindingList &Found);

std::optional<Matmul> matchMatmul(const ProductCandidate &Candidate);

} // namespace polycover

#endif // POLYCOVER_LIB_ANALYSIS_CHECKS_H
