//===- Raster.cpp - Which points of a grid a set holds --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Raster.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace polycover;

size_t polycover::numPoints(const Grid &Points) {
  size_t Count = 1;
  for (const std::vector<int64_t> &Axis : Points)
    Count *= Axis.size();
  return Count;
}

Raster::Needs Raster::needsOf(const Linear &Terms) const {
  Needs All;
  for (unsigned Number : make_first_range(Terms)) {
    const Forms::Variable &Used = Space.variable(Number);
    Needs Own;
    if (Used.Kind == Forms::Variable::Parameter)
      Own.LacksSize = !Sizes.contains(Space.parameters()[Used.Index]);
    else if (Used.Kind == Forms::Variable::Dimension)
      Own.Depth = Used.Index + 1;
    else
      Own = needsOf(Used.Numerator);
    All = {std::max(All.Depth, Own.Depth), All.LacksSize || Own.LacksSize};
  }
  return All;
}

Raster::Needs Raster::needsOf(unsigned Form) {
  if (Form >= NeedsOfForms.size())
    NeedsOfForms.resize(Form + 1);
  if (!NeedsOfForms[Form])
    NeedsOfForms[Form] = needsOf(Space.terms(Form));
  return *NeedsOfForms[Form];
}

bool Raster::canEvaluate(const Footprint &Set) {
  return all_of(Set, [&](const Piece &Part) {
    return Part.IsExact && none_of(Part.Bounds, [&](const Range &Item) {
             return needsOf(Item.Form).LacksSize;
           });
  });
}

WideInt Raster::evaluate(const Linear &Terms) {
  WideInt Sum = 0;
  for (auto [Number, Factor] : Terms) {
    const Forms::Variable &Used = Space.variable(Number);
    WideInt Value = Used.Kind == Forms::Variable::Parameter
                        ? Parameters[Used.Index]
                    : Used.Kind == Forms::Variable::Dimension
                        ? Point[Used.Index]
                        : floorDiv(evaluate(Used.Numerator), Used.Divisor);
    if (!Interval::fits(Value) ||
        __builtin_add_overflow(Sum, Value * Factor, &Sum)) {
      Overflowed = true;
      return 0;
    }
  }
  return Sum;
}

/// Tests each range as soon as its dimensions are chosen, so that a piece costs
/// little more than one test for each row that it does not touch.
void Raster::descend(const Piece &Part, const Grid &Points, size_t Number,
                     function_ref<void(size_t)> Visit) {
  unsigned Depth = Point.size();
  for (const Range &Item : Part.Bounds) {
    const Interval &Bounds = Item.Implied;
    if (needsOf(Item.Form).Depth != Depth)
      continue;
    WideInt Value = evaluate(Space.terms(Item.Form));
    if ((Bounds.hasLow() && Value < Bounds.Low) ||
        (Bounds.hasHigh() && Value > Bounds.High))
      return;
  }
  if (Depth == Points.size())
    return Visit(Number);

  const std::vector<int64_t> &Axis = Points[Depth];
  Interval Bounds = Space.listedBounds(
      Space.variable(Space.dimension(Depth)).Form, Part.Bounds);
  for (auto At = lower_bound(Axis, Bounds.Low);
       At != Axis.end() && *At <= Bounds.High; ++At) {
    Point.push_back(*At);
    descend(Part, Points, Number * Axis.size() + (At - Axis.begin()), Visit);
    Point.pop_back();
  }
}

void Raster::forEachPoint(const Footprint &Set, const Grid &Points,
                          function_ref<void(size_t)> Visit) {
  for (StringRef Name : Space.parameters().drop_front(Parameters.size()))
    Parameters.push_back(Sizes.lookup(Name));
  for (const Piece &Part : Set)
    descend(Part, Points, 0, Visit);
}

Interval Raster::reach(const Piece &Part, unsigned Dimension) {
  Ranges Bounds = Part.Bounds;
  for (const auto &[Name, Value] : Sizes)
    Bounds.state(Space.variable(Space.parameter(Name)).Form, {Value, Value});
  if (!Space.propagate(Bounds))
    return {Interval::Infinity, -Interval::Infinity};
  return Space.listedBounds(Space.variable(Space.dimension(Dimension)).Form,
                            Bounds);
}
