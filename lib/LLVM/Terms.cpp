//===- Terms.cpp - The atoms of polynomials, and their meaning in isl -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Terms.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace polycover;

const Instruction *polycover::divisionOf(const Atom &Symbol) {
  const auto *I = dyn_cast_or_null<Instruction>(Symbol.Origin);
  return I && I->isIntDivRem() && !Symbol.Operands.empty() &&
                 all_of(Symbol.Operands, std::mem_fn(&Polynomial::isAffine))
             ? I
             : nullptr;
}

bool polycover::isRemainder(const Instruction &I) {
  return is_contained({Instruction::SRem, Instruction::URem}, I.getOpcode());
}

Terms::Terms(isl::ctx Ctx, unsigned DeepestNest)
    : Lane(DeepestNest), Space(Ctx, 0, DeepestNest + 1),
      Everywhere(isl::set::universe(Space)) {
  // No run lasts for more iterations than this.
  for (unsigned Dimension = 0; Dimension <= Lane; ++Dimension)
    Atoms.push_back({Atom::Counter, Interval::ofUnsigned(63), 1U << Dimension});
}

AtomId Terms::addSymbol(Atom Symbol) {
  Atoms.push_back(std::move(Symbol));
  return Atoms.size() - 1;
}

void Terms::narrow(AtomId Symbol, const Interval &Range) {
  Atoms[Symbol].Range = Range.within(Atoms[Symbol].Range);
}

void Terms::setCauses(AtomId Symbol, Symbols Causes) {
  Atoms[Symbol].Causes = std::move(Causes);
}

std::string Terms::parameterName(AtomId Symbol) {
  return "#" + std::to_string(Symbol);
}

/// The symbol that a parameter stands for; nothing once it has been renamed.
static std::optional<AtomId> symbolNamed(const char *Name) {
  AtomId Id = 0;
  if (!Name || *Name != '#' || StringRef(Name + 1).getAsInteger(10, Id))
    return std::nullopt;
  return Id;
}

isl::val Terms::toIsl(const Integer &Value) const {
  if (Value >= INT64_MIN && Value <= INT64_MAX)
    return isl::manage(isl_val_int_from_si(ctx().get(), int64_t(Value)));
  Integer Base = powerOfTwo(32);
  return toIsl(Value / Base).mul(toIsl(Base)).add(toIsl(Value % Base));
}

Integer Terms::fromIsl(const isl::val &Value) {
  isl_size Words = isl_val_n_abs_num_chunks(Value.get(), sizeof(uint64_t));
  if (Words <= 0)
    return Integer(0);
  SmallVector<uint64_t, 3> Digits(Words + 1);
  isl_val_get_abs_num_chunks(Value.get(), sizeof(uint64_t), Digits.data());
  Integer Size = Words == 1 && Digits[0] <= INT64_MAX
                     ? Integer(int64_t(Digits[0]))
                     : Integer(APInt(64 * Digits.size(), Digits));
  return Value.is_neg().is_true() ? -Size : Size;
}

Interval Terms::rangeOf(AtomId Id) const {
  const Atom &A = Atoms[Id];
  return A.Factors.empty() ? A.Range : rangeOf(Polynomial::of(A.Factors));
}

Interval Terms::rangeOf(const Polynomial &P) const {
  Interval Sum;
  for (const auto &[Factors, Coefficient] : P.summands()) {
    Interval Each{Coefficient, Coefficient};
    for (AtomId Id : Factors)
      Each = Each * rangeOf(Id);
    Sum = Sum + Each;
  }
  return Sum;
}

int64_t Terms::piecesOf(const Polynomial &P) const {
  // Functions in one term mostly split on the same conditions.
  int64_t Pieces = 1;
  for (const Polynomial::Summand &Each : P.summands())
    for (AtomId Id : Each.first)
      if (Atoms[Id].Kind == Atom::Function)
        Pieces += isl_pw_aff_n_piece(Atoms[Id].Value.get()) - 1;
  return Pieces;
}

bool Terms::varies(const Polynomial &P, const Loop &L) const {
  auto IsLocal = [&](AtomId Id) { return L.contains(Atoms[Id].Scope); };
  return P.mentions([&](AtomId Id) {
    return Atoms[Id].Dimensions >> (L.getLoopDepth() - 1) || IsLocal(Id) ||
           any_of(Atoms[Id].Mentioned, IsLocal);
  });
}

const Loop *Terms::scopeOf(const Polynomial &P, const Loop *At) const {
  while (At && !varies(P, *At))
    At = At->getParentLoop();
  return At;
}

Polynomial Terms::linearize(const Polynomial &P, const Loop *At) {
  if (P.isAffine())
    return P;
  Polynomial Sum;
  for (auto [Factors, Coefficient] : P.summands()) {
    if (Factors.size() > 1) {
      const Loop *Scope = scopeOf(Polynomial::of(Factors), At);
      auto [Entry, IsNew] = Products.try_emplace({Factors, Scope});
      if (IsNew)
        Entry->second =
            addSymbol({Atom::Symbol, {}, 0, Scope, nullptr, Factors});
      Factors = {Entry->second};
    }
    Sum = Sum + Polynomial::of(Factors, Coefficient);
  }
  return Sum;
}

isl::pw_aff Terms::toIsl(const Polynomial &P) const {
  isl_space *Domain = Space.copy();
  for (const auto &[Factors, Coefficient] : P.summands())
    if (!Factors.empty() && Atoms[Factors[0]].Kind == Atom::Symbol)
      Domain = isl_space_add_param_id(
          Domain, isl_id_alloc(ctx().get(), parameterName(Factors[0]).c_str(),
                               nullptr));
  isl_aff *Linear = isl_aff_zero_on_domain_space(Domain);
  isl::pw_aff Rest;
  int Parameter = 0;
  for (const auto &[Factors, Coefficient] : P.summands()) {
    isl::val Scale = toIsl(Coefficient);
    if (Factors.empty()) {
      Linear = isl_aff_set_constant_val(Linear, Scale.release());
    } else if (Atoms[Factors[0]].Kind == Atom::Function) {
      isl::pw_aff Scaled = Atoms[Factors[0]].Value.scale(Scale);
      Rest = Rest.is_null() ? Scaled : Rest.add(Scaled);
    } else if (Atoms[Factors[0]].Kind == Atom::Counter) {
      Linear = isl_aff_set_coefficient_val(Linear, isl_dim_in, Factors[0],
                                           Scale.release());
    } else {
      Linear = isl_aff_set_coefficient_val(Linear, isl_dim_param, Parameter++,
                                           Scale.release());
    }
  }
  isl::pw_aff Result = isl::manage(isl_pw_aff_from_aff(Linear));
  return Rest.is_null() ? Result : Result.add(Rest);
}

isl::set Terms::whereNonNegative(const Polynomial &P) const {
  if (std::optional<Integer> Constant = P.asConstant())
    return *Constant >= 0 ? Everywhere : nowhere();
  return isl::manage(isl_pw_aff_nonneg_set(toIsl(P).release()));
}

isl::set Terms::whereZero(const Polynomial &P) const {
  if (P.asConstant())
    return P.isZero() ? Everywhere : nowhere();
  return isl::manage(isl_pw_aff_zero_set(toIsl(P).release()));
}

isl::set Terms::whereWithin(const Polynomial &P, const Interval &Range) const {
  return whereNonNegative(P - Range.Low)
      .intersect(whereNonNegative(Polynomial(Range.High) - P));
}

isl::set Terms::whereOutside(const Polynomial &P, const Interval &Range) const {
  return whereNonNegative(Polynomial(Range.Low - 1) - P)
      .unite(whereNonNegative(P - (Range.High + 1)));
}

std::optional<Polynomial> Terms::asPolynomial(const isl::aff &Value) const {
  isl_aff *Aff = Value.get();
  if (!Aff ||
      !isl::manage(isl_aff_get_denominator_val(Aff)).is_one().is_true() ||
      isl_aff_involves_locals(Aff) != isl_bool_false)
    return std::nullopt;
  Polynomial Sum = fromIsl(Value.get_constant_val());
  auto Coefficient = [&](isl_dim_type Kind, int Index) {
    return fromIsl(isl::manage(isl_aff_get_coefficient_val(Aff, Kind, Index)));
  };
  for (unsigned Dimension = 0; Dimension <= Lane; ++Dimension)
    Sum = Sum + counter(Dimension) * Coefficient(isl_dim_in, Dimension);
  for (int Index = 0; Index < isl_aff_dim(Aff, isl_dim_param); ++Index) {
    AtomId Id = *symbolNamed(isl_aff_get_dim_name(Aff, isl_dim_param, Index));
    Sum = Sum + Polynomial::of(Atoms[Id].Factors.empty() ? Monomial{Id}
                                                         : Atoms[Id].Factors,
                               Coefficient(isl_dim_param, Index));
  }
  return Sum;
}

AtomId Terms::addFunction(const isl::pw_aff &Value, const Interval &Range) {
  Atom New{Atom::Function, Range};
  New.Value = Value;
  isl_pw_aff *Raw = Value.get();
  for (unsigned Dimension = 0; Dimension <= Lane; ++Dimension)
    if (isl_pw_aff_involves_dims(Raw, isl_dim_in, Dimension, 1) ==
        isl_bool_true)
      New.Dimensions |= 1U << Dimension;
  for (int Index = 0; Index < isl_pw_aff_dim(Raw, isl_dim_param); ++Index)
    if (isl_pw_aff_involves_dims(Raw, isl_dim_param, Index, 1) == isl_bool_true)
      New.Mentioned.push_back(
          *symbolNamed(isl_pw_aff_get_dim_name(Raw, isl_dim_param, Index)));
  sort(New.Mentioned);
  for (AtomId Id : ArrayRef(Functions).take_back(32))
    if (Atoms[Id].Mentioned == New.Mentioned && Atoms[Id].Range == Range &&
        Atoms[Id].Dimensions == New.Dimensions &&
        isl_pw_aff_plain_is_equal(Atoms[Id].Value.get(), Raw) == isl_bool_true)
      return Id;
  Functions.push_back(Atoms.size());
  return addSymbol(std::move(New));
}

Polynomial Terms::fromIsl(const isl::pw_aff &Value, const Interval &Range) {
  if (isl_pw_aff_n_piece(Value.get()) == 1) {
    isl::aff Only;
    Value
        .foreach_piece([&](const isl::set &, const isl::aff &Piece) {
          Only = Piece;
          return isl::stat::ok();
        })
        .release();
    if (std::optional<Polynomial> Affine = asPolynomial(Only))
      return *Affine;
  }
  return Polynomial::atom(addFunction(Value, Range));
}

Polynomial Terms::floorDiv(const Polynomial &P, const Integer &Divisor,
                           const Loop *At) {
  auto [Quotient, Rest] = P.divide(Divisor);
  Integer Carried = llvm::floorDiv(Rest.constantPart(), Divisor);
  Quotient = Quotient + Carried;
  Rest = Rest - Carried * Divisor;
  Interval Range = rangeOf(Rest);
  Range = {llvm::floorDiv(Range.Low, Divisor),
           llvm::floorDiv(Range.High, Divisor)};
  if (Range.Low == Range.High)
    return Quotient + Range.Low;

  // floor((g * x + r) / (g * d)) = floor(x / d) for 0 <= r < g.
  Integer Constant = Rest.constantPart();
  Integer Common = gcd((Rest - Constant).content(), Divisor);
  Rest =
      linearize((Rest - Constant).divide(Common).first + Constant / Common, At);
  auto [Entry, IsNew] = Quotients.try_emplace({Rest, Divisor / Common});
  if (IsNew)
    Entry->second = addFunction(
        toIsl(Rest).scale_down(toIsl(Divisor / Common)).floor(), Range);
  else
    narrow(Entry->second, Range);
  return Quotient + Polynomial::atom(Entry->second);
}

/// { Point[] -> Point[] }
isl::pw_multi_aff Terms::replacing(unsigned Dimension,
                                   const Polynomial &Value) const {
  return isl::manage(isl_pw_multi_aff_set_pw_aff(
      isl_pw_multi_aff_identity_on_domain_space(Space.copy()), Dimension,
      toIsl(Value).release()));
}

Polynomial Terms::substitute(const Polynomial &P, unsigned Dimension,
                             const Polynomial &Value, const Loop *At) {
  return P.substitute([&](AtomId Id) {
    const Atom &A = Atoms[Id];
    if (!(A.Dimensions & (1U << Dimension)))
      return Polynomial::atom(Id);
    if (A.Kind == Atom::Counter)
      return Value;
    return fromIsl(A.Value.pullback(replacing(Dimension, linearize(Value, At))),
                   A.Range);
  });
}

isl::set Terms::substitute(const isl::set &Points, unsigned Dimension,
                           const Polynomial &Value) const {
  return Points.preimage(replacing(Dimension, Value));
}

static Symbols sorted(Symbols List) {
  sort(List);
  List.erase(unique(List), List.end());
  return List;
}

Symbols Terms::symbolsOf(const Polynomial &P) const {
  Symbols Found;
  for (const Polynomial::Summand &Each : P.summands())
    for (AtomId Id : Each.first) {
      Found.append(Atoms[Id].Mentioned);
      if (Atoms[Id].Kind == Atom::Symbol)
        Found.push_back(Id);
    }
  return sorted(std::move(Found));
}

std::optional<AtomId> Terms::symbolAt(const isl::set &Set, unsigned Index) {
  return symbolNamed(isl_set_get_dim_name(Set.get(), isl_dim_param, Index));
}

Symbols Terms::symbolsOf(const isl::set &Set) {
  Symbols Found;
  for (unsigned Index : seq(numDims(Set, isl::dim::param)))
    if (isl_set_involves_dims(Set.get(), isl_dim_param, Index, 1) ==
        isl_bool_true)
      if (std::optional<AtomId> Id = symbolAt(Set, Index))
        Found.push_back(*Id);
  return sorted(std::move(Found));
}

isl::set Terms::rangesOf(ArrayRef<AtomId> Chosen) const {
  isl::set Result = Everywhere;
  for (AtomId Id : Chosen) {
    Polynomial Symbol = Polynomial::atom(Id);
    Result = Result.intersect(whereWithin(Symbol, rangeOf(Id)));
    // For factors a >= a0 >= 0 and b >= b0 >= 0: a * b >= a * b0.
    const Monomial &Factors = Atoms[Id].Factors;
    if (any_of(Factors, [&](AtomId Each) { return rangeOf(Each).Low < 0; }))
      continue;
    for (size_t Index : seq(Factors.size())) {
      Monomial Others = Factors;
      Others.erase(Others.begin() + Index);
      Integer Least = rangeOf(Polynomial::of(Others)).Low;
      if (Least > 0)
        Result = Result.intersect(
            whereNonNegative(Symbol - Polynomial::of({Factors[Index]}, Least)));
    }
  }
  return Result;
}

isl::set Terms::signOf(AtomId Product) const {
  const Monomial &Factors = Atoms[Product].Factors;
  if (Factors.empty() || rangeOf(Product).Low != 0 ||
      any_of(Factors, [&](AtomId Each) { return rangeOf(Each).Low < 0; }))
    return Everywhere;
  Polynomial Symbol = Polynomial::atom(Product);
  isl::set Positive = Everywhere, Zero = nowhere();
  for (AtomId Each : Factors) {
    Polynomial Factor = Polynomial::atom(Each);
    Positive = Positive.intersect(whereNonNegative(Factor - 1))
                   .intersect(whereNonNegative(Symbol - Factor));
    Zero = Zero.unite(whereZero(Factor));
  }
  return Positive.unite(Zero.intersect(whereZero(Symbol)));
}

isl::set polycover::forSome(isl::set Set, ArrayRef<AtomId> Chosen) {
  for (unsigned Index = numDims(Set, isl::dim::param); Index-- > 0;)
    if (std::optional<AtomId> Id = Terms::symbolAt(Set, Index))
      if (is_contained(Chosen, *Id))
        Set = Set.project_out(isl::dim::param, Index, 1);
  return Set;
}

isl::set polycover::forAll(const isl::set &Set, ArrayRef<AtomId> Chosen,
                           const isl::set &Possible) {
  isl::set Candidates = coalesced(forSome(Set.intersect(Possible), Chosen));
  isl::set Refuted = Candidates.intersect(Possible).subtract(Set);
  return coalesced(Candidates.subtract(forSome(Refuted, Chosen)));
}

isl::set polycover::resized(const isl::set &Set, unsigned Count) {
  unsigned Now = numDims(Set);
  if (Now == Count)
    return Set;
  return Now > Count ? Set.project_out(isl::dim::set, Count, Now - Count)
                     : Set.add_dims(isl::dim::set, Count - Now);
}

isl::set polycover::withConstantSlots(isl::set Set, unsigned Count) {
  if (Set.is_null())
    return Set;
  isl::ctx Ctx = Set.ctx();
  Set = Set.insert_dims(isl::dim::param, 0, Count);
  for (unsigned Slot : seq(Count))
    Set = Set.set_dim_id(
        isl::dim::param, Slot,
        isl::id::alloc(Ctx, "$" + std::to_string(Slot), nullptr));
  isl_multi_aff *Back =
      isl_multi_aff_identity_on_domain_space(Set.get_space().release());
  for (unsigned Slot : seq(Count)) {
    unsigned Dimension = numDims(Set) - Count + Slot;
    isl_aff *Shifted = isl_aff_set_coefficient_si(
        isl_multi_aff_get_at(Back, Dimension), isl_dim_param, Slot, -1);
    Back = isl_multi_aff_set_at(Back, Dimension, Shifted);
  }
  return Set.preimage(isl::manage(Back));
}

isl::set polycover::withConstants(isl::set Pattern,
                                  ArrayRef<int64_t> Constants) {
  if (Constants.empty() || Pattern.is_null())
    return Pattern;
  isl::ctx Ctx = Pattern.ctx();
  for (auto [Slot, Constant] : enumerate(Constants))
    Pattern =
        fixDimension(Pattern, isl::dim::param, Slot, isl::val(Ctx, Constant));
  return Pattern.project_out(isl::dim::param, 0, Constants.size());
}
