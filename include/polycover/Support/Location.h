//===- Location.h - A place in a source file ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_SUPPORT_LOCATION_H
#define POLYCOVER_SUPPORT_LOCATION_H

#include <string>

namespace polycover {

/// Lines and columns start at 1; 0 and an empty file mean "not known".
struct Location {
  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;
};

} // namespace polycover

#endif // POLYCOVER_SUPPORT_LOCATION_H
