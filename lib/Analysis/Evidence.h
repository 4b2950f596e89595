//===- Evidence.h - The smallest example of a fault -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_ANALYSIS_EVIDENCE_H
#define POLYCOVER_LIB_ANALYSIS_EVIDENCE_H

#include "Subject.h"
#include "polycover/Analysis/Results.h"
#include <map>

namespace polycover {

/// A point of a set at the smallest sizes that have one: sizes that are not
/// negative if there are any, then the least sum, then lexicographic order.
struct Evidence {
  /// { : }: just those sizes.
  isl::set Sizes;
  /// The point; an element's subscripts come first.
  std::vector<isl::val> Point;
  Witness Example;
  /// The sizes that matter, as " when n = 1 and m = 2", or nothing.
  std::string When;

  /// Orders by size, and then by element.
  bool operator<(const Evidence &Other) const;
  std::vector<isl::val> Rank;
};

/// The part of \p Set that is there whatever the opaque parameters are, within
/// \p Sizes, { : }. The result has no opaque parameter.
isl::set regardlessOfOpaque(const Subject &Sub, const isl::set &Set,
                            const isl::set &Sizes);

/// The part of \p Set that is certain to occur in some run.
isl::set certainPart(const Subject &Sub, const isl::set &Set);

/// Evidence for the certain part of the union of \p Parts, if there is one.
std::optional<Evidence> findEvidence(const Subject &Sub,
                                     llvm::ArrayRef<isl::set> Parts);

/// The same for an access that is a fault in \p Parts. One that needs arguments
/// which no caller passes is none.
std::optional<Evidence> findBadAccess(const Subject &Sub,
                                      std::vector<isl::set> Parts);

/// Adds \p New after the \p Findings of its kind, unless one says the same.
void addUnlessRepeated(Finding New, std::vector<Finding> &Findings);

/// Gathers the findings on an array.
class FindingList {
public:
  /// More findings of one kind would tell the reader nothing new.
  static constexpr unsigned MostOfAKind = 10;

  /// Returns the new finding, to which more can be added.
  Finding &add(FindingKind Kind, const Evidence &Proof, Location Loc,
               std::string Message);

  /// Whether the search for \p Kind can stop.
  bool hasEnough(FindingKind Kind) const;

  /// Moves the findings into \p Result, in the order that it documents.
  void moveTo(ArrayResult &Result);

private:
  std::multimap<std::pair<FindingKind, Evidence>, Finding> Found;
  unsigned Counts[std::size(AllFindingKinds)] = {};
};

} // namespace polycover

#endif // POLYCOVER_LIB_ANALYSIS_EVIDENCE_H
