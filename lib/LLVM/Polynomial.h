//===- Polynomial.h - Polynomials with exact integer coefficients ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_POLYNOMIAL_H
#define POLYCOVER_LIB_LLVM_POLYNOMIAL_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DynamicAPInt.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace polycover {

using Integer = llvm::DynamicAPInt;

Integer powerOfTwo(unsigned Exponent);
/// \p Value, read as signed.
Integer toInteger(const llvm::APInt &Value);

/// The integers from Low to High.
struct Interval {
  Integer Low, High;

  static Interval ofSigned(unsigned Bits);
  static Interval ofUnsigned(unsigned Bits);

  bool contains(const Interval &Other) const {
    return Low <= Other.Low && Other.High <= High;
  }
  bool operator==(const Interval &Other) const {
    return Low == Other.Low && High == Other.High;
  }
  Interval operator+(const Interval &Other) const {
    return {Low + Other.Low, High + Other.High};
  }
  Interval operator-(const Interval &Other) const {
    return {Low - Other.High, High - Other.Low};
  }
  Interval operator*(const Interval &Other) const;
  /// The intersection, or \p Other if there is none.
  Interval within(const Interval &Other) const;
  Interval hull(const Interval &Other) const;
};

/// A variable of a polynomial.
using AtomId = unsigned;

/// A product of atoms, sorted.
using Monomial = llvm::SmallVector<AtomId, 2>;

class Polynomial {
public:
  using Summand = std::pair<Monomial, Integer>;

  Polynomial() = default;
  Polynomial(const Integer &Constant) { add({}, Constant); }
  Polynomial(int64_t Constant) : Polynomial(Integer(Constant)) {}
  static Polynomial of(Monomial Atoms, const Integer &Coefficient = Integer(1));
  static Polynomial atom(AtomId Atom) { return of({Atom}); }

  /// Sorted, so the constant comes first; no coefficient is zero.
  llvm::ArrayRef<Summand> summands() const { return Summands; }

  bool isZero() const { return Summands.empty(); }
  bool isAffine() const;
  std::optional<Integer> asConstant() const;
  Integer constantPart() const;
  /// The greatest common divisor of the coefficients; 0 for zero.
  Integer content() const;
  bool mentions(llvm::function_ref<bool(AtomId)> Chosen) const;
  bool mentions(AtomId Atom) const;

  Polynomial operator+(const Polynomial &Other) const;
  Polynomial operator-(const Polynomial &Other) const;
  Polynomial operator*(const Polynomial &Other) const;
  bool operator==(const Polynomial &Other) const {
    return Summands == Other.Summands;
  }
  bool operator!=(const Polynomial &Other) const { return !(*this == Other); }
  bool operator<(const Polynomial &Other) const {
    return Summands < Other.Summands;
  }

  /// A quotient and a remainder. The remainder has the summands that are no
  /// multiple of the last summand of \p Divisor, which is affine and not zero.
  std::pair<Polynomial, Polynomial> divide(const Polynomial &Divisor) const;

  /// The congruent polynomial whose coefficients fit in \p Bits signed bits.
  Polynomial reduced(unsigned Bits) const;

  Polynomial substitute(llvm::function_ref<Polynomial(AtomId)> ValueOf) const;

private:
  void add(const Monomial &Atoms, const Integer &Coefficient);

  llvm::SmallVector<Summand, 2> Summands;
};

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_POLYNOMIAL_H
