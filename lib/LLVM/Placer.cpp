//===- Placer.cpp - The cells that a span touches -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Layout.h"

using namespace llvm;
using namespace polycover;

/// How many rows a subscript may stray before its cell counts as unknown.
static constexpr int64_t MaxCarry = 2;

Placer::Placer(Evaluator &Eval, const Layout &Shape, const Loop *Base)
    : Eval(Eval), Atoms(Eval.terms()), Base(Base), Sizes(Shape.Sizes),
      Unit(static_cast<int64_t>(Shape.ElementSize)), IsOpen(Shape.IsOpen) {
  if (Shape.HasBytes) {
    Sizes.push_back(Unit);
    Unit = Integer(1);
  }
}

/// A product is a parameter like any other if it is fixed for the array's life,
/// and if the array is flat.
bool Placer::isAffineIn(Polynomial Offset) const {
  Integer Block(1);
  bool IsFlat = true;
  for (const Polynomial &Size : reverse(drop_begin(Sizes))) {
    if (std::optional<Integer> Constant = Size.asConstant()) {
      Block *= std::max(*Constant, Integer(1));
      continue;
    }
    auto [Row, Column] = Offset.divide(Size * Block);
    if (!Column.isAffine())
      return false;
    Offset = Row;
    Block = Integer(1);
    IsFlat = false;
  }
  return all_of(Offset.summands(), [&](const Polynomial::Summand &Each) {
    return Each.first.size() <= 1 ||
           (IsFlat && none_of(Each.first, [&](AtomId Id) {
              return Atoms[Id].Dimensions >> depthOf(Base);
            }));
  });
}

bool Placer::fits(const Span &S) const {
  return isAffineIn(S.Offset.divide(Unit).first) &&
         isAffineIn(S.Length.divide(Unit).first);
}

bool Placer::isSubscript(const Polynomial &Index, const Polynomial &Size,
                         const isl::set &Points) const {
  auto Holds = [&](const Polynomial &NonNegative) {
    if (Atoms.rangeOf(NonNegative).Low >= 0)
      return true;
    return isEmpty(Atoms.whereNonNegative(Polynomial(-1) - NonNegative)
                       .intersect(Points)
                       .intersect(Eval.context()));
  };
  return Holds(Index) && Holds(Size - 1 - Index);
}

isl::map Placer::toCells(const isl::set &Points, const Subscripts &Cell) const {
  isl::map Cells;
  for (const Polynomial &Subscript : Cell) {
    isl::map Next =
        isl::manage(isl_map_from_pw_aff(Atoms.toIsl(Subscript).release()));
    Cells = Cells.is_null() ? Next : Cells.flat_range_product(Next);
  }
  return Cells.intersect_domain(Points);
}

/// \p Inner has the subscripts that are known, and \p Offset counts what they
/// index.
void Placer::settle(const isl::set &Points, const Polynomial &Offset,
                    Subscripts Inner, const Loop *In) {
  auto Descend = [&](const isl::set &Where, const Polynomial &Row,
                     const Polynomial &Column) {
    Subscripts More = Inner;
    More.insert(More.begin(), Atoms.linearize(Column, In));
    if (More.size() < Sizes.size())
      return settle(Where, Row, std::move(More), In);
    isl::map Cells = toCells(Where, More);
    Found = Found.is_null() ? Cells : Found.unite(Cells);
  };
  size_t Level = Sizes.size() - 1 - Inner.size();
  const Polynomial &Size = Sizes[Level];
  if (Level == 0 || Size.isZero())
    return Descend(Points, Polynomial(), Offset);

  Polynomial Row, Column;
  std::tie(Row, Column) = Offset.divide(Size);
  if (std::optional<Integer> Constant = Size.asConstant()) {
    Integer Carry = floorDiv(Column.constantPart(), *Constant);
    if (Column.isAffine() &&
        isSubscript(Column - Carry * *Constant, Size, Points))
      return Descend(Points, Row + Carry, Column - Carry * *Constant);
    Row = Atoms.floorDiv(Offset, *Constant, In);
    return Descend(Points, Row, Offset - Row * Size);
  }
  for (int64_t Carry : {0, -1, 1})
    if (isSubscript(Column - Size * Carry, Size, Points))
      return Descend(Points, Row + Carry, Column - Size * Carry);

  auto IsPossible = [&](const isl::set &Where) {
    return !isEmpty(Where.intersect(Eval.context()));
  };
  auto Between = [&](int64_t First, int64_t Last) {
    return Atoms.whereNonNegative(Column - Size * First)
        .intersect(Atoms.whereNonNegative(Size * (Last + 1) - 1 - Column));
  };
  for (int64_t Carry = -MaxCarry; Carry <= MaxCarry; ++Carry)
    if (isl::set Where = Points.intersect(Between(Carry, Carry));
        IsPossible(Where))
      Descend(Where, Row + Carry, Column - Size * Carry);
  isl::set Astray = Points.subtract(Between(-MaxCarry, MaxCarry));
  if (!IsOpen) {
    // Without columns there are no elements, so any cell is out of bounds.
    isl::set Empty = Atoms.whereNonNegative(Polynomial() - Size);
    if (isl::set Where = Points.intersect(Empty); IsPossible(Where))
      Descend(Where, Row, Column);
    Astray = Astray.subtract(Empty);
  }
  if (IsPossible(Astray))
    Lost = Lost.is_null() ? Astray : Lost.unite(Astray);
}

isl::map Placer::locate(const isl::set &Points, const Polynomial &Offset,
                        const Loop *In) {
  Found = isl::map();
  settle(Points, Offset, {}, In);
  return Found.is_null() ? toCells(Atoms.nowhere(), Subscripts(Sizes.size()))
                         : Found;
}

/// The cells from \p First to \p Last, in row-major order.
isl::map Placer::between(const Span &S, const Polynomial &First,
                         const Polynomial &Last) {
  isl::set Points = S.Points;
  for (const Polynomial &Size : drop_begin(Sizes))
    Points = Points.intersect(Atoms.whereNonNegative(Size - 1));
  isl::map From = locate(Points, First, S.In), To = locate(Points, Last, S.In);
  isl::space CellSpace = From.get_space().range();
  isl::map Cells = From.apply_range(isl::map::lex_le(CellSpace))
                       .intersect(To.apply_range(
                           isl::manage(isl_map_lex_ge(CellSpace.copy()))));

  // From here on, a cell is in the same set as the point: { [Point..., Cell...]
  // }
  isl::space Both = isl::manage(isl_map_wrap(Cells.copy())).get_space();
  auto OfPoint = [&](const Polynomial &P) {
    return Atoms.toIsl(P).pullback(
        isl::manage(isl_multi_aff_domain_map(Cells.get_space().release())));
  };
  auto Subscript = [&](unsigned Level) {
    return isl::pw_aff::var_on_domain(isl::local_space(Both), isl::dim::set,
                                      Atoms.laneDimension() + 1 + Level);
  };
  isl::set Inside = isl::set::universe(Both);
  for (unsigned Level = 1; Level < Sizes.size(); ++Level)
    Inside = Inside.intersect(Subscript(Level).ge_set(OfPoint(0)))
                 .intersect(Subscript(Level).lt_set(OfPoint(Sizes[Level])));
  if (S.Period != S.Width) {
    // The distance from the first cell, but for multiples of the period.
    Integer Period = S.Period / Unit, Stride(1);
    isl::pw_aff Distance = OfPoint(Polynomial() - First.divide(Period).second);
    for (unsigned Level = Sizes.size(); Level-- > 0;) {
      Distance = Distance.add(Subscript(Level).scale(Atoms.toIsl(Stride)));
      Polynomial Next = Sizes[Level] * Stride;
      if (Level == 0 || Next.content() % Period == 0)
        break;
      if (!Next.asConstant()) {
        Lost = S.Points;
        break;
      }
      Stride = *Next.asConstant();
    }
    Inside = Inside.intersect(
        Distance.mod(Atoms.toIsl(Period)).lt_set(OfPoint(S.Width / Unit)));
  }
  return Cells.intersect(Inside.unwrap());
}

/// { [Instance..., Cell...] }, from { Point[] -> Cell[] }.
static isl::set forInstances(const isl::map &Cells, unsigned Depth) {
  isl::map Short = Cells.project_out(isl::dim::in, Depth,
                                     numDims(Cells, isl::dim::in) - Depth);
  isl::set Flat = Short.wrap().flatten();
  return coalesced(Flat);
}

Placed Placer::place(const Span &S) {
  Lost = isl::set();
  unsigned Depth = depthOf(S.In);
  Polynomial Offset = S.Offset.divide(Unit).first;
  Polynomial Length = S.Length.divide(Unit).first;
  if (!fits(S) ||
      (S.Period != S.Width && !S.Offset.divide(S.Period).second.isAffine()))
    return {resized(Atoms.nowhere(), Depth + Sizes.size()), S.Points};

  // The innermost dimension whose size is not constant holds the rows.
  Polynomial Row = 1;
  for (const Polynomial &Size : reverse(drop_begin(Sizes)))
    if (Row.asConstant())
      Row = Row * Size;
  std::optional<Integer> Rows =
      Row.asConstant() ? Integer(0) : Length.divide(Row).first.asConstant();
  isl::map Cells;
  if (Length == 1) {
    Cells = locate(S.Points, Offset, S.In);
  } else if (Rows && *Rows <= 1 && S.Period == 0 && !S.UsesLane) {
    Polynomial Lane = Terms::counter(Atoms.laneDimension());
    isl::set Lanes = Atoms.whereNonNegative(Lane).intersect(
        Atoms.whereNonNegative(Atoms.linearize(Length, S.In) - 1 - Lane));
    Cells = locate(S.Points.intersect(Lanes), Offset + Lane, S.In);
  } else {
    Cells = between(S, Offset, Offset + Length - 1);
  }
  if (!Lost.is_null()) {
    Lost = coalesced(Lost.eliminate(isl::dim::set, Atoms.laneDimension(), 1));
    Cells = isl::manage(isl_map_subtract_domain(Cells.release(), Lost.copy()));
  }
  return {forInstances(Cells, Depth), Lost};
}

Placed Placer::placeShared(const Span &S) {
  Polynomial Offset = S.Offset.divide(Unit).first;
  std::optional<Integer> Length = S.Length.divide(Unit).first.asConstant();
  if (!Length || S.Period != 0 || S.UsesLane || !fits(S))
    return place(S);

  // Each subscript is a part that spans share, plus a constant.
  Subscripts Shared(Sizes.size());
  SmallVector<int64_t, 4> Constants(Sizes.size());
  for (size_t Level = Sizes.size(); Level-- > 0;) {
    Polynomial Column = Offset;
    if (Level > 0) {
      if (Sizes[Level].isZero())
        return place(S);
      std::tie(Offset, Column) = Offset.divide(Sizes[Level]);
      if (std::optional<Integer> Size = Sizes[Level].asConstant()) {
        Integer Carry = floorDiv(Column.constantPart(), *Size);
        Offset = Offset + Carry;
        Column = Column - Carry * *Size;
      }
      Integer Lanes = Level + 1 == Sizes.size() ? *Length : Integer(1);
      if (!Column.isAffine() ||
          !isSubscript(Column, Sizes[Level] - (Lanes - 1), S.Points))
        return place(S);
    }
    Integer Constant = Column.constantPart();
    if (!Column.isAffine() || abs(Constant) > INT32_MAX)
      return place(S);
    Shared[Level] = Column - Constant;
    Constants[Level] = int64_t(Constant);
  }

  isl::set &Pattern = Patterns[{S.Points.get(), Shared, *Length}];
  if (Pattern.is_null()) {
    Polynomial Lane = Terms::counter(Atoms.laneDimension());
    Shared.back() = Shared.back() + Lane;
    isl::map Cells = toCells(
        S.Points.intersect(Atoms.whereWithin(Lane, {Integer(0), *Length - 1})),
        Shared);
    Pattern =
        withConstantSlots(forInstances(Cells, depthOf(S.In)), Sizes.size());
  }
  return {Pattern, {}, Constants};
}
