//===- Check.cpp - Runs all checks on a unit ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Analysis/Check.h"
#include "ArrayCheck.h"
#include "Checks.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"
#include <set>

using namespace llvm;
using namespace polycover;

static int severity(Coverage Verdict) {
  switch (Verdict) {
  case Coverage::Partial:
    return 3;
  case Coverage::Conditional:
    return 2;
  case Coverage::Unknown:
    return 1;
  default:
    return 0;
  }
}

/// Keeps the worse verdict of two ends of a value chain, and all findings.
static void mergeEnd(ArrayResult &Known, ArrayResult Next) {
  if (severity(Next.Verdict) > severity(Known.Verdict))
    std::swap(Known, Next);
  Known.FailsRequirement |= Next.FailsRequirement;
  for (Finding &New : Next.Findings)
    addUnlessRepeated(std::move(New), Known.Findings);
  for (std::string &Note : Next.Skipped)
    if (!is_contained(Known.Skipped, Note))
      Known.Skipped.push_back(std::move(Note));
}

static std::vector<std::string> parametersOf(const Unit &Input) {
  std::set<std::string> Names;
  for (const Array &Arr : Input.Arrays) {
    auto Add = [&](const isl::space &Space) {
      for (std::string &Name :
           parameterNames(isl::set::universe(Space.params())))
        Names.insert(std::move(Name));
    };
    Add(Arr.ValidSizes.get_space());
    for (const isl::pw_aff &Size : Arr.Shape)
      Add(Size.get_space());
    for (const Access &Acc : Arr.Accesses)
      if (Acc.Cells.constants().empty())
        Add(Acc.Cells.pattern().get_space());
  }
  return {Names.begin(), Names.end()};
}

Expected<UnitResult> polycover::checkUnit(const Unit &Input,
                                          const UserSizes &Sizes,
                                          const CheckOptions &Options) {
  UnitResult Result{Input.File, Input.Name};
  Result.ModifiedWrites = Input.ModifiedWrites;
  if (!Sizes.assumed().is_null())
    Result.Parameters = parametersOf(Input);

  for (const Array &Arr : Input.Arrays) {
    isl::set Region = Sizes.regionOf(Arr.Name);
    if (!Region.is_null() && Arr.Obstacle.empty() &&
        numDims(Region) != Arr.Shape.size())
      return createStringError("--region gives " + Twine(numDims(Region)) +
                               " subscripts for '" + Arr.Name +
                               "', which has " + Twine(Arr.Shape.size()));
    ArrayResult Checked = checkArray(Arr, Sizes, Options);
    if (Arr.IsAnotherEnd && !Result.Arrays.empty())
      mergeEnd(Result.Arrays.back(), std::move(Checked));
    else
      Result.Arrays.push_back(std::move(Checked));
  }

  if (Options.Enabled.Matmul)
    for (const ProductCandidate &Candidate : Input.Products) {
      if (Candidate.Domain.is_null())
        continue;
      Budget Limit(Candidate.Domain.ctx(), Options.Budget);
      if (std::optional<Matmul> Product = matchMatmul(Candidate);
          Product && !Limit.failed())
        Result.Matmuls.push_back(std::move(*Product));
    }
  return Result;
}
