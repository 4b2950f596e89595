//===- Drawing.h - Makes the picture of an array --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_ANALYSIS_DRAWING_H
#define POLYCOVER_LIB_ANALYSIS_DRAWING_H

#include "Checks.h"
#include "polycover/Analysis/Options.h"
#include "polycover/Analysis/Results.h"

namespace polycover {

/// Whether \p Detail asks for a picture of \p Result.
bool needsPicture(const ArrayResult &Result, PictureDetail Detail);

/// The Maps for \p Result; \p Rest is empty if coverage was not checked. There
/// are none of an array that is always empty, or whose indices or elements are
/// far too large.
std::vector<Picture> drawPictures(Subject &Sub, const Shortfall &Rest,
                                  const ArrayResult &Result,
                                  PictureDetail Detail);

} // namespace polycover

#endif // POLYCOVER_LIB_ANALYSIS_DRAWING_H
