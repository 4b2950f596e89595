//===- Legend.h - The words that go with a picture ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_REPORT_LEGEND_H
#define POLYCOVER_LIB_REPORT_LEGEND_H

#include "polycover/Analysis/Picture.h"
#include "llvm/ADT/StringRef.h"

namespace polycover {

/// Such as "A[0, :, :] at n = 4".
std::string describePlane(llvm::StringRef Array, const Picture &Map);

/// Such as "out of bounds".
llvm::StringRef describeState(Picture::State State);

/// Such as "store at line 7".
std::string describeWriter(const Picture::Writer &Writer);

/// The letter that stands for a writer. All beyond Picture::WritersWithLetters
/// share one.
char letterOfWriter(unsigned Writer);

/// What a picture shows, so that its legend lists nothing else.
struct Legend {
  explicit Legend(const Picture &Map);

  /// All but Absent and Written, in the order of their declaration.
  std::vector<Picture::State> States;
  bool HasWitness = false;
};

} // namespace polycover

#endif // POLYCOVER_LIB_REPORT_LEGEND_H
