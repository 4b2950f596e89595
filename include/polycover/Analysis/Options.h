//===- Options.h - What to check ------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_ANALYSIS_OPTIONS_H
#define POLYCOVER_ANALYSIS_OPTIONS_H

#include "polycover/Model/UserSizes.h"
#include "polycover/Support/Budget.h"
#include <string>
#include <vector>

namespace polycover {

struct Checks {
  bool Coverage = true;
  bool Bounds = true;  ///< out-of-bounds and misaligned-view
  bool Reads = true;   ///< uninitialized-read
  bool Overlap = true; ///< overlap and race
  bool DeadWrites = true;
  bool Matmul = true;
};

/// Which of `extent`, `written` and `missed` are spelled out in the results.
enum class SetDetail { None, Small, All };

/// Which arrays get a picture.
enum class PictureDetail { None, WithFindings, All };

struct CheckOptions {
  Checks Enabled;
  SizeOptions Sizes;
  /// The arrays that have to be full; `all` stands for every written array.
  std::vector<std::string> Required;
  /// The operations that each check may spend on one array.
  uint64_t Budget = DefaultBudget;
  SetDetail Sets = SetDetail::None;
  PictureDetail Pictures = PictureDetail::None;
};

} // namespace polycover

#endif // POLYCOVER_ANALYSIS_OPTIONS_H
