//===- Seeds.h - Which random programs to try -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_TEST_UNIT_SEEDS_H
#define POLYCOVER_TEST_UNIT_SEEDS_H

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringRef.h"
#include "gtest/gtest.h"
#include <cstdlib>

namespace polycover::test {

/// The first \p Count seeds, or those that POLYCOVER_SEEDS=FIRST:COUNT chooses.
inline auto seeds(uint64_t Count) {
  uint64_t First = 0;
  if (const char *Choice = std::getenv("POLYCOVER_SEEDS")) {
    auto [From, HowMany] = llvm::StringRef(Choice).split(':');
    EXPECT_FALSE(From.getAsInteger(10, First) ||
                 HowMany.getAsInteger(10, Count));
  }
  return llvm::seq(First, First + Count);
}

} // namespace polycover::test

#endif // POLYCOVER_TEST_UNIT_SEEDS_H
