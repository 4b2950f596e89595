//===- JSCoPFrontEnd.h - The driver's own front end -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_DRIVER_JSCOPFRONTEND_H
#define POLYCOVER_LIB_DRIVER_JSCOPFRONTEND_H

#include "polycover/Driver/FrontEnd.h"

namespace polycover {

llvm::Expected<std::vector<UnitResult>> checkJSCoP(const Input &File,
                                                   const Request &Asked);

} // namespace polycover

#endif // POLYCOVER_LIB_DRIVER_JSCOPFRONTEND_H
