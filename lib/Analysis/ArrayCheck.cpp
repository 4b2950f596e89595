//===- ArrayCheck.cpp - Runs all checks on one array ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ArrayCheck.h"
#include "Checks.h"
#include "Drawing.h"
#include "Extent.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>

using namespace llvm;
using namespace polycover;

/// An array with many accesses gets more, but not so much that it could hang.
static uint64_t allowanceFor(const Array &Arr, uint64_t Budget) {
  return SaturatingMultiply<uint64_t>(Budget,
                                      1 + std::sqrt(Arr.Accesses.size()) / 8);
}

namespace {
class ArrayChecker {
public:
  ArrayChecker(const Array &Arr, const UserSizes &Sizes,
               const CheckOptions &Options)
      : Arr(Arr), Sizes(Sizes), Options(Options),
        Allowance(allowanceFor(Arr, Options.Budget)),
        Result{Arr.Name, Arr.Loc} {}

  ArrayResult run() {
    bool IsWritten =
        any_of(Arr.Accesses, [](const Access &Acc) { return Acc.isWrite(); });
    if (!Arr.Obstacle.empty() || !isComplete(Arr)) {
      Result.Reason =
          Arr.Obstacle.empty() ? "isl could not build its model" : Arr.Obstacle;
      Result.FailsRequirement = isRequired(/*IsWritten=*/true);
      return std::move(Result);
    }

    // It matters only for being read-only, and for `--require=all`.
    if (IsWritten && (!Arr.IsFresh || !Options.Required.empty()))
      attempt([&] { IsWritten = isEverWritten(); },
              [&](StringRef) { IsWritten = true; });
    bool IsRequired = isRequired(IsWritten);
    judge(IsWritten, IsRequired);
    Result.FailsRequirement = IsRequired && Result.Verdict != Coverage::Full;
    if (!Result.HasNoValidSizes)
      findFaults();
    Found.moveTo(Result);
    if (needsPicture(Result, Options.Pictures))
      attempt(
          [&] {
            Result.Maps =
                drawPictures(subject(), Rest, Result, Options.Pictures);
          },
          [&](StringRef) { Result.Maps.clear(); });
    return std::move(Result);
  }

private:
  bool isRequired(bool IsWritten) const {
    return is_contained(Options.Required, Arr.Name) ||
           (IsWritten && is_contained(Options.Required, "all"));
  }

  Subject &subject() {
    if (!Sub)
      Sub.emplace(Arr, Sizes.assumed());
    return *Sub;
  }

  Order &order() {
    if (!Time)
      Time.emplace(subject());
    return *Time;
  }

  /// Runs \p Step under a budget of its own. If that fails, all that it found
  /// is dropped, and \p OnFailure gets the cause.
  void attempt(function_ref<void()> Step,
               function_ref<void(StringRef)> OnFailure) {
    Budget Limit(Arr.ValidSizes.ctx(), Allowance);
    FindingList Before = Found;
    Step();
    if (!Limit.failed())
      return;
    // What was too hard for one check tends to be for the next.
    Allowance = std::max<uint64_t>(Allowance / 4, 1);
    Found = std::move(Before);
    Time.reset();
    Sub.reset();
    OnFailure(Limit.spent() ? "the work budget is spent; --budget raises it"
                            : "isl failed on it");
  }

  void attempt(StringRef What, function_ref<void()> Step) {
    attempt(Step, [&](StringRef Cause) {
      Result.Skipped.push_back((What + " was skipped: " + Cause).str());
    });
  }

  bool isEverWritten() {
    // An output stays one, even at assumed sizes that skip its writes.
    if (!Sizes.assumed().is_null())
      return true;
    Subject &Sub = subject();
    return any_of(writesOf(Sub, Certainty::May), [&](unsigned Write) {
      if (!Sub.access(Write).Views.empty())
        return !isEmpty(
            Sub.access(Write).Cells.get().intersect_params(Sub.sizes()));
      return !isCovered(Sub.geometry(),
                        {&Sub.footprint(Write), &Sub.sizesFootprint()}, {});
    });
  }

  void judge(bool IsWritten, bool IsRequired) {
    bool IsReadOnly = !Arr.IsFresh && !IsWritten;
    if (!Options.Enabled.Coverage && !IsRequired)
      Result.Reason = "coverage was not checked";
    else if (!IsReadOnly || IsRequired)
      attempt([&] { Rest = cover(IsRequired); },
              [&](StringRef Cause) {
                Rest = {};
                Result = {Arr.Name, Arr.Loc, Coverage::Unknown, Cause.str()};
              });
    if (IsReadOnly) {
      Result.Verdict = Coverage::ReadOnly;
      Result.Reason.clear();
    }

    // The verdict stands, even if these run out of budget.
    auto Describe = [&](StringRef What,
                        function_ref<void(ArrayResult &)> Step) {
      ArrayResult Described = Result;
      attempt(What, [&] { Step(Described); });
      if (Described.Skipped.size() == Result.Skipped.size())
        Result = std::move(Described);
    };
    Describe("counting the missed elements", [&](ArrayResult &Into) {
      if (!Rest.Wanted.is_null())
        countMissed(subject(), Rest, Into);
    });
    if (Options.Sets != SetDetail::None)
      Describe("spelling out the sets", [&](ArrayResult &Into) {
        spellSets(subject(), Rest, Options.Sets, Into);
      });
  }

  Shortfall cover(bool IsRequired) {
    Subject &Sub = subject();
    Result.ExtentIsOpen = Sub.isOpen();
    if (isCovered(Sub.geometry(), &Sub.sizesFootprint(), {})) {
      Result.HasNoValidSizes = true;
      Result.Reason = "no size is valid";
      return {};
    }
    return checkCoverage(Sub, {Sizes.regionOf(Arr.Name), IsRequired}, Result,
                         Found);
  }

  void findFaults() {
    unsigned Reads = count_if(Arr.Accesses,
                              [](const Access &Acc) { return !Acc.isWrite(); });
    unsigned Writes = Arr.Accesses.size() - Reads;
    const Checks &Enabled = Options.Enabled;
    auto InOrder = [&](StringRef What,
                       void (*Check)(Subject &, Order &, FindingList &)) {
      if (isOrderKnown(Arr))
        attempt(What, [&] { Check(subject(), order(), Found); });
      else
        Result.Skipped.push_back(
            (What + " was skipped: there is no schedule").str());
    };

    if (Enabled.Bounds &&
        (!Arr.Placements.empty() || any_of(Arr.Accesses, [](const Access &Acc) {
          return Acc.Sure == Certainty::Must;
        })))
      attempt("the check of bounds", [&] { checkBounds(subject(), Found); });
    if (Enabled.Reads && Arr.IsFresh && Reads > 0)
      InOrder("the check for unwritten reads", checkReads);
    if (Enabled.Overlap && Writes > 0) {
      attempt("the check for races",
              [&] { checkRaces(subject(), order(), Found); });
      if (Reads > 0)
        InOrder("the check for overlaps", checkOverlap);
      else
        attempt("the check for overlaps",
                [&] { checkOverlap(subject(), order(), Found); });
    }
    if (Enabled.DeadWrites && Writes > 0)
      InOrder("the check for dead writes", checkDeadWrites);
  }

  const Array &Arr;
  const UserSizes &Sizes;
  const CheckOptions &Options;
  /// The operations that the next step may spend.
  uint64_t Allowance;
  ArrayResult Result;
  Shortfall Rest;
  FindingList Found;
  std::optional<Subject> Sub;
  std::optional<Order> Time;
};
} // namespace

ArrayResult polycover::checkArray(const Array &Arr, const UserSizes &Sizes,
                                  const CheckOptions &Options) {
  return ArrayChecker(Arr, Sizes, Options).run();
}
