//===- Report.cpp - What fails a run --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Report/Report.h"
#include "polycover/Report/Counters.h"
#include "polycover/Report/Wording.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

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

std::string polycover::summarize(const Report &Run) {
  Counters Totals;
  uint64_t Arrays = 0, Unmet = 0, Failing = 0, Harmless = 0;
  for (const UnitResult &Unit : Run.Units) {
    Totals.add(Unit);
    Arrays += Unit.Arrays.size();
    for (const ArrayResult &Array : Unit.Arrays)
      Unmet += Array.FailsRequirement;
  }
  for (FindingKind Kind : AllFindingKinds)
    (Run.Failing.count(Kind) ? Failing : Harmless) += Totals.count(Kind);

  std::vector<std::string> Faults, Verdicts;
  for (auto [Count, Noun] : {std::pair(uint64_t(Run.Errors.size()), "error"),
                             {Unmet, "unmet requirement"},
                             {Failing, "failing finding"},
                             {Harmless, "advisory finding"}})
    if (Count != 0)
      Faults.push_back(counted(Count, Noun));
  for (Coverage Verdict : VerdictsWorstFirst)
    if (uint64_t Count = Totals.count(Verdict))
      Verdicts.push_back((Twine(Count) + " " + nameOf(Verdict)).str());

  return (Faults.empty() ? "no findings" : join(Faults, ", ")) + "; " +
         counted(Arrays, "array") + (Verdicts.empty() ? "" : ": ") +
         join(Verdicts, ", ");
}
