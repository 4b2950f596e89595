//===- IslBuilder.cpp - From expressions to isl ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An isl operation costs microseconds, so linear constraints are gathered as
// rows of integers and handed over in one call, which is skipped if the same
// rows were seen before.
//
//===----------------------------------------------------------------------===//

#include "IslBuilder.h"
#include "polycover/Support/Budget.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "isl/mat.h"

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

static isl_space *makeSpace(isl::ctx Ctx, unsigned Placeholders,
                            const AtomList &Parameters) {
  isl_space *Space =
      isl_space_params_alloc(Ctx.get(), Placeholders + Parameters.size());
  for (unsigned Index : seq(Placeholders))
    Space = isl_space_set_dim_name(Space, isl_dim_param, Index,
                                   ("#" + std::to_string(Index)).c_str());
  for (auto [Index, Each] : enumerate(Parameters))
    Space = isl_space_set_dim_name(Space, isl_dim_param, Placeholders + Index,
                                   Each->Name.c_str());
  return Space;
}

namespace {
/// Linear constraints, with the columns: constant, parameters, dimensions.
class Rows {
public:
  Rows(const Domain &Where, unsigned Outputs)
      : Where(Where), Outputs(Outputs),
        Width(1 + Where.Parameters.size() + Where.Dims.size() + Outputs) {}

  /// \returns false if \p Bound is not a conjunction of linear constraints.
  bool addBound(const Expr &Bound);
  bool addSubscript(unsigned Dim, const Expr &Subscript);

  /// Takes out the constants that a pattern can leave open.
  SmallVector<int64_t, 8> extractConstants();
  SmallString<256> key() const;
  isl::map toMap(isl::ctx Ctx) const;

private:
  struct Row {
    bool IsEquality = false;
    bool HasPlaceholder = false;
    SmallVector<int64_t, 12> Numbers;
  };
  bool add(const Expr &Linear);
  ArrayRef<int64_t> dimsOf(const Row &Each) const {
    return ArrayRef(Each.Numbers)
        .slice(1 + Where.Parameters.size(), Where.Dims.size());
  }

  const Domain &Where;
  unsigned Outputs, Width;
  SmallVector<Row, 12> All;
};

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
                      function_ref<isl::pw_aff(isl::val)> Case);
  isl::val number(int64_t Value) const {
    return isl::manage(isl_val_int_from_si(Ctx.get(), Value));
  }

  mutable isl::ctx Ctx;
  const Domain &Where;
  isl::space Space;
  DenseMap<const Atom *, isl::pw_aff> Done;
};
} // namespace

bool Rows::add(const Expr &Linear) {
  Row New;
  New.Numbers.resize(Width);
  New.Numbers[0] = Linear.constant();
  for (auto [Of, Factor] : Linear.terms()) {
    size_t Column = find(Where.Parameters, Of) - Where.Parameters.begin();
    if (Column == Where.Parameters.size())
      Column += find(Where.Dims, Of) - Where.Dims.begin();
    if (1 + Column == Width - Outputs)
      return false;
    New.Numbers[1 + Column] = Factor;
  }
  All.push_back(std::move(New));
  return !Linear.isLost();
}

bool Rows::addBound(const Expr &Bound) {
  constexpr size_t MaxRows = 256;
  if (Bound.isConstant() && Bound.constant() >= 0)
    return true;
  size_t Old = All.size();
  if (!Bound.isLost() && add(Bound))
    return true;
  for (auto [Of, Factor] : Bound.terms()) {
    if (Of->Kind != AtomKind::Min || Factor < 0 || All.size() > MaxRows)
      continue;
    Expr Rest = Bound.plus(-Factor, Expr(*Of));
    if (addBound(Rest.plus(Factor, Of->Operands[0])) &&
        addBound(Rest.plus(Factor, Of->Operands[1])))
      return true;
    break;
  }
  All.truncate(Old);
  return false;
}

bool Rows::addSubscript(unsigned Dim, const Expr &Subscript) {
  if (Subscript.isLost())
    return true;
  if (!add(Subscript))
    return false;
  All.back().IsEquality = true;
  All.back().Numbers[Width - Outputs + Dim] = -1;
  return true;
}

SmallVector<int64_t, 8> Rows::extractConstants() {
  // Dimensions that meet in a row, as a tile's do, are projected out much more
  // easily when their bounds are numbers.
  SmallVector<bool> IsCoupled(Where.Dims.size());
  for (const Row &Each : All)
    if (count_if(dimsOf(Each), [](int64_t Factor) { return Factor; }) > 1)
      for (auto [Coupled, Factor] : zip(IsCoupled, dimsOf(Each)))
        Coupled |= Factor != 0;
  SmallVector<int64_t, 8> Constants;
  for (Row &Each : All) {
    bool IsFixed = !Each.IsEquality && Each.Numbers[0] == 0 &&
                   none_of(dimsOf(Each), [](int64_t X) { return X < 0; });
    for (auto [Coupled, Factor] : zip(IsCoupled, dimsOf(Each)))
      IsFixed |= !Each.IsEquality && Coupled && Factor != 0;
    Each.HasPlaceholder = !IsFixed;
    if (!IsFixed)
      Constants.push_back(std::exchange(Each.Numbers[0], 0));
  }
  return Constants;
}

SmallString<256> Rows::key() const {
  SmallString<256> Key;
  auto Append = [&](int64_t Number) {
    if (Number > -128 && Number < 128)
      return Key.push_back(Number);
    Key.push_back(-128);
    Key.append(StringRef(reinterpret_cast<char *>(&Number), sizeof(Number)));
  };
  Append(Width);
  Append(Outputs);
  Append(Where.Parameters.size());
  for (const Atom *Each : Where.Parameters)
    Key.append({Each->Name, " "});
  for (const Row &Each : All) {
    Append(Each.IsEquality + 2 * Each.HasPlaceholder);
    for_each(Each.Numbers, Append);
  }
  return Key;
}

isl::map Rows::toMap(isl::ctx Ctx) const {
  unsigned Placeholders =
      count_if(All, [](const Row &Each) { return Each.HasPlaceholder; });
  unsigned Equalities =
      count_if(All, [](const Row &Each) { return Each.IsEquality; });
  isl_mat *Matrices[] = {
      isl_mat_alloc(Ctx.get(), All.size() - Equalities, Width + Placeholders),
      isl_mat_alloc(Ctx.get(), Equalities, Width + Placeholders)};
  unsigned Lines[2] = {}, Next = 0;
  for (const Row &Each : All) {
    isl_mat *&Matrix = Matrices[Each.IsEquality];
    unsigned Line = Lines[Each.IsEquality]++, Column = 0;
    auto Put = [&](int64_t Number) {
      Matrix =
          Number == int(Number)
              ? isl_mat_set_element_si(Matrix, Line, Column, Number)
              : isl_mat_set_element_val(Matrix, Line, Column,
                                        isl_val_int_from_si(Ctx.get(), Number));
      ++Column;
    };
    Put(Each.Numbers[0]);
    for (unsigned Index : seq(Placeholders))
      Put(Each.HasPlaceholder && Index == Next);
    Next += Each.HasPlaceholder;
    for_each(drop_begin(Each.Numbers), Put);
  }
  isl_space *Space = makeSpace(Ctx, Placeholders, Where.Parameters);
  Space = isl_space_from_domain(isl_space_add_dims(
      isl_space_set_from_params(Space), isl_dim_set, Where.Dims.size()));
  return isl::manage(
      isl_map_from_basic_map(isl_basic_map_from_constraint_matrices(
          isl_space_add_dims(Space, isl_dim_out, Outputs), Matrices[1],
          Matrices[0], isl_dim_cst, isl_dim_param, isl_dim_in, isl_dim_out,
          isl_dim_div)));
}

isl::pw_aff Converter::value(const Expr &Value) {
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

isl::pw_aff Converter::byCases(const Expr &Few,
                               function_ref<isl::pw_aff(isl::val)> Case) {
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
        Product =
            byCases(Factor, [&](isl::val By) { return Product.scale(By); });
    return Product;
  }
  case AtomKind::FloorDiv: {
    isl::pw_aff Top = value(Operands[0]);
    auto Divide = [&](isl::val By) { return Top.scale_down(By).floor(); };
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

isl::set IslBuilder::points(const Domain &Where) {
  Rows Linear(Where, 0);
  Exprs Others;
  for (const Expr &Bound : Where.Bounds)
    if (!Bound.isLost() && !Linear.addBound(Bound))
      Others.push_back(Bound);
  isl::set Points = Linear.toMap(Ctx).domain();
  if (Others.empty())
    return Points;
  Converter Convert = converterFor(Ctx, Where);
  for (const Expr &Bound : Others)
    Points = Points.intersect(Convert.whereNonNegative(Bound));
  return coalesced(Points);
}

isl::set IslBuilder::sizes(const Domain &Where) {
  Rows Linear(Where, 0);
  if (!all_of(Where.Bounds,
              [&](const Expr &Bound) { return Linear.addBound(Bound); }))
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
  if (all_of(Where.Bounds,
             [&](const Expr &Bound) { return Linear.addBound(Bound); }) &&
      all_of(enumerate(Subscripts), [&](auto Each) {
        return Linear.addSubscript(Each.index(), Each.value());
      })) {
    SmallVector<int64_t, 8> Constants = Linear.extractConstants();
    std::shared_ptr<const isl::map> &Pattern = Patterns[Linear.key()];
    if (!Pattern || Pattern->is_null())
      Pattern = std::make_shared<isl::map>(Linear.toMap(Ctx));
    return {Pattern, Constants};
  }

  isl::set Points = points(Where);
  isl::map Map = isl::manage(isl_map_from_domain(Points.copy()));
  Converter Convert = converterFor(Ctx, Where);
  for (const Expr &Subscript : Subscripts)
    Map = Subscript.isLost()
              ? Map.add_dims(isl::dim::out, 1)
              : Map.flat_range_product(isl::manage(
                    isl_map_from_pw_aff(Convert.value(Subscript).release())));
  return coalesced(Map);
}

} // namespace polycover::tracing
