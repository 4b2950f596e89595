//===- JSCoPFuzzer.cpp - Any bytes as a JSCoP file ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Fuzzing.h"

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  polycover::checkAnything({Data, Size}, {});
  return 0;
}
