//===- Count.cpp - Counts points without visiting them --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The count is the sum of the polynomial 1 over a polyhedron. One variable is
// summed at a time, for each choice of its tightest bounds L and U:
//
//   sum over x = L..U of P(x)  =  sum over k of D^k P(L) * (U - L + 1 choose k
//   + 1)
//
// where D P(x) = P(x + 1) - P(x). The result is a polynomial again if L and U
// are free of rounding. Where they are not, another variable y is first split
// into its residues, y = m * y' + r.
//
//===----------------------------------------------------------------------===//

#include "polycover/Support/Count.h"
#include "polycover/Support/Budget.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "isl/constraint.h"
#include <map>

using namespace llvm;
using namespace polycover;

namespace {
/// A polynomial with rational coefficients.
class Polynomial {
public:
  /// The variables of a product, sorted, each as often as its power says.
  using Monomial = SmallVector<unsigned, 4>;

  Polynomial() = default;
  Polynomial(const isl::val &Factor, const Monomial &Product = {}) {
    add(Product, Factor);
  }

  const std::map<Monomial, isl::val> &terms() const { return Terms; }

  Polynomial operator+(Polynomial Other) const {
    for (const auto &[Product, Factor] : Terms)
      Other.add(Product, Factor);
    return Other;
  }

  Polynomial operator*(const Polynomial &Other) const {
    Polynomial Result;
    for (const auto &[Left, LeftFactor] : Terms)
      for (const auto &[Right, RightFactor] : Other.Terms) {
        Monomial Product = Left;
        append_range(Product, Right);
        sort(Product);
        Result.add(Product, LeftFactor.mul(RightFactor));
      }
    return Result;
  }

  Polynomial substitute(unsigned Variable, const Polynomial &Value) const {
    Polynomial Result;
    for (const auto &[Product, Factor] : Terms) {
      Monomial Others = Product;
      erase(Others, Variable);
      Polynomial Term(Factor, Others);
      for (size_t Power = Others.size(); Power < Product.size(); ++Power)
        Term = Term * Value;
      Result = Term + std::move(Result);
    }
    return Result;
  }

private:
  void add(const Monomial &Product, const isl::val &Factor) {
    isl::val &Sum = Terms[Product];
    Sum = Sum.is_null() ? Factor : Sum.add(Factor);
    if (isl_val_is_zero(Sum.get()) != isl_bool_false)
      Terms.erase(Product);
  }

  std::map<Monomial, isl::val> Terms;
};

/// Counts one polyhedron. The polynomials' variables are its dimensions,
/// followed by expressions in the parameters.
class Counter {
public:
  /// \p Set has no existential variables.
  explicit Counter(const isl::basic_set &Set)
      : Ctx(Set.ctx()), Space(Set.get_space()), Rank(numDims(Set)),
        Zero(isl::local_space(Space)) {
    isl_constraint_list *List = isl_basic_set_get_constraint_list(Set.get());
    Rows All;
    for (int Index = 0; Index < isl_constraint_list_size(List); ++Index) {
      isl_constraint *Constraint = isl_constraint_list_get_at(List, Index);
      All.push_back(isl::manage(isl_constraint_get_aff(Constraint)));
      if (isl_constraint_is_equality(Constraint) == isl_bool_true)
        All.push_back(All.back().neg());
      isl_constraint_free(Constraint);
    }
    isl_constraint_list_free(List);
    sum(All, to_vector(seq(Rank)), number(1));
  }

  /// Adds the count, { [count] }, to \p Total. False if it is infinite, or not
  /// affine in the parameters.
  bool addTo(isl::pw_aff &Total) const {
    for (const isl::pw_aff &Count : Counts)
      Total = Total.union_add(Count);
    return !GaveUp;
  }

private:
  /// Expressions that are not negative. They round only parameters.
  using Rows = std::vector<isl::aff>;
  using Variables = SmallVector<unsigned>;

  isl::val value(long Number) const { return isl::val(Ctx, Number); }
  Polynomial number(long Number) const { return value(Number); }
  Polynomial variable(unsigned Dim) const { return {value(1), {Dim}}; }

  static isl::val coefficient(const isl::aff &Row, unsigned Dim) {
    return isl::manage(isl_aff_get_coefficient_val(Row.get(), isl_dim_in, Dim));
  }
  static isl::aff withCoefficient(const isl::aff &Row, unsigned Dim,
                                  const isl::val &New) {
    return isl::manage(
        isl_aff_set_coefficient_val(Row.copy(), isl_dim_in, Dim, New.copy()));
  }

  Polynomial toPolynomial(isl::aff Expression) {
    Polynomial Result;
    for (unsigned Dim : seq(Rank)) {
      Result = Result + Polynomial(coefficient(Expression, Dim), {Dim});
      Expression = withCoefficient(Expression, Dim, value(0));
    }
    if (!Expression.is_cst().is_false())
      return Result + Expression.get_constant_val();
    Symbols.push_back(Expression);
    return Result + variable(Rank + Symbols.size() - 1);
  }

  isl::set toSet(const Rows &Constraints) const {
    isl::set Set = isl::set::universe(Space);
    for (const isl::aff &Row : Constraints)
      Set = Set.intersect(Row.ge_set(Zero));
    return Set;
  }

  /// The least m for which y = m * y' + r takes y out of the rounding of the
  /// bounds on x.
  isl::val modulus(const Rows &Constraints, unsigned X, unsigned Y) const {
    isl::val Modulus = value(1);
    for (const isl::aff &Row : Constraints) {
      isl::val Divisor = coefficient(Row, X);
      if (isl_val_sgn(Divisor.get()) == 0)
        continue;
      isl::val Needed = isl::manage(
          isl_val_get_den_val(coefficient(Row, Y).div(Divisor).get()));
      Modulus = Modulus.mul(Needed).div(Modulus.gcd(Needed));
    }
    return Modulus;
  }

  void sum(const Rows &Constraints, const Variables &Left,
           const Polynomial &Summand) {
    isl::set Set = toSet(Constraints);
    if (GaveUp || !isInhabited(Set))
      return;
    if (Left.empty())
      return record(Set.params(), Summand);

    // Take the variable that needs the fewest residues.
    unsigned Best = Left.front();
    isl::val Fewest = isl::val::infty(Ctx);
    for (unsigned X : Left) {
      isl::val Cases = value(1);
      for (unsigned Y : Left)
        Cases = Cases.mul(modulus(Constraints, X, Y));
      if (Cases.lt(Fewest).is_true()) {
        Best = X;
        Fewest = Cases;
      }
      if (Fewest.is_one().is_true())
        return sumOver(X, Constraints, Left, Summand);
    }

    // A variable with few values is cheaper to enumerate.
    for (unsigned Y : Left) {
      isl::val First = leastOf(Set, Y);
      isl::val Count = greatestOf(Set, Y).sub(First).add(value(1));
      if (Count.le(Fewest).is_true()) {
        Variables Others = Left;
        erase(Others, Y);
        return split(Y, value(0), First, Count, Constraints, Others, Summand);
      }
    }
    for (unsigned Y : Left)
      if (isl::val Modulus = modulus(Constraints, Best, Y);
          Modulus.is_one().is_false())
        return split(Y, Modulus, value(0), Modulus, Constraints, Left, Summand);
  }

  /// Sums the \p Count cases y = Step * y' + r, for r from \p First.
  void split(unsigned Y, const isl::val &Step, const isl::val &First,
             const isl::val &Count, const Rows &Constraints,
             const Variables &Left, const Polynomial &Summand) {
    for (isl::val R = First; R.lt(First.add(Count)).is_true() && !GaveUp;
         R = R.add(value(1))) {
      Rows Case;
      for (const isl::aff &Row : Constraints) {
        isl::val Factor = coefficient(Row, Y);
        Case.push_back(withCoefficient(Row, Y, Factor.mul(Step))
                           .add_constant(Factor.mul(R)));
      }
      sum(Case, Left, Summand.substitute(Y, Polynomial(Step, {Y}) + R));
    }
  }

  /// floor(Expression), where all dimensions have integral coefficients.
  isl::aff roundDown(const isl::aff &Expression) const {
    isl::aff Rest = Expression;
    for (unsigned Dim : seq(Rank))
      Rest = withCoefficient(Rest, Dim, value(0));
    return Expression.sub(Rest).add(Rest.floor());
  }

  void sumOver(unsigned X, const Rows &Constraints, Variables Left,
               const Polynomial &Summand) {
    erase(Left, X);
    // x >= -Below[i] and x <= Above[j].
    Rows Others, Below, Above;
    for (const isl::aff &Row : Constraints) {
      isl::val Factor = coefficient(Row, X);
      int Sign = isl_val_sgn(Factor.get());
      if (Sign == 0)
        Others.push_back(Row);
      else
        (Sign > 0 ? Below : Above)
            .push_back(roundDown(
                withCoefficient(Row, X, value(0)).scale_down(Factor.abs())));
    }
    GaveUp |= Below.empty() || Above.empty();

    // Of equal bounds, the first counts as the tightest.
    auto Choose = [&](Rows &Case, const Rows &Bounds, size_t Tightest) {
      for (auto [Index, Bound] : enumerate(Bounds))
        if (Index != Tightest)
          Case.push_back(Bound.sub(Bounds[Tightest])
                             .add_constant(value(Index < Tightest ? -1 : 0)));
    };
    for (size_t Low : seq(Below.size()))
      for (size_t High : seq(Above.size())) {
        if (hasFailed(Ctx))
          return;
        Rows Case = Others;
        Choose(Case, Below, Low);
        Choose(Case, Above, High);
        isl::aff Span = Above[High].add(Below[Low]);
        Case.push_back(Span);
        sum(Case, Left,
            sumFrom(X, Summand, toPolynomial(Below[Low].neg()),
                    toPolynomial(Span) + number(1)));
      }
  }

  /// The sum of \p Summand over \p Count values of \p X, from \p First.
  Polynomial sumFrom(unsigned X, Polynomial Summand, const Polynomial &First,
                     const Polynomial &Count) const {
    Polynomial Total, Binomial = Count;
    for (long K = 1; !Summand.terms().empty() && !hasFailed(Ctx); ++K) {
      Total = Total + Summand.substitute(X, First) * Binomial;
      Summand =
          Summand.substitute(X, variable(X) + number(1)) + Summand * number(-1);
      Binomial = Binomial * (Count + number(-K)) * value(K + 1).inv();
    }
    return Total;
  }

  void record(const isl::set &Sizes, Polynomial Count) {
    // Sizes that are fixed here can make a product affine.
    for (auto [Index, Symbol] : enumerate(Symbols))
      if (isl::aff Simple =
              isl::manage(isl_aff_gist_params(Symbol.copy(), Sizes.copy()));
          Simple.is_cst().is_true())
        Count = Count.substitute(Rank + Index, Simple.get_constant_val());
    isl::aff Sum = Zero;
    for (const auto &[Product, Factor] : Count.terms()) {
      GaveUp |= Product.size() > 1;
      Sum = Product.empty()
                ? Sum.add_constant(Factor)
                : Sum.add(Symbols[Product.front() - Rank].scale(Factor));
    }
    Counts.push_back(isl::pw_aff(isl::manage(isl_aff_project_domain_on_params(
                                     Sum.release())))
                         .intersect_params(Sizes));
  }

  isl::ctx Ctx;
  isl::space Space;
  unsigned Rank;
  isl::aff Zero;
  std::vector<isl::aff> Symbols;
  std::vector<isl::pw_aff> Counts;
  bool GaveUp = false;
};
} // namespace

/// { [count] } for each of \p Sizes; null if it cannot be expressed.
static isl::pw_aff countAt(ArrayRef<isl::set> Parts, const isl::set &Sizes) {
  isl::pw_aff Total(Sizes, isl::val::zero(Sizes.ctx()));
  for (const isl::set &Part : Parts) {
    isl_set *Simple = Part.intersect_params(Sizes).gist_params(Sizes).release();
    for (isl::basic_set &Piece : piecesOf(isl::manage(
             isl_set_make_disjoint(isl_set_compute_divs(Simple))))) {
      // Each floor has one value, so making it a dimension keeps the count.
      isl::basic_set Lifted = isl::manage(
          isl_basic_set_flatten(isl_basic_set_lift(Piece.release())));
      if (Lifted.is_null() || !Counter(Lifted).addTo(Total))
        return {};
    }
  }
  return Total.intersect_params(Sizes);
}

/// One of \p Sizes, and the count there.
static std::pair<isl::set, isl::val> countSomewhere(ArrayRef<isl::set> Parts,
                                                    const isl::set &Sizes) {
  isl::point Point = Sizes.sample_point();
  isl::pw_aff Count = countAt(Parts, isl::set(Point));
  if (Count.is_null())
    return {};
  return {isl::set(Point), greatestOf(Count)};
}

isl::val polycover::constantCount(ArrayRef<isl::set> Parts, isl::set Sizes) {
  for (const isl::set &Part : Parts)
    Sizes = Sizes.align_params(Part.get_space());
  if (!isInhabited(Sizes))
    return {};
  auto [First, Count] = countSomewhere(Parts, Sizes);
  if (Count.is_null())
    return {};
  isl::set Others = Sizes.subtract(First);
  if (isEmpty(Others))
    return Count;
  // A second sample is far cheaper than the symbolic count, and often differs.
  isl::val Second = countSomewhere(Parts, Others).second;
  if (Second.is_null() || !Second.eq(Count).is_true())
    return {};
  isl::pw_aff Everywhere = countAt(Parts, Sizes);
  if (Everywhere.is_null() ||
      !isEmpty(Everywhere.ne_set(isl::pw_aff(Sizes, Count))))
    return {};
  return Count;
}
