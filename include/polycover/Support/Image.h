//===- Image.h - The range of a map, in plain terms -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_SUPPORT_IMAGE_H
#define POLYCOVER_SUPPORT_IMAGE_H

#include "isl/isl-noexceptions.h"

namespace polycover {

/// The range of \p Map, with a definition for each existential variable.
isl::set explicitRange(const isl::map &Map);

} // namespace polycover

#endif // POLYCOVER_SUPPORT_IMAGE_H
