//===- TextMap.h - A picture for the terminal -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_REPORT_TEXTMAP_H
#define POLYCOVER_LIB_REPORT_TEXTMAP_H

#include "polycover/Analysis/Picture.h"
#include "llvm/Support/raw_ostream.h"

namespace polycover {

/// Draws the detail of \p Map with one character for each element.
void writeTextMap(const Picture &Map, llvm::raw_ostream &OS);

} // namespace polycover

#endif // POLYCOVER_LIB_REPORT_TEXTMAP_H
