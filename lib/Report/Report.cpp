//===- Report.cpp - What fails a run --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Report/Report.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace polycover;

std::set<FindingKind> polycover::defaultFailingKinds() {
  auto Kinds = make_filter_range(AllFindingKinds, failsByDefault);
  return {Kinds.begin(), Kinds.end()};
}

bool Report::fails(const ArrayResult &Array) const {
  return Array.FailsRequirement ||
         any_of(Array.Findings,
                [&](const Finding &Found) { return fails(Found); });
}

bool Report::fails() const {
  return any_of(Units, [&](const UnitResult &Unit) {
    return any_of(Unit.Arrays,
                  [&](const ArrayResult &Array) { return fails(Array); });
  });
}
