//===- Partition.cpp - Set questions on many pieces -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Support/Partition.h"
#include "Cuts.h"
#include "polycover/Support/Budget.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;
using namespace polycover;

/// The cell that holds the intersection of \p Within, with those pieces of
/// \p Sets that may touch it. Nothing if it is seen to be empty.
static std::optional<Cell> wholeCell(Geometry &Space,
                                     ArrayRef<const Footprint *> Within,
                                     ArrayRef<const Footprint *> Sets) {
  Cell Whole;
  for (const Footprint *Set : Within) {
    if (Set->empty())
      return std::nullopt;
    for (const Range &Item : Geometry::hullOf(*Set)) {
      Whole.Bounds.state(Item.Form, Item.Stated);
      Range &Merged = Whole.Bounds[Item.Form];
      Merged.Implied = Merged.Implied & Item.Implied;
    }
  }
  if (!Space.propagate(Whole.Bounds))
    return std::nullopt;
  for (auto [Owner, Set] : enumerate(Sets))
    for (const Piece &Part : *Set)
      if (none_of(Part.Bounds, [&](const Range &Item) {
            return (Item.Implied & Space.listedBounds(Item.Form, Whole.Bounds))
                .isEmpty();
          }))
        Whole.Members.push_back({&Part, unsigned(Owner)});
  return Whole;
}

/// Cuts \p Whole until \p Settle returns true for a cell, or no cut helps; such
/// a cell goes to \p Leaf.
static void divide(Geometry &Space, Cell Whole, Goal Saves,
                   function_ref<bool(Cell &)> Settle,
                   function_ref<void(const Cell &)> Leaf) {
  SmallVector<Cell, 2> Pending;
  Pending.push_back(std::move(Whole));
  while (!Pending.empty() && !hasFailed(Space.ctx())) {
    Cell Current = Pending.pop_back_val();
    spendSteps(Space.ctx(), Current.Members.size());
    bool IsEmpty = any_of(Current.Bounds, [](const Range &Item) {
      return Item.Implied.isEmpty();
    });
    if (IsEmpty || Settle(Current))
      continue;
    if (auto Halves = cutInTwo(Space, Current, Saves)) {
      Pending.push_back(std::move(Halves->second));
      Pending.push_back(std::move(Halves->first));
    } else {
      Leaf(Current);
    }
  }
}

/// Whether \p Part is seen to hold all of \p Area.
static bool spans(Geometry &Space, const Piece &Part, const Cell &Area) {
  auto Holds = [&](const Range &Item) {
    return Item.Stated.contains(Space.listedBounds(Item.Form, Area.Bounds)) ||
           Item.Stated.contains(Space.bounds(Item.Form, Area.Bounds));
  };
  if (!Part.IsExact || all_of(Part.Bounds, Holds))
    return Part.IsExact;
  if (Area.Members.size() > FewMembers)
    return false;
  // Each range that follows, such as a coarser residue, may help with the next.
  Ranges Known = Area.Bounds;
  return all_of(Part.Bounds, [&](const Range &Item) {
    Interval Values = Space.bestBounds(Item.Form, Known);
    Known.state(Item.Form, Values);
    return Item.Stated.contains(Values);
  });
}

static bool isSpanned(Geometry &Space, const Cell &Area) {
  return any_of(Area.Members, [&](const Member &Cover) {
    return spans(Space, *Cover.Part, Area);
  });
}

/// What isl finds to be in \p Area and \p Within, and in none of the members.
static isl::set subtractMembers(Geometry &Space, const Cell &Area,
                                ArrayRef<const Footprint *> Within) {
  Ranges Bounds = Area.Bounds;
  if (!Space.propagate(Bounds))
    return isl::set::empty(Space.space());
  isl::set Rest = Space.toSet(Bounds);
  // The cell's bounds already hold a set that is one exact piece.
  for (const Footprint *Set : Within)
    if (Set->size() > 1 || !Set->front().IsExact)
      Rest = Rest.intersect(Space.toSet(*Set));
  SmallPtrSet<const isl_set *, 8> Subtracted;
  for (const Member &Cover : Area.Members) {
    if (isl_set_plain_is_empty(Rest.get()) != isl_bool_false)
      break;
    if (!Space.mayIntersect(Cover.Part->Bounds, Bounds))
      continue;
    const isl::set &Part = Space.toSet(*Cover.Part);
    if (Subtracted.insert(Part.get()).second)
      Rest = Rest.subtract(Part);
  }
  return Rest;
}

std::vector<isl::set> polycover::uncovered(Geometry &Space,
                                           ArrayRef<const Footprint *> Within,
                                           ArrayRef<const Footprint *> Covers) {
  std::vector<isl::set> Result;
  if (std::optional<Cell> Whole = wholeCell(Space, Within, Covers))
    divide(
        Space, std::move(*Whole), Goal::Subtraction,
        [&](Cell &Area) { return isSpanned(Space, Area); },
        [&](const Cell &Area) {
          if (isl::set Rest = subtractMembers(Space, Area, Within);
              isInhabited(Rest))
            Result.push_back(std::move(Rest));
        });
  return Result;
}

/// Whether a guessed point in \p Area is in \p Within and in no member.
static bool guessUncoveredPoint(Geometry &Space, const Cell &Area,
                                ArrayRef<const Footprint *> Within) {
  Cell Point{Space.guessPoint(Area.Bounds)};
  auto Holds = [&](const Piece &Part) { return spans(Space, Part, Point); };
  auto Misses = [&](const Member &Cover) {
    return !Space.mayIntersect(Cover.Part->Bounds, Point.Bounds);
  };
  return Holds(Piece{Area.Bounds}) &&
         all_of(Within,
                [&](const Footprint *Set) { return any_of(*Set, Holds); }) &&
         all_of(Area.Members, Misses);
}

bool polycover::isCovered(Geometry &Space, ArrayRef<const Footprint *> Within,
                          ArrayRef<const Footprint *> Covers) {
  std::optional<Cell> Whole = wholeCell(Space, Within, Covers);
  if (!Whole || isSpanned(Space, *Whole))
    return true;
  bool Found = guessUncoveredPoint(Space, *Whole, Within);
  divide(
      Space, std::move(*Whole), Goal::Subtraction,
      [&](Cell &Area) { return Found || isSpanned(Space, Area); },
      [&](const Cell &Area) {
        Found = guessUncoveredPoint(Space, Area, Within) ||
                isInhabited(subtractMembers(Space, Area, Within));
      });
  return !Found;
}

Neighbours::Neighbours(Geometry &Space, const Footprint &Within,
                       std::vector<const Footprint *> AllSets)
    : Space(Space), Sets(std::move(AllSets)), Meets(Sets.size()) {
  auto Introduce = [&](ArrayRef<Member> Those, ArrayRef<Member> To) {
    for (const Member &One : To)
      Meets[One.Owner].push_back(Groups.size());
    auto &Group = Groups.emplace_back();
    for (const Member &One : Those)
      Group.push_back(One.Owner);
  };
  // A piece that spans a cell meets all its members, and need not go on.
  auto SetAsideSpanning = [&](Cell &Area) {
    if (Area.Members.size() < 2)
      return true;
    size_t Narrow = partition(Area.Members,
                              [&](const Member &One) {
                                return !spans(Space, *One.Part, Area);
                              }) -
                    Area.Members.begin();
    if (Narrow < Area.Members.size()) {
      ArrayRef<Member> All = Area.Members;
      Introduce(All.drop_front(Narrow), All);
      Introduce(All.take_front(Narrow), All.drop_front(Narrow));
      Area.Members.resize(Narrow);
    }
    return Narrow < 2;
  };
  if (Sets.size() < 2)
    return;
  if (std::optional<Cell> Whole = wholeCell(Space, &Within, Sets))
    divide(Space, std::move(*Whole), Goal::Pairs, SetAsideSpanning,
           [&](const Cell &Area) { Introduce(Area.Members, Area.Members); });
}

SmallVector<unsigned> Neighbours::of(unsigned Index) const {
  SmallVector<unsigned> Others;
  for (unsigned Group : Meets[Index])
    append_range(Others, Groups[Group]);
  spendSteps(Space.ctx(), Others.size());
  sort(Others);
  Others.erase(unique(Others), Others.end());
  erase_if(Others, [&](unsigned Other) {
    return Other == Index || !Space.mayIntersect(*Sets[Index], *Sets[Other]);
  });
  return Others;
}
