//===- Report.h - The report formats --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_REPORT_REPORT_H
#define POLYCOVER_REPORT_REPORT_H

#include "polycover/Analysis/Results.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/raw_ostream.h"
#include <set>

namespace polycover {

/// An input that could not be checked, or an option that fits no input.
struct InputError {
  /// Empty if no one file is at fault.
  std::string File;
  /// Names the file, the place and the cause. It may have several lines.
  std::string Message;
};

inline constexpr Coverage VerdictsWorstFirst[] = {
    Coverage::Partial, Coverage::Conditional, Coverage::Unknown, Coverage::Full,
    Coverage::ReadOnly};

std::set<FindingKind> defaultFailingKinds();

/// All that one run found.
struct Report {
  std::vector<UnitResult> Units;
  std::vector<InputError> Errors;
  /// The kinds of finding that fail the run.
  std::set<FindingKind> Failing = defaultFailingKinds();
  /// Where the text of a file is kept that cannot be opened by its name, such
  /// as `<stdin>`.
  llvm::StringMap<std::string> Copies;

  bool fails(const Finding &Found) const { return Failing.count(Found.Kind); }
  /// Whether \p Array has a failing finding or an unmet requirement.
  bool fails(const ArrayResult &Array) const;
  /// Whether any array fails.
  bool fails() const;
};

/// Such as "1 failing finding; 2 arrays: 1 partial, 1 full".
std::string summarize(const Report &Run);

/// Which arrays the text report lists.
enum class Listing { Notable, Everything };

/// Uses colour if \p OS has it enabled. Errors are left to writeErrors.
void writeText(const Report &Run, Listing Listed, llvm::raw_ostream &OS);
void writeErrors(const Report &Run, llvm::raw_ostream &OS);
void writeJSON(const Report &Run, llvm::raw_ostream &OS);
void writeSARIF(const Report &Run, llvm::raw_ostream &OS);
void writeHTML(const Report &Run, llvm::raw_ostream &OS);

} // namespace polycover

#endif // POLYCOVER_REPORT_REPORT_H
