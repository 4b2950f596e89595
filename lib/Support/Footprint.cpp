//===- Footprint.cpp - isl sets as ranges, and back -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Support/Footprint.h"
#include "Sketch.h"
#include "polycover/Support/Budget.h"
#include "polycover/Support/Image.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"

#include "isl/mat.h"

using namespace llvm;
using namespace polycover;

Geometry::Geometry(isl::ctx Ctx, unsigned Rank) : Ctx(Ctx), Rank(Rank) {
  // Forms start with a dimension, which is what a remainder is taken of.
  if (Rank > 0)
    dimension(Rank - 1);
}

SmallVector<unsigned> Geometry::variablesOf(const isl::basic_set &Set,
                                            unsigned Placeholders) {
  SmallVector<unsigned> Variables;
  for (int Dim = Placeholders;
       Dim < isl_basic_set_dim(Set.get(), isl_dim_param); ++Dim)
    Variables.push_back(
        parameter(isl_basic_set_get_dim_name(Set.get(), isl_dim_param, Dim)));
  for (int Dim = 0; Dim < isl_basic_set_dim(Set.get(), isl_dim_set); ++Dim)
    Variables.push_back(dimension(Dim));
  return Variables;
}

Footprint Geometry::footprintOf(const isl::set &Set) {
  Footprint Result;
  for (const Sketch &Shape : sketchOf(Set)) {
    size_t First = Result.size();
    stamp(Shape, {}, variablesOf(Shape.Source, 0), *this, Result);
    isl::set Source = Shape.Source;
    if (numDims(Source) == 0)
      Source = isl::set::universe(space()).intersect_params(Source.params());
    for (Piece &Part : drop_begin(Result, First))
      Part.Source = Source;
  }
  return Result;
}

Footprint Geometry::rangeOf(const Relation &Map) {
  const Pattern *Shared = Map.shared();
  if (Shared && !Shared->Range) {
    auto Range = std::make_shared<std::vector<Sketch>>(
        sketchOf(explicitRange(Shared->Map)));
    if (hasFailed(Ctx))
      return {};
    Shared->Range = std::move(Range);
  }
  if (Shared) {
    Footprint Result;
    for (const Sketch &Shape : *Shared->Range)
      stamp(Shape, Map.constants(),
            variablesOf(Shape.Source, Map.constants().size()), *this, Result);
    if (all_of(Result, [](const Piece &Part) { return Part.IsExact; }))
      return Result;
  }
  return footprintOf(explicitRange(Map.get()));
}

isl::space Geometry::space() const {
  if (Space.is_null() ||
      numDims(Space, isl::dim::param) != parameters().size()) {
    Space = isl::space(Ctx, 0, Rank);
    for (const std::string &Name : parameters())
      Space = Space.add_param(isl::id::alloc(Ctx, Name, nullptr));
  }
  return Space;
}

isl::set Geometry::toSet(const Ranges &Bounds) const {
  // Quotients become existential variables, with their remainders' bounds.
  SmallVector<std::pair<unsigned, Interval>> Constraints;
  for (const Range &Item : Bounds)
    if (Item.Stated.hasLow() || Item.Stated.hasHigh())
      Constraints.emplace_back(Item.Form, Item.Stated);
  SmallVector<unsigned> Quotients;
  for (size_t Next = 0; Next < Constraints.size(); ++Next)
    for (auto [Number, Coefficient] : terms(Constraints[Next].first)) {
      const Variable &Var = variable(Number);
      if (Var.Kind != Variable::Quotient || is_contained(Quotients, Number))
        continue;
      Quotients.push_back(Number);
      Constraints.emplace_back(Var.Remainder, Interval{0, Var.Divisor - 1});
    }
  sort(Quotients);

  unsigned FirstDimension = 1 + parameters().size();
  unsigned FirstQuotient = FirstDimension + Rank;
  unsigned Columns = FirstQuotient + Quotients.size();
  auto ColumnOf = [&](unsigned Number) -> unsigned {
    const Variable &Var = variable(Number);
    if (Var.Kind == Variable::Quotient)
      return FirstQuotient + (find(Quotients, Number) - Quotients.begin());
    return (Var.Kind == Variable::Parameter ? 1 : FirstDimension) + Var.Index;
  };
  isl_ctx *Context = isl::ctx(Ctx).get();
  isl_mat *Matrix = isl_mat_add_zero_rows(isl_mat_alloc(Context, 0, Columns),
                                          2 * Constraints.size());
  unsigned Line = 0;
  auto Set = [&](unsigned Column, int64_t Value) {
    Matrix = isl_mat_set_element_val(Matrix, Line, Column,
                                     isl_val_int_from_si(Context, Value));
  };
  for (auto [Form, Values] : Constraints)
    for (int64_t Sign : {1, -1}) {
      if (Sign > 0 ? Values.hasLow() : Values.hasHigh()) {
        Set(0, Sign > 0 ? -Values.Low : Values.High);
        for (auto [Number, Coefficient] : terms(Form))
          Set(ColumnOf(Number), Sign * Coefficient);
      }
      ++Line;
    }
  return isl::manage(
      isl_set_from_basic_set(isl_basic_set_from_constraint_matrices(
          space().release(), isl_mat_alloc(Context, 0, Columns), Matrix,
          isl_dim_cst, isl_dim_param, isl_dim_set, isl_dim_div)));
}

const isl::set &Geometry::toSet(const Piece &Part) const {
  if (Part.Source.is_null())
    Part.Source = toSet(Part.Bounds);
  return Part.Source;
}

isl::set Geometry::toSet(const Footprint &Set) const {
  std::vector<isl::set> Parts;
  for (const Piece &Part : Set)
    if (Parts.empty() || Parts.back().get() != toSet(Part).get())
      Parts.push_back(toSet(Part));
  return unionOf(space(), std::move(Parts));
}

Ranges Geometry::hullOf(const Footprint &Set) {
  if (Set.size() == 1)
    return Set.front().Bounds;
  Ranges Hull;
  for (const Range &First : Set.front().Bounds) {
    Interval Values = First.Implied;
    for (const Piece &Part : drop_begin(Set)) {
      const Range *Item = Part.Bounds.find(First.Form);
      Values = Item ? Values | Item->Implied : Interval();
    }
    Hull.state(First.Form, Values);
  }
  return Hull;
}

bool Geometry::mayIntersect(const Ranges &Left, const Ranges &Right) const {
  auto Fits = [&](const Ranges &Some, const Ranges &Other) {
    return none_of(Some, [&](const Range &Item) {
      return (Item.Implied & bestBounds(Item.Form, Other)).isEmpty();
    });
  };
  return Fits(Left, Right) && Fits(Right, Left);
}

bool Geometry::mayIntersect(const Footprint &Left,
                            const Footprint &Right) const {
  return any_of(Left, [&](const Piece &One) {
    return any_of(Right, [&](const Piece &Other) {
      return mayIntersect(One.Bounds, Other.Bounds);
    });
  });
}
