//===- Counters.h - Totals over results -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_REPORT_COUNTERS_H
#define POLYCOVER_REPORT_COUNTERS_H

#include "polycover/Analysis/Results.h"
#include "llvm/Support/raw_ostream.h"
#include <cstdint>
#include <map>

namespace polycover {

/// LLVM's own statistics are compiled out of its release builds, so the tool
/// and the plugins keep these.
class Counters {
public:
  void add(const UnitResult &Unit);

  uint64_t count(Coverage Verdict) const;
  uint64_t count(FindingKind Kind) const;

  /// Prints in the layout of LLVM's -stats, which leaves out zeros.
  void print(llvm::raw_ostream &OS) const;

private:
  std::map<Coverage, uint64_t> Verdicts;
  std::map<FindingKind, uint64_t> Findings;
  uint64_t ModifiedWrites = 0;
  uint64_t Matmuls = 0;
};

} // namespace polycover

#endif // POLYCOVER_REPORT_COUNTERS_H
