//===- Picture.h - A map of who writes where ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_ANALYSIS_PICTURE_H
#define POLYCOVER_ANALYSIS_PICTURE_H

namespace polycover {

struct Picture {};

} // namespace polycover

#endif // POLYCOVER_ANALYSIS_PICTURE_H
