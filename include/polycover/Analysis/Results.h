//===- Results.h - What the analysis finds --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Results hold no isl objects, so they outlive their context and can move
// between threads and processes. Sets are text in isl's notation, and integers
// are decimal text of any length. An empty string means "not given".
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_ANALYSIS_RESULTS_H
#define POLYCOVER_ANALYSIS_RESULTS_H

#include "polycover/Analysis/Picture.h"
#include "polycover/Support/Location.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace polycover {

enum class Coverage { Full, Partial, Conditional, Unknown, ReadOnly };

enum class FindingKind {
  Gap,
  OutOfBounds,
  UninitializedRead,
  Race,
  Overlap,
  DeadWrite,
  PartlyDeadWrite,
  MisalignedView
};

inline constexpr FindingKind AllFindingKinds[] = {
    FindingKind::Gap,
    FindingKind::OutOfBounds,
    FindingKind::UninitializedRead,
    FindingKind::Race,
    FindingKind::Overlap,
    FindingKind::DeadWrite,
    FindingKind::PartlyDeadWrite,
    FindingKind::MisalignedView};

/// The names in reports and options: `read-only`, `out-of-bounds`.
llvm::StringRef nameOf(Coverage Verdict);
llvm::StringRef nameOf(FindingKind Kind);

bool failsByDefault(FindingKind Kind);

struct Witness {
  struct Parameter {
    std::string Name;
    std::string Value;
  };
  std::vector<Parameter> Parameters;
  std::vector<std::string> Element;
};

struct Note {
  std::string Message;
  Location Loc;
};

struct Finding {
  FindingKind Kind = FindingKind::Gap;
  /// One line in plain words, with the element and the sizes.
  std::string Message;
  Location Loc;
  Witness Example;
  /// The statements at fault.
  std::vector<std::string> Statements;
  std::vector<Note> Notes;
  /// For out-of-bounds: the least and the greatest value of the offending
  /// subscript, at the witness's sizes.
  std::string Least, Greatest;
  /// For partly-dead-write: the elements that still need the fill.
  std::string Needed;
};

struct ArrayResult {
  std::string Name;
  Location Loc;
  Coverage Verdict = Coverage::Unknown;
  /// Why the verdict is unknown, and the place that is to blame.
  std::string Reason;
  Location ReasonLoc;

  std::string Extent, Written, Missed;
  /// Set when Extent holds only the elements that are known to exist.
  bool ExtentIsOpen = false;
  std::string FullWhen;
  std::string MissedCount;
  /// A missed element, at the smallest sizes that have one.
  std::optional<Witness> Example;

  /// Sorted by kind, then with the smallest witness first.
  std::vector<Finding> Findings;
  /// Checks that were skipped or cut short, each with its cause.
  std::vector<std::string> Skipped;

  /// The array was required to be full, and is not.
  bool FailsRequirement = false;
  /// No size is valid, so nothing was proved.
  bool HasNoValidSizes = false;

  /// At the sizes of the first witness and, if those are tiny, at larger ones.
  std::vector<Picture> Maps;
};

struct Matmul {
  std::string Statement, C, A, B;
  Location Loc;
};

struct UnitResult {
  std::string File, Name;
  std::vector<ArrayResult> Arrays;
  std::vector<Matmul> Matmuls;
  /// The parameters of all arrays, sorted; given when sizes are assumed.
  std::vector<std::string> Parameters;
  unsigned ModifiedWrites = 0;
};

} // namespace polycover

#endif // POLYCOVER_ANALYSIS_RESULTS_H
