//===- IslBuilder.cpp - From expressions to isl ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What is convex goes to isl as Rows, in one call that is skipped if the same
// rows were seen before. The rest is built from piecewise functions.
//
//===----------------------------------------------------------------------===//

#include "IslBuilder.h"
#include "Rows.h"
#include "polycover/Support/Budget.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace polycover::tracing {

static bool hasFewValues(const Atom &Of) {
  uint64_t Most = Of.Kind == AtomKind::Counter ? 256 : 16;
  return Of.Values.isBounded() &&
         uint64_t(Of.Values.High) - uint64_t(Of.Values.Low) < Most;
}

bool isPiecewiseAffine(const Atom &Of) {
  if (Of.Kind == AtomKind::FloorDiv) {
    const Expr &Divisor = Of.Operands[1];
    return Divisor.isConstant() ||
           (Divisor.span().Low > 0 && Divisor.span().High <= 64 &&
            Divisor.terms().size() == 1 &&
            hasFewValues(*Divisor.terms()[0].Of));
  }
  if (Of.Kind != AtomKind::Product)
    return !Of.isLeaf();
  return count_if(Of.Operands, [](const Expr &Factor) {
           return !hasFewValues(*Factor.asAtom());
         }) <= 1;
}

namespace {
/// Converts expressions on the points of one domain.
class Converter {
public:
  Converter(isl::ctx Ctx, const Domain &Where, isl_space *Space)
      : Ctx(Ctx), Where(Where), Space(isl::manage(Space)) {}

  isl::pw_aff value(const Expr &Value);
  isl::set whereNonNegative(const Expr &Bound);

private:
  isl::set whereIs(const Atom &Condition, bool Truth);
  isl::pw_aff convert(const Atom &Of);
  isl::pw_aff byCases(const Expr &Few,
                      function_ref<isl::pw_aff(const isl::val &)> Case);
  isl::val number(int64_t Value) const {
    return isl::manage(isl_val_int_from_si(Ctx.get(), Value));
  }

  mutable isl::ctx Ctx;
  const Domain &Where;
  isl::space Space;
  DenseMap<const Atom *, isl::pw_aff> Done;
};
} // namespace

isl::pw_aff Converter::value(const Expr &Value) {
  // This fails, so that the array is given up.
  if (Value.isLost())
    return isl::manage(
        isl_pw_aff_var_on_domain(isl_local_space_from_space(Space.copy()),
                                 isl_dim_set, Where.Dims.size()));
  isl_aff *Linear =
      isl_aff_val_on_domain(isl_local_space_from_space(Space.copy()),
                            number(Value.constant()).release());
  SmallVector<Expr::Term> Others;
  for (Expr::Term Each : Value.terms()) {
    bool IsDim = is_contained(Where.Dims, Each.Of);
    const AtomList &List = IsDim ? Where.Dims : Where.Parameters;
    if (const auto *Found = find(List, Each.Of); Found != List.end())
      Linear = isl_aff_set_coefficient_val(
          Linear, IsDim ? isl_dim_in : isl_dim_param, Found - List.begin(),
          number(Each.Factor).release());
    else
      Others.push_back(Each);
  }
  isl::pw_aff Sum = isl::manage(isl_pw_aff_from_aff(Linear));
  for (auto [Of, Factor] : Others) {
    if (!Done.contains(Of)) {
      isl::pw_aff Converted = convert(*Of);
      Done[Of] = Converted;
    }
    Sum = Sum.add(Done[Of].scale(number(Factor)));
  }
  return Sum;
}

isl::pw_aff
Converter::byCases(const Expr &Few,
                   function_ref<isl::pw_aff(const isl::val &)> Case) {
  isl::pw_aff Chooser = value(Few);
  isl::pw_aff All =
      isl::manage(isl_pw_aff_empty(Chooser.get_space().release()));
  int64_t Step = std::abs(Few.terms()[0].Factor);
  for (int64_t Each = Few.span().Low; Each <= Few.span().High; Each += Step)
    All = All.union_add(
        Case(number(Each)).intersect_domain(Chooser.eq_set(value(Each))));
  return All;
}

isl::pw_aff Converter::convert(const Atom &Of) {
  ArrayRef<Expr> Operands = Of.Operands;
  auto Choose = [&](const Expr &Bound, const isl::pw_aff &Then,
                    const isl::pw_aff &Else) {
    return Then.intersect_domain(whereNonNegative(Bound))
        .union_add(Else.intersect_domain(whereNonNegative(-Bound - 1)));
  };
  switch (Of.Kind) {
  case AtomKind::Product: {
    const Expr *Free = find_if(Operands, [](const Expr &Factor) {
      return !hasFewValues(*Factor.asAtom());
    });
    Free = Free == Operands.end() ? Operands.begin() : Free;
    isl::pw_aff Product = value(*Free);
    for (const Expr &Factor : Operands)
      if (&Factor != Free)
        Product = byCases(
            Factor, [&](const isl::val &By) { return Product.scale(By); });
    return Product;
  }
  case AtomKind::FloorDiv: {
    isl::pw_aff Top = value(Operands[0]);
    auto Divide = [&](const isl::val &By) {
      return Top.scale_down(By).floor();
    };
    return Operands[1].isConstant() ? Divide(number(Operands[1].constant()))
                                    : byCases(Operands[1], Divide);
  }
  case AtomKind::Min:
    return value(Operands[0]).min(value(Operands[1]));
  case AtomKind::Unsigned: {
    isl::pw_aff Signed = value(Operands[0]);
    return Choose(Operands[0], Signed, Signed.add_constant(number(64).pow2()));
  }
  case AtomKind::Select:
    return Choose(Operands[0] - 1, value(Operands[1]), value(Operands[2]));
  default:
    return Of.isCondition() ? Choose(Expr(Of) - 1, value(1), value(0))
                            : isl::pw_aff();
  }
}

isl::set Converter::whereIs(const Atom &Condition, bool Truth) {
  ArrayRef<Expr> Operands = Condition.Operands;
  if (Condition.Kind == AtomKind::NonNegative)
    return whereNonNegative(Truth ? Operands[0] : -Operands[0] - 1);
  isl::set Left = whereNonNegative(Truth ? Operands[0] - 1 : -Operands[0]),
           Right = whereNonNegative(Truth ? Operands[1] - 1 : -Operands[1]);
  return (Condition.Kind == AtomKind::And) == Truth
             ? Left.intersect(Right)
             : coalesced(Left.unite(Right));
}

isl::set Converter::whereNonNegative(const Expr &Bound) {
  if (hasFailed(Ctx))
    return {};
  if (Bound.terms().size() == 1 && Bound.terms()[0].Of->isCondition()) {
    auto [Of, Factor] = Bound.terms()[0];
    bool IfFalse = Bound.constant() >= 0, IfTrue = Factor >= -Bound.constant();
    if (IfFalse == IfTrue)
      return whereNonNegative(IfTrue ? 0 : -1);
    return whereIs(*Of, IfTrue);
  }
  for (auto [Of, Factor] : Bound.terms())
    if (Of->Kind == AtomKind::Min && Factor > 0 && Of->Height < 8) {
      Expr Rest = Bound.plus(-Factor, Expr(*Of));
      return whereNonNegative(Rest.plus(Factor, Of->Operands[0]))
          .intersect(whereNonNegative(Rest.plus(Factor, Of->Operands[1])));
    }
  return isl::manage(isl_pw_aff_nonneg_set(value(Bound).release()));
}

static Converter converterFor(isl::ctx Ctx, const Domain &Where) {
  isl_space *Space = makeSpace(Ctx, 0, Where.Parameters);
  return {Ctx, Where,
          isl_space_add_dims(isl_space_set_from_params(Space), isl_dim_set,
                             Where.Dims.size())};
}

isl::set IslBuilder::anyElement(unsigned Rank) {
  return isl::set::universe(isl::space(Ctx, 0, Rank));
}

/// A counter with few values that is a factor in \p All, or null.
static const Atom *findCaseCounter(const Domain &Where, ArrayRef<Expr> All,
                                   SmallPtrSetImpl<const Atom *> &Seen) {
  for (const Expr &Each : All)
    for (auto [Of, Factor] : Each.terms()) {
      if (!(Of->Contents & HasProduct) || is_contained(Where.Dims, Of) ||
          is_contained(Where.Parameters, Of) || !Seen.insert(Of).second)
        continue;
      for (const Expr &Operand : Of->Operands)
        if (const Atom *Part = Operand.asAtom();
            Of->Kind == AtomKind::Product && Part->Kind == AtomKind::Counter &&
            hasFewValues(*Part))
          return Part;
      if (const Atom *Inner = findCaseCounter(Where, Of->Operands, Seen))
        return Inner;
    }
  return nullptr;
}

/// The union over the values of \p Counter. Each case is far simpler than a
/// piecewise function for each product would make it.
isl::map IslBuilder::byCases(const Domain &Where, ArrayRef<Expr> Subscripts,
                             const Atom &Counter) {
  isl::map All;
  for (int64_t Value = Counter.Values.Low;
       Value <= Counter.Values.High && !hasFailed(Ctx); ++Value) {
    // A dimension or a parameter stays what it is.
    auto Rule = [&](const Atom &Of) -> std::optional<Expr> {
      if (&Of == &Counter)
        return Value;
      if (is_contained(Where.Dims, &Of) || is_contained(Where.Parameters, &Of))
        return Expr(Of);
      return std::nullopt;
    };
    Rewriter Fix(Rule);
    Domain Case{Where.Dims, Where.Parameters,
                map_to_vector<4>(Where.Bounds, std::ref(Fix))};
    Case.Bounds.append({Expr(Counter) - Value, Value - Expr(Counter)});
    isl::map Part = map(Case, map_to_vector<4>(Subscripts, std::ref(Fix)));
    All = All.is_null() ? Part : All.unite(Part);
  }
  return All;
}

isl::map IslBuilder::map(const Domain &Where, ArrayRef<Expr> Subscripts) {
  SmallPtrSet<const Atom *, 8> Seen;
  for (ArrayRef<Expr> Part : {Subscripts, ArrayRef<Expr>(Where.Bounds)})
    if (const Atom *Counter = findCaseCounter(Where, Part, Seen))
      return byCases(Where, Subscripts, *Counter);
  Rows Linear(Where, Subscripts.size());
  Exprs Others;
  for (const Expr &Bound : Where.Bounds)
    if (!Linear.addBound(Bound))
      Others.push_back(Bound);
  SmallVector<unsigned> Piecewise;
  for (auto [Dim, Subscript] : enumerate(Subscripts))
    if (!Linear.addSubscript(Dim, Subscript))
      Piecewise.push_back(Dim);
  isl::map &Known = Maps[Linear.key()];
  if (Known.is_null())
    Known = Linear.toMap(Ctx);
  if (Others.empty() && Piecewise.empty())
    return Known;

  isl::map Map = Known;
  Converter Convert = converterFor(Ctx, Where);
  for (const Expr &Bound : Others)
    Map = Map.intersect_domain(Convert.whereNonNegative(Bound));
  for (unsigned Dim : Piecewise) {
    isl::map One = isl::manage(
        isl_map_from_pw_aff(Convert.value(Subscripts[Dim]).release()));
    Map = Map.intersect(
        isl::manage(isl_map_insert_dims(One.release(), isl_dim_out, 0, Dim))
            .add_dims(isl::dim::out, Subscripts.size() - Dim - 1));
  }
  return coalesced(Map);
}

isl::set IslBuilder::points(const Domain &Where) {
  Rows Linear(Where, 0);
  if (!Linear.addAll(Where.Bounds, {}))
    return map(Where, {}).domain();
  isl::set &Known = Points[Linear.key()];
  if (Known.is_null())
    Known = Linear.toMap(Ctx).domain();
  return Known;
}

isl::set IslBuilder::sizes(const Domain &Where) {
  Rows Linear(Where, 0);
  if (!Linear.addAll(Where.Bounds, {}))
    return points(Where).params();
  isl::set &Known = Sizes[Linear.key()];
  if (Known.is_null())
    Known = Linear.toMap(Ctx).domain().params();
  return Known;
}

isl::pw_aff IslBuilder::value(const Domain &Where, const Expr &Value) {
  return converterFor(Ctx, Where).value(Value);
}

isl::pw_aff IslBuilder::size(const AtomList &Parameters, const Expr &Size) {
  Domain Where{{}, Parameters, {}};
  auto Make = [&] {
    return Converter(Ctx, Where, makeSpace(Ctx, 0, Parameters)).value(Size);
  };
  Rows Linear(Where, 1);
  if (!Linear.addSubscript(0, Size))
    return Make();
  isl::pw_aff &Known = Values[Linear.key()];
  if (Known.is_null())
    Known = Make();
  return Known;
}

Relation IslBuilder::relation(const Domain &Where, ArrayRef<Expr> Subscripts) {
  Rows Linear(Where, Subscripts.size());
  if (!Linear.addAll(Where.Bounds, Subscripts))
    return map(Where, Subscripts);
  SmallVector<int64_t, 8> Constants = Linear.extractConstants();
  std::shared_ptr<const Pattern> &Shared = Patterns[Linear.key()];
  if (!Shared || Shared->Map.is_null())
    Shared = std::make_shared<Pattern>(Linear.toMap(Ctx));
  return {Shared, Constants};
}

} // namespace polycover::tracing
