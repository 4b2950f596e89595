//===- FillPlan.cpp - What to do with a fill ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Transform/FillPlan.h"
#include "polycover/Analysis/Liveness.h"
#include "polycover/Model/Accesses.h"
#include "polycover/Support/Count.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace polycover;

/// The faces of a padded volume, with room for cases that depend on the sizes.
static constexpr unsigned MostBoxes = 12;
/// Each run of elements costs about as much as this many more bytes.
static constexpr long RunOverhead = 32;
/// A test on the sizes does not pay for a smaller fill.
static constexpr long LeastGuardedBytes = 64;

/// Whether other accesses run between the instances of the fill.
static bool isInterrupted(const Array &Arr, size_t Fill) {
  const Statement &Own = *Arr.Accesses[Fill].Stmt;
  // Loops around the allocation run only once for this array.
  isl::set Instances = Arr.Accesses[Fill].Cells.get().domain();
  unsigned Depth = 0;
  auto RunsOnce = [&](unsigned Loops) {
    return isl::manage(
               isl_set_is_singleton(Instances
                                        .project_out(isl::dim::set, Loops,
                                                     numDims(Instances) - Loops)
                                        .get()))
        .is_true();
  };
  while (Depth < Own.Loops.size() && RunsOnce(Depth + 1))
    ++Depth;
  if (Depth == Own.Loops.size())
    return false;
  return any_of(enumerate(Arr.Accesses), [&](const auto &Other) {
    const Statement &Stmt = *Other.value().Stmt;
    return Other.index() != Fill && Stmt.Loops.size() > Depth &&
           ArrayRef(Stmt.Position).take_front(Depth + 1) ==
               ArrayRef(Own.Position).take_front(Depth + 1);
  });
}

/// One of \p Sizes, { : }, at which a fill's time would matter.
static isl::set typicalSizes(isl::set Sizes) {
  constexpr long Typical = 1000;
  for (unsigned Dim : seq(numDims(Sizes, isl::dim::param))) {
    isl::pw_aff Value = parameterValue(Sizes.ctx(), parameterNames(Sizes)[Dim]);
    isl::set Large = Sizes.lower_bound_si(isl::dim::param, Dim, Typical);
    isl::val Nearest = isInhabited(Large)
                           ? leastOf(Value.intersect_params(Large))
                           : greatestOf(Value.intersect_params(Sizes));
    Sizes = fixDimension(Sizes, isl::dim::param, Dim, Nearest);
  }
  return Sizes;
}

namespace {
class Planner {
public:
  Planner(const Array &Arr, size_t Fill, const FillSite &Site,
          const isl::set &Observable)
      : Arr(Arr), Fill(Fill), Site(Site), Rank(Arr.Shape.size()),
        Observable(Observable),
        StoredCells(cellsWithinViews(Arr.Accesses[Fill])
                        .range()
                        .intersect_params(Arr.ValidSizes)),
        Stored(elementsOf(StoredCells)),
        Needed(coalesced(forAnyUnavailable(elementsOf(Observable)))) {}

  FillPlan run() {
    if (isEmpty(Observable))
      return {FillPlan::Remove};
    if (StoredCells.is_subset(Observable).is_true())
      return {FillPlan::Keep,
              "all that it stores may be read or outlive the function"};
    FillPlan Shrunk = shrink();
    if (Shrunk.Action == FillPlan::Keep)
      if (std::optional<Expression> Condition = guard())
        return {FillPlan::Guard, "", {}, std::move(Condition)};
    return Shrunk;
  }

private:
  isl::set elementsOf(const isl::set &Cells) const {
    return Cells.project_out(isl::dim::set, Rank, numDims(Cells) - Rank);
  }

  /// What is in \p Set for some value of the parameters that are not available.
  isl::set forAnyUnavailable(const isl::set &Set) const {
    std::vector<std::string> Names = parameterNames(Set);
    erase_if(Names, [&](const std::string &Name) {
      return is_contained(Site.Available, Name);
    });
    return withoutParameters(Set, Names);
  }

  /// The bytes that filling \p Elements is worth at \p Sizes, or null.
  isl::val cost(const isl::set &Elements, const isl::set &Sizes) const {
    isl::val Count = constantCount(Elements, Sizes);
    isl::val Runs =
        constantCount(Elements.project_out(isl::dim::set, Rank - 1, 1), Sizes);
    return Count.mul(isl::val::int_from_ui(Sizes.ctx(), Site.ElementBytes))
        .add(Runs.mul(isl::val(Sizes.ctx(), RunOverhead)));
  }

  /// Adds the bounding box of \p Part to \p Plan, and returns its elements.
  isl::set addBox(const isl::set &Part, const isl::set &Context,
                  FillPlan &Plan) const {
    FillBox &Box = Plan.Boxes.emplace_back();
    isl::set Elements = isl::set::universe(Part.get_space());
    for (unsigned Dim : seq(Rank)) {
      isl::pw_aff Begin = Part.dim_min(Dim);
      isl::pw_aff End =
          Part.dim_max(Dim).add_constant(isl::val::one(Part.ctx()));
      if (isl_pw_aff_involves_nan(Begin.get()) ||
          isl_pw_aff_involves_nan(End.get()))
        return {};
      std::optional<Expression> From = expressValue(Begin),
                                To = expressValue(End);
      if (!From || !To)
        return {};
      Box.Begin.push_back(std::move(*From));
      Box.End.push_back(std::move(*To));
      isl::pw_aff Index = isl::pw_aff::var_on_domain(
          isl::local_space(Part.get_space()), isl::dim::set, Dim);
      Elements =
          Elements
              .intersect(Index.ge_set(Begin.insert_domain(Part.get_space())))
              .intersect(Index.lt_set(End.insert_domain(Part.get_space())));
    }
    if (Context.is_subset(Part.params()).is_true())
      return Elements;
    Box.When = expressCondition(Part.params(), Context);
    return Box.When ? Elements : isl::set();
  }

  /// Whether the fill stores all bytes of \p Elements, at each valid size.
  bool storesAllOf(isl::set Elements) const {
    if (Arr.Bytes)
      Elements = Elements.add_dims(isl::dim::set, 1)
                     .lower_bound_si(isl::dim::set, Rank, 0)
                     .upper_bound_val(isl::dim::set, Rank,
                                      isl::val::int_from_ui(
                                          Elements.ctx(), Arr.Bytes->Size - 1));
    return Elements.intersect_params(Arr.ValidSizes)
        .is_subset(StoredCells)
        .is_true();
  }

  FillPlan shrink() const {
    auto Keep = [](StringRef Reason) {
      return FillPlan{FillPlan::Keep, Reason.str()};
    };
    if (Rank == 0 || !Site.CanShrink || isInterrupted(Arr, Fill))
      return Keep(
          "a part of it is still needed, and it cannot be cut into parts here");
    if (!isBounded(Needed))
      return Keep("the part that is still needed depends on a value that is "
                  "not known here");
    // Overlapping boxes are harmless, and fewer than disjoint ones.
    std::vector<isl::basic_set> Parts = piecesOf(Needed);
    if (Parts.size() > MostBoxes)
      return Keep("the part that is still needed is too scattered");

    FillPlan Plan{FillPlan::Shrink};
    isl::set Context = forAnyUnavailable(Arr.ValidSizes);
    isl::set Sizes = typicalSizes(Observable.params());
    isl::val Cost = isl::val::zero(Sizes.ctx());
    for (const isl::basic_set &Part : Parts) {
      if (isEmpty(Part))
        continue;
      isl::set Box = addBox(Part, Context, Plan);
      if (Box.is_null() || !storesAllOf(Box))
        return Keep("the part that is still needed is not a few boxes whose "
                    "bounds are known here");
      Cost = Cost.add(cost(Box, Sizes));
    }
    if (!Cost.add(Cost).lt(cost(Stored, Sizes)).is_true())
      return Keep("filling only the part that is still needed would not save "
                  "most of the work");
    return Plan;
  }

  std::optional<Expression> guard() const {
    isl::set NeededWhen = coalesced(Needed.params());
    isl::set DeadWhen = Stored.params().subtract(NeededWhen);
    if (!Site.CanGuard || !isInhabited(DeadWhen))
      return std::nullopt;
    isl::val Count = constantCount(Stored, typicalSizes(DeadWhen));
    if (!Count.mul(isl::val::int_from_ui(Stored.ctx(), Site.ElementBytes))
             .ge(isl::val(Stored.ctx(), LeastGuardedBytes))
             .is_true())
      return std::nullopt;
    return expressCondition(NeededWhen, forAnyUnavailable(Arr.ValidSizes));
  }

  const Array &Arr;
  size_t Fill;
  const FillSite &Site;
  unsigned Rank;
  /// { Cell[] }
  isl::set Observable, StoredCells;
  /// { Element[] }. Needed has only available parameters.
  isl::set Stored, Needed;
};
} // namespace

FillPlan polycover::planFill(const Array &Arr, size_t Fill,
                             const FillSite &Site, uint64_t Operations) {
  if (!Arr.Obstacle.empty())
    return {FillPlan::Keep, Arr.Obstacle};
  // The join of a branch's arms would seem to overwrite their writes.
  if (Arr.Accesses[Fill].Sure == Certainty::May)
    return {FillPlan::Keep, "it runs under a condition that is not known"};
  FillPlan TooHard{FillPlan::Keep, "the work budget is spent"};
  isl::set Observable = observableCells(Arr, Fill, Operations);
  if (Observable.is_null())
    return TooHard;
  Budget Limit(Observable.ctx(), Operations);
  FillPlan Plan = Planner(Arr, Fill, Site, Observable).run();
  return Limit.failed() ? TooHard : Plan;
}
