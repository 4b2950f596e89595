//===- Oracle.h - The answers, by visiting every point --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Shares no code and no method with the checker: it runs a program at each
// valid size, and applies the definitions to the list of its accesses.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_TEST_UNIT_ORACLE_H
#define POLYCOVER_TEST_UNIT_ORACLE_H

#include "RandomProgram.h"
#include "polycover/Analysis/Results.h"
#include <map>
#include <set>

namespace polycover::test {

struct Truth {
  struct AtSize {
    std::set<Point> Extent, Written, Missed;
    bool IsCovered = false;
    std::map<FindingKind, std::set<Point>> Faults;
  };
  std::map<Point, AtSize> Sizes;
  Coverage Verdict = Coverage::Unknown;
  /// For a partial array, if it is the same at every size.
  std::optional<size_t> MissedCount;
  /// By their index.
  std::set<size_t> DeadStatements;
};

Truth runEverySize(const RandomProgram &Program);

} // namespace polycover::test

#endif // POLYCOVER_TEST_UNIT_ORACLE_H
