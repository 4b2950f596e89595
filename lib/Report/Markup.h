//===- Markup.h - Text inside HTML and SVG --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_REPORT_MARKUP_H
#define POLYCOVER_LIB_REPORT_MARKUP_H

#include "polycover/Report/Wording.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace polycover {

/// `OS << AsText{Name}` prints Name so that it cannot become markup.
struct AsText {
  llvm::StringRef Text;
};

inline llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, AsText Value) {
  llvm::printHTMLEscaped(printable(Value.Text), OS);
  return OS;
}

} // namespace polycover

#endif // POLYCOVER_LIB_REPORT_MARKUP_H
