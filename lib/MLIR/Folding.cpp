//===- Folding.cpp - Tiles whose size is not a constant -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A loop over tiles o of size D, and one over the j in a tile, visit
//
//   x = o * D + j,  0 <= j < D.
//
// If an access depends on o and j only through x, then x can take the place of
// o, and the product is gone. That changes the order of the instances. It does
// not change the order of those that touch one element, as long as all accesses
// in the loop have the same subscripts and these tell x.
//
//===----------------------------------------------------------------------===//

#include "AccessBuilder.h"

using namespace llvm;

namespace polycover::tracing {

static bool mentions(const Expr &A, const Atom &Counter) {
  bool Found = false;
  forEachAtom(A, [&](const Atom &Of) { Found |= &Of == &Counter; });
  return Found;
}

/// Takes minima out of \p Bounds, and the maxima of which one side is void.
static void flatten(Exprs &Bounds, Linearizer &Linear) {
  constexpr size_t MaxBounds = 64;
  for (size_t Index = 0; Index < std::min(Bounds.size(), MaxBounds);) {
    Expr Bound = std::exchange(Bounds[Index], 0);
    const auto *Term = find_if(Bound.terms(), [](Expr::Term Each) {
      return Each.Of->Kind == AtomKind::Min;
    });
    Exprs Sides;
    if (Term != Bound.terms().end())
      for (const Expr &Operand : Term->Of->Operands)
        Sides.push_back(Bound.plus(Term->Factor, Operand - Expr(*Term->Of)));
    if (!Sides.empty() && Term->Factor < 0) {
      erase_if(Sides, [&](const Expr &Side) {
        return Linear.holds(-Side - 1, Bounds);
      });
      if (Sides.size() != 1)
        Sides.clear();
    }
    if (Sides.empty()) {
      Bounds[Index++] = Bound;
      continue;
    }
    Bounds[Index] = Sides.pop_back_val();
    append_range(Bounds, Sides);
  }
}

/// \p Bound without a quotient by \p Size, which is positive:
/// R + floor(A / D) >= 0 iff R * D + A >= 0.
static Expr withoutQuotient(const Expr &Bound, const Expr &Size) {
  for (auto [Of, Factor] : Bound.terms()) {
    if (Of->Kind != AtomKind::FloorDiv || Of->Operands[1] != Size ||
        std::abs(Factor) != 1)
      continue;
    Expr Rest = Bound.plus(-Factor, Expr(*Of));
    return Factor > 0 ? Rest * Size + Of->Operands[0]
                      : (Rest + 1) * Size - 1 - Of->Operands[0];
  }
  return Bound;
}

/// The bounds on \p Folded that stand for \p Bounds, which are over it and over
/// \p Tile. Nothing if the tile still matters.
static std::optional<Exprs> foldBounds(const Exprs &Bounds, const Atom &Tile,
                                       const Expr &Size, const Expr &Folded,
                                       Linearizer &Linear) {
  Exprs Kept, Others;
  for (const Expr &Written : Bounds) {
    if (!mentions(Written, Tile)) {
      Kept.push_back(Written);
      continue;
    }
    Expr Bound = withoutQuotient(Written, Size);
    int64_t Sign = Bound.factorOf(Tile);
    Expr Rest = Bound.plus(-Sign, Expr(Tile));
    if (std::abs(Sign) != 1 || mentions(Rest, Tile))
      Others.push_back(Bound);
    else
      Kept.push_back(Sign > 0 ? Folded + Rest * Size
                              : (Rest + 1) * Size - 1 - Folded);
  }
  // With a size of 0 there are no instances.
  auto IsVoidAtZero = [&](const Expr &Low, const Expr &High) {
    Expr Span = Low + High + 1;
    return polynomialQuotient(Span, Size) * Size == Span;
  };
  bool NeedsSize = !Linear.holds(Size, {}) || none_of(Kept, [&](const Expr &A) {
    return any_of(Kept, [&](const Expr &B) { return IsVoidAtZero(A, B); });
  });
  if (NeedsSize)
    Kept.push_back(Size - 1);

  Expr Inner = Folded - Expr(Tile) * Size;
  Exprs Known = Kept;
  Known.append({Inner, Size - 1 - Inner, Size - 1});
  if (!all_of(Others,
              [&](const Expr &Bound) { return Linear.holds(Bound, Known); }))
    return std::nullopt;
  return Kept;
}

/// Replaces \p Tile by \p Folded in \p Each, and the position in the tile by 0.
static bool foldTouch(Touch &Each, const Atom &Tile, const Atom &Folded,
                      Linearizer &Linear) {
  auto &Dims = Each.Where.Dims;
  Expr *Subscript = find_if(Each.Subscripts, [&](const Expr &Candidate) {
    return mentions(Candidate, Tile);
  });
  if (Subscript == Each.Subscripts.end())
    return false;
  Expr Stride = polynomialQuotient(*Subscript, Expr(Tile));
  Exprs Bounds = Each.Where.Bounds;
  flatten(Bounds, Linear);

  for (const Atom *Inner :
       make_range(std::next(find(Dims, &Tile)), Dims.begin() + Each.Counters)) {
    int64_t Scale = Subscript->factorOf(*Inner);
    Expr Size = floorDiv(Stride, Scale);
    // What else is in the subscript is outside the loop, or below one step.
    Expr Rest = *Subscript - (Expr(Tile) * Size + Expr(*Inner)) * Scale, Part;
    for (auto [Of, Factor] : Rest.terms())
      if (!Expr(*Of).predates(Tile))
        Part = Part.plus(Factor, Expr(*Of));
    if (Size * Scale != Stride || !Size.predates(Tile) || Part.span().Low < 0 ||
        Part.span().High >= std::abs(Scale) ||
        !Linear.holds(Expr(*Inner), Bounds) ||
        !Linear.holds(Size - 1 - Expr(*Inner), Bounds))
      continue;

    auto Replace = [&](Expr &Old) {
      Old = substitute(Old, *Inner, Expr(Folded) - Expr(Tile) * Size);
      return !mentions(Old, Tile);
    };
    for_each(Bounds, Replace);
    std::optional<Exprs> Kept =
        foldBounds(Bounds, Tile, Size, Expr(Folded), Linear);
    if (!Kept || !all_of(Each.Subscripts, Replace) ||
        !all_of(Each.Checks, [&](Touch::Check &Check) {
          return Replace(Check.Index) && Replace(Check.Size);
        }))
      return false;
    Each.Where.Bounds = std::move(*Kept);
    Each.Where.Bounds.append({Expr(*Inner), -Expr(*Inner)});
    *find(Dims, &Tile) = &Folded;
    return true;
  }
  return false;
}

void AccessBuilder::foldLoop(const Atom &Tile) {
  Atom &Folded = Bench.From.Atoms.makeLeaf(AtomKind::Counter);
  // It stands where the tile stood among the loops.
  Folded.Youngest = Tile.Youngest;
  std::vector<std::pair<Touch *, Touch>> Changed;
  std::optional<Expr> Told;
  for (Touch &Old : Touches) {
    if (!is_contained(Old.Where.Dims, &Tile))
      continue;
    Touch New = Old;
    New.Where.Dims.truncate(New.Counters);
    if (!Old.Source->Through) {
      // It may touch anything, and now at any time in the loop.
      erase_if(New.Where.Bounds,
               [&](const Expr &Bound) { return !Bound.predates(Tile); });
    } else {
      if (!Old.Arms.empty() || !foldTouch(New, Tile, Folded, Linear))
        return;
      const Expr *Subscript = find_if(New.Subscripts, [&](const Expr &Each) {
        return Each.factorOf(Folded) != 0;
      });
      // The bytes of an element have a new counter in each access.
      Expr Position =
          Expr(Folded) * Subscript->factorOf(Folded) + Subscript->constant();
      for (auto [Of, Factor] : Subscript->terms())
        if (Expr(*Of).predates(Tile))
          Position = Position.plus(Factor, Expr(*Of));
      Position =
          Position + Bench.From.Atoms.slot(Subscript - New.Subscripts.begin());
      if (Told.value_or(Position) != Position)
        return;
      Told = Position;
    }
    classify(New);
    Changed.emplace_back(&Old, std::move(New));
  }
  for (auto &[Old, New] : Changed)
    *Old = std::move(New);
}

void AccessBuilder::foldTiles() {
  SmallPtrSet<const Atom *, 4> Tried;
  for (size_t Index : seq(Touches.size()))
    for (size_t Dim : seq(Touches[Index].Counters)) {
      const Atom *Counter = Touches[Index].Where.Dims[Dim];
      if (any_of(Touches[Index].Subscripts,
                 [&](const Expr &Subscript) {
                   return Subscript.has(HasProduct) &&
                          !polynomialQuotient(Subscript, Expr(*Counter))
                               .isConstant();
                 }) &&
          Tried.insert(Counter).second)
        foldLoop(*Counter);
    }
}

} // namespace polycover::tracing
