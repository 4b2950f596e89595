//===- Results.cpp - What the analysis finds ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Analysis/Results.h"
#include "llvm/Support/ErrorHandling.h"

using namespace polycover;

llvm::StringRef polycover::nameOf(Coverage Verdict) {
  switch (Verdict) {
  case Coverage::Full:
    return "full";
  case Coverage::Partial:
    return "partial";
  case Coverage::Conditional:
    return "conditional";
  case Coverage::Unknown:
    return "unknown";
  case Coverage::ReadOnly:
    return "read-only";
  }
  llvm_unreachable("not a verdict");
}

llvm::StringRef polycover::nameOf(FindingKind Kind) {
  switch (Kind) {
  case FindingKind::Gap:
    return "gap";
  case FindingKind::OutOfBounds:
    return "out-of-bounds";
  case FindingKind::UninitializedRead:
    return "uninitialized-read";
  case FindingKind::Race:
    return "race";
  case FindingKind::Overlap:
    return "overlap";
  case FindingKind::DeadWrite:
    return "dead-write";
  case FindingKind::PartlyDeadWrite:
    return "partly-dead-write";
  case FindingKind::MisalignedView:
    return "misaligned-view";
  }
  llvm_unreachable("not a kind of finding");
}

bool polycover::failsByDefault(FindingKind Kind) {
  return Kind == FindingKind::Gap || Kind == FindingKind::OutOfBounds ||
         Kind == FindingKind::UninitializedRead || Kind == FindingKind::Race;
}
