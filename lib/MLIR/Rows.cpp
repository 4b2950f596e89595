//===- Rows.cpp - A convex relation, as rows of integers ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Rows.h"
#include "llvm/ADT/STLExtras.h"
#include "isl/mat.h"

using namespace llvm;

namespace polycover::tracing {

isl_space *makeSpace(isl::ctx Ctx, unsigned Placeholders,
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

std::optional<size_t> Rows::columnOf(const Atom &Of) {
  size_t First = 1;
  for (const AtomList *List : {&Where.Parameters, &Where.Dims}) {
    if (const auto *Found = find(*List, &Of); Found != List->end())
      return First + (Found - List->begin());
    First += List->size();
  }
  if (const auto *Found = find(Quotients, &Of); Found != Quotients.end())
    return Width + (Found - Quotients.begin());
  if (Of.Kind != AtomKind::FloorDiv || !Of.Operands[1].isConstant() ||
      !all_of(Of.Operands[0].terms(),
              [&](Expr::Term Each) { return columnOf(*Each.Of).has_value(); }))
    return std::nullopt;
  // 0 <= x - d * floor(x / d) < d
  Expr Remainder = Of.Operands[0] - Expr(Of) * Of.Operands[1];
  Expr Room = Of.Operands[1] - 1 - Remainder;
  if (Room.isLost())
    return std::nullopt;
  Quotients.push_back(&Of);
  add(Remainder);
  add(Room);
  return Width + Quotients.size() - 1;
}

bool Rows::add(const Expr &Linear) {
  if (Linear.isLost())
    return false;
  Row New;
  New.Numbers.resize(Width);
  New.Numbers[0] = Linear.constant();
  for (auto [Of, Factor] : Linear.terms()) {
    std::optional<size_t> Column = columnOf(*Of);
    if (!Column)
      return false;
    New.Numbers.resize(std::max(New.Numbers.size(), *Column + 1));
    New.Numbers[*Column] = Factor;
  }
  All.push_back(std::move(New));
  return true;
}

bool Rows::addBound(const Expr &Bound) {
  constexpr size_t MaxRows = 256;
  if (Bound.isConstant() && Bound.constant() >= 0)
    return true;
  size_t OldRows = All.size(), OldQuotients = Quotients.size();
  if (add(Bound))
    return true;
  const auto *Term = find_if(Bound.terms(), [](Expr::Term Each) {
    return Each.Of->Kind == AtomKind::Min;
  });
  if (Term != Bound.terms().end() && All.size() < MaxRows) {
    Exprs Sides;
    for (const Expr &Operand : Term->Of->Operands)
      Sides.push_back(Bound.plus(Term->Factor, Operand - Expr(*Term->Of)));
    // Below a minimum is below both; below `max(0, n)` is often just below n.
    if (Term->Factor < 0)
      erase_if(Sides, [&](const Expr &Side) {
        return isObviouslyNonNegative(-Side - 1, Where.Bounds);
      });
    if (Sides.empty())
      Sides.push_back(-1);
    if ((Term->Factor > 0 || Sides.size() == 1) &&
        all_of(Sides, [&](const Expr &Side) { return addBound(Side); }))
      return true;
  }
  All.truncate(OldRows);
  Quotients.truncate(OldQuotients);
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

bool Rows::addAll(ArrayRef<Expr> Bounds, ArrayRef<Expr> Subscripts) {
  return all_of(Bounds, [&](const Expr &Bound) { return addBound(Bound); }) &&
         all_of(enumerate(Subscripts), [&](auto Each) {
           return addSubscript(Each.index(), Each.value());
         });
}

SmallVector<int64_t, 8> Rows::extractConstants() {
  // Dimensions that meet in a row, as a tile's do, are projected out much more
  // easily when their bounds are numbers.
  SmallVector<bool> IsCoupled(Where.Dims.size());
  for (const Row &Each : All)
    if (Each.Numbers.size() > Width ||
        count_if(dimsOf(Each), [](int64_t Factor) { return Factor; }) > 1)
      for (auto [Coupled, Factor] : zip(IsCoupled, dimsOf(Each)))
        Coupled |= Factor != 0;
  SmallVector<int64_t, 8> Constants;
  for (Row &Each : All) {
    bool IsFixed = Each.Numbers.size() > Width ||
                   (Each.Numbers[0] == 0 &&
                    none_of(dimsOf(Each), [](int64_t X) { return X < 0; }));
    for (auto [Coupled, Factor] : zip(IsCoupled, dimsOf(Each)))
      IsFixed |= Coupled && Factor != 0;
    Each.HasPlaceholder = Each.IsEquality || !IsFixed;
    if (Each.HasPlaceholder)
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
    Append(Each.IsEquality + 2 * Each.HasPlaceholder + 4 * Each.Numbers.size());
    for_each(Each.Numbers, Append);
  }
  return Key;
}

isl::map Rows::toMap(isl::ctx Ctx) const {
  unsigned Placeholders = count_if(All, std::mem_fn(&Row::HasPlaceholder));
  unsigned Equalities = count_if(All, std::mem_fn(&Row::IsEquality));
  unsigned Columns = Placeholders + Width + Quotients.size();
  isl_mat *Matrices[] = {
      isl_mat_alloc(Ctx.get(), All.size() - Equalities, Columns),
      isl_mat_alloc(Ctx.get(), Equalities, Columns)};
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
    while (Column < Columns)
      Put(0);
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

} // namespace polycover::tracing
