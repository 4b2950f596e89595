//===- Drawing.h - Makes the picture of an array --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_ANALYSIS_DRAWING_H
#define POLYCOVER_LIB_ANALYSIS_DRAWING_H

#include "Subject.h"
#include "polycover/Analysis/Options.h"
#include "polycover/Analysis/Results.h"

namespace polycover {

/// Whether \p Detail asks for a picture of \p Result.
bool needsPicture(const ArrayResult &Result, PictureDetail Detail);

/// Draws at the sizes of the first witness in \p Result. \p Wanted, { Cell[] },
/// is what has to be covered, or null. There is no picture of an array that is
/// always empty, or whose indices or elements are far too large.
std::optional<Picture> drawPicture(Subject &Sub, const isl::set &Wanted,
                                   const ArrayResult &Result,
                                   PictureDetail Detail);

} // namespace polycover

#endif // POLYCOVER_LIB_ANALYSIS_DRAWING_H
