//===- SVG.h - A picture for the HTML page --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_REPORT_SVG_H
#define POLYCOVER_LIB_REPORT_SVG_H

#include "polycover/Analysis/Picture.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

namespace polycover {

/// The patterns and styles that all maps on a page share.
void writeSVGDefinitions(llvm::raw_ostream &OS);

/// The panels of \p Map, with their captions and legend.
void writeSVGMap(llvm::StringRef Array, const Picture &Map,
                 llvm::raw_ostream &OS);

} // namespace polycover

#endif // POLYCOVER_LIB_REPORT_SVG_H
