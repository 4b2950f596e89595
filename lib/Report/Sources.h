//===- Sources.h - Source lines for reports -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_REPORT_SOURCES_H
#define POLYCOVER_LIB_REPORT_SOURCES_H

#include "polycover/Report/Report.h"
#include "llvm/Support/SourceMgr.h"

namespace polycover {

/// A source line that is safe to show: printable, without tabs, and cut down to
/// the width of a screen.
struct Excerpt {
  /// The line, split where the location points.
  std::string Before, After;
  /// The columns that Before takes on a terminal.
  unsigned Indent = 0;
};

/// Reads each file once, and only when one of its lines is asked for.
class Sources {
public:
  explicit Sources(const Report &Run) : Run(Run) {}

  /// Gives nothing for the place that was asked for last, so that a note does
  /// not repeat the line of its finding.
  std::optional<Excerpt> nextExcerpt(const Location &Loc);
  void startFinding() { LastShown = {}; }

  /// The column of \p Loc in characters rather than bytes.
  unsigned characterColumn(const Location &Loc);

private:
  /// The bytes of the line, split at the column.
  std::optional<std::pair<llvm::StringRef, llvm::StringRef>>
  splitLine(const Location &Loc);
  unsigned open(llvm::StringRef Name);

  const Report &Run;
  Location LastShown;
  llvm::SourceMgr Files;
  /// 0 for a file that cannot be read.
  llvm::StringMap<unsigned> Buffers;
};

} // namespace polycover

#endif // POLYCOVER_LIB_REPORT_SOURCES_H
