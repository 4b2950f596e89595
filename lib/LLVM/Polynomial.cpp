//===- Polynomial.cpp - Polynomials with exact integer coefficients -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Polynomial.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace polycover;

Integer polycover::toInteger(const APInt &Value) {
  return Value.isSignedIntN(64) ? Integer(Value.getSExtValue())
                                : Integer(Value);
}

Integer polycover::powerOfTwo(unsigned Exponent) {
  if (Exponent < 63)
    return Integer(int64_t(1) << Exponent);
  return Integer(APInt::getOneBitSet(Exponent + 2, Exponent));
}

Interval Interval::ofSigned(unsigned Bits) {
  if (Bits == 64)
    return {Integer(INT64_MIN), Integer(INT64_MAX)};
  return {-powerOfTwo(Bits - 1), powerOfTwo(Bits - 1) - 1};
}

Interval Interval::ofUnsigned(unsigned Bits) {
  return {Integer(0), Bits == 63 ? Integer(INT64_MAX) : powerOfTwo(Bits) - 1};
}

Interval Interval::operator*(const Interval &Other) const {
  auto [Least, Greatest] = std::minmax(
      {Low * Other.Low, Low * Other.High, High * Other.Low, High * Other.High});
  return {Least, Greatest};
}

Interval Interval::within(const Interval &Other) const {
  Interval Both{std::max(Low, Other.Low), std::min(High, Other.High)};
  return Both.Low <= Both.High ? Both : Other;
}

Interval Interval::hull(const Interval &Other) const {
  return {std::min(Low, Other.Low), std::max(High, Other.High)};
}

Polynomial Polynomial::of(Monomial Atoms, const Integer &Coefficient) {
  Polynomial Result;
  sort(Atoms);
  Result.add(Atoms, Coefficient);
  return Result;
}

void Polynomial::add(const Monomial &Atoms, const Integer &Coefficient) {
  if (Coefficient == 0)
    return;
  auto *Place = partition_point(
      Summands, [&](const Summand &Each) { return Each.first < Atoms; });
  if (Place == Summands.end() || Place->first != Atoms)
    Place = Summands.insert(Place, {Atoms, Integer(0)});
  Place->second += Coefficient;
  if (Place->second == 0)
    Summands.erase(Place);
}

bool Polynomial::isAffine() const {
  return all_of(Summands,
                [](const Summand &Each) { return Each.first.size() <= 1; });
}

std::optional<Integer> Polynomial::asConstant() const {
  if (isZero() || Summands.back().first.empty())
    return constantPart();
  return std::nullopt;
}

Integer Polynomial::constantPart() const {
  return !isZero() && Summands[0].first.empty() ? Summands[0].second
                                                : Integer(0);
}

Integer Polynomial::content() const {
  Integer Common(0);
  for (const Summand &Each : Summands)
    Common = gcd(Common, abs(Each.second));
  return Common;
}

bool Polynomial::mentions(function_ref<bool(AtomId)> Chosen) const {
  return any_of(Summands, [&](const Summand &Each) {
    return any_of(Each.first, Chosen);
  });
}

bool Polynomial::mentions(AtomId Atom) const {
  return mentions([&](AtomId Other) { return Other == Atom; });
}

Polynomial Polynomial::operator+(const Polynomial &Other) const {
  Polynomial Sum = *this;
  for (const auto &[Atoms, Coefficient] : Other.Summands)
    Sum.add(Atoms, Coefficient);
  return Sum;
}

Polynomial Polynomial::operator-(const Polynomial &Other) const {
  Polynomial Difference = *this;
  for (const auto &[Atoms, Coefficient] : Other.Summands)
    Difference.add(Atoms, -Coefficient);
  return Difference;
}

Polynomial Polynomial::operator*(const Polynomial &Other) const {
  Polynomial Result;
  for (const Summand &Left : Summands)
    for (const Summand &Right : Other.Summands) {
      Monomial Atoms = Left.first;
      Atoms.append(Right.first);
      sort(Atoms);
      Result.add(Atoms, Left.second * Right.second);
    }
  return Result;
}

std::pair<Polynomial, Polynomial>
Polynomial::divide(const Polynomial &Divisor) const {
  const auto &[LeadAtoms, Lead] = Divisor.Summands.back();
  Polynomial Quotient, Rest = *this;
  // Each round lowers the greatest power of the leading atom.
  for (;;) {
    Polynomial Step;
    for (auto [Atoms, Coefficient] : Rest.Summands) {
      if (Coefficient % Lead != 0)
        continue;
      if (!LeadAtoms.empty()) {
        auto *Place = find(Atoms, LeadAtoms[0]);
        if (Place == Atoms.end())
          continue;
        Atoms.erase(Place);
      }
      Step.add(Atoms, Coefficient / Lead);
    }
    if (Step.isZero())
      return {Quotient, Rest};
    Quotient = Quotient + Step;
    Rest = Rest - Step * Divisor;
  }
}

Polynomial
Polynomial::substitute(function_ref<Polynomial(AtomId)> ValueOf) const {
  Polynomial Sum;
  for (const auto &[Atoms, Coefficient] : Summands) {
    Polynomial Each = Coefficient;
    for (AtomId Atom : Atoms)
      Each = Each * ValueOf(Atom);
    Sum = Sum + Each;
  }
  return Sum;
}

Polynomial Polynomial::reduced(unsigned Bits) const {
  Interval Fits = Interval::ofSigned(Bits);
  Polynomial Result;
  for (const auto &[Atoms, Coefficient] : Summands)
    Result.add(Atoms,
               Fits.contains({Coefficient, Coefficient})
                   ? Coefficient
                   : mod(Coefficient - Fits.Low, powerOfTwo(Bits)) + Fits.Low);
  return Result;
}
