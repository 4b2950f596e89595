//===- Counters.cpp - Totals over results ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Report/Counters.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace polycover;

void Counters::add(const UnitResult &Unit) {
  for (const ArrayResult &Array : Unit.Arrays) {
    ++Verdicts[Array.Verdict];
    for (const Finding &Found : Array.Findings)
      ++Findings[Found.Kind];
  }
  ModifiedWrites += Unit.ModifiedWrites;
  Matmuls += Unit.Matmuls.size();
}

uint64_t Counters::count(Coverage Verdict) const {
  auto Found = Verdicts.find(Verdict);
  return Found == Verdicts.end() ? 0 : Found->second;
}

uint64_t Counters::count(FindingKind Kind) const {
  auto Found = Findings.find(Kind);
  return Found == Findings.end() ? 0 : Found->second;
}

void Counters::print(raw_ostream &OS) const {
  std::vector<std::pair<uint64_t, std::string>> Rows = {
      {count(Coverage::Full), "fully covered arrays"},
      {count(Coverage::Partial), "partially covered arrays"},
      {count(Coverage::Conditional), "conditionally covered arrays"},
      {count(Coverage::Unknown), "undecided arrays"},
      {ModifiedWrites, "modified write accesses"},
      {Matmuls, "detected matmul patterns"}};
  for (auto [Kind, Count] : Findings)
    Rows.emplace_back(Count, (nameOf(Kind) + " findings").str());

  unsigned Width = std::to_string(max_element(Rows)->first).size();
  std::string Rule = "===" + std::string(73, '-') + "===\n";
  OS << Rule << indent(26) << "... Statistics Collected ...\n" << Rule << '\n';
  for (const auto &[Count, What] : Rows)
    if (Count != 0)
      OS << format_decimal(Count, Width) << " polly-write-coverage - Number of "
         << What << '\n';
  OS << '\n';
}
