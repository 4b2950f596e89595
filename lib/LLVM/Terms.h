//===- Terms.h - The atoms of polynomials, and their meaning in isl -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Integers and addresses are polynomials over three kinds of atom:
//
//   counter   The number of a loop's iteration, from 0.
//   symbol    A value that is not computed, such as an argument or a load. It
//   is
//             a parameter in isl. A symbol that belongs to a loop stands for
//             the value in the current iteration, or after the loop in the
//             last.
//   function  A piecewise quasi-affine function of counters and symbols.
//
// All sets and functions live in one space, Point[], which has the counters of
// the enclosing loops, outermost first, and a last dimension for the lanes of
// an access. The counters of loops that are not around a point are left free.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_TERMS_H
#define POLYCOVER_LIB_LLVM_TERMS_H

#include "Polynomial.h"
#include "polycover/Support/Isl.h"
#include <deque>
#include <map>

namespace llvm {
class Instruction;
class Loop;
class Value;
} // namespace llvm

namespace polycover {

using Symbols = llvm::SmallVector<AtomId, 4>;

struct Atom {
  enum AtomKind { Counter, Symbol, Function };
  AtomKind Kind = Symbol;
  Interval Range;
  /// Bit k is set if it depends on dimension k of a point.
  uint32_t Dimensions = 0;

  /// For a symbol: the loop in whose iterations it changes; null for none.
  const llvm::Loop *Scope = nullptr;
  /// The value that it stands for, or the branch that decides it.
  const llvm::Value *Origin = nullptr;
  /// If it stands for a product, the factors.
  Monomial Factors;
  /// If it says how a loop ends, the symbols that decide it.
  Symbols Causes;

  /// What it stands for, if its origin does not tell.
  const char *Meaning = nullptr;

  /// If it is the result of Origin, which is not affine, the two operands.
  llvm::SmallVector<Polynomial, 0> Operands;

  /// For a function: { Point[] -> [value] }, and the symbols in that.
  isl::pw_aff Value;
  Symbols Mentioned;
};

/// The division of affine operands that \p Symbol is the result of, or null.
const llvm::Instruction *divisionOf(const Atom &Symbol);
bool isRemainder(const llvm::Instruction &I);

class Terms {
public:
  Terms(isl::ctx Ctx, unsigned DeepestNest);

  isl::ctx ctx() const { return Space.ctx(); }
  const isl::set &everywhere() const { return Everywhere; }
  isl::set nowhere() const { return isl::set::empty(Space); }
  unsigned laneDimension() const { return Lane; }

  const Atom &operator[](AtomId Id) const { return Atoms[Id]; }
  static Polynomial counter(unsigned Dimension) {
    return Polynomial::atom(Dimension);
  }
  AtomId addSymbol(Atom Symbol);
  void narrow(AtomId Symbol, const Interval &Range);
  void widenCounter(unsigned Dimension, const Interval &Range) {
    Atoms[Dimension].Range = Range;
  }
  void setCauses(AtomId Symbol, Symbols Causes);

  /// The name of a symbol's parameter, which no source name can be.
  static std::string parameterName(AtomId Symbol);

  Interval rangeOf(const Polynomial &P) const;
  /// How many pieces \p P can have in isl.
  int64_t piecesOf(const Polynomial &P) const;

  /// Whether \p P can differ between iterations of \p L.
  bool varies(const Polynomial &P, const llvm::Loop &L) const;
  /// The innermost loop around \p At, itself included, in which \p P varies.
  const llvm::Loop *scopeOf(const Polynomial &P, const llvm::Loop *At) const;

  /// \p P as seen in the loop \p At, with a symbol for each product in it.
  Polynomial linearize(const Polynomial &P, const llvm::Loop *At);

  /// These take affine polynomials.
  isl::pw_aff toIsl(const Polynomial &P) const;
  isl::set whereNonNegative(const Polynomial &P) const;
  isl::set whereZero(const Polynomial &P) const;
  isl::set whereWithin(const Polynomial &P, const Interval &Range) const;
  isl::set whereOutside(const Polynomial &P, const Interval &Range) const;

  /// \p Value, which lies in \p Range, as a polynomial.
  Polynomial fromIsl(const isl::pw_aff &Value, const Interval &Range);

  /// floor(P / Divisor) for a positive divisor, as seen in the loop \p At.
  Polynomial floorDiv(const Polynomial &P, const Integer &Divisor,
                      const llvm::Loop *At);

  /// With the counter \p Dimension replaced by \p Value.
  Polynomial substitute(const Polynomial &P, unsigned Dimension,
                        const Polynomial &Value, const llvm::Loop *At);
  isl::set substitute(const isl::set &Points, unsigned Dimension,
                      const Polynomial &Value) const;

  /// The symbols on which something depends, sorted.
  Symbols symbolsOf(const Polynomial &P) const;
  static Symbols symbolsOf(const isl::set &Set);
  /// The symbol that the parameter \p Index of \p Set stands for, if any.
  static std::optional<AtomId> symbolAt(const isl::set &Set, unsigned Index);

  /// { Point[] }: what the types and the signs of factors say of \p Chosen.
  isl::set rangesOf(llvm::ArrayRef<AtomId> Chosen) const;

  /// { Point[] }: a product of natural numbers is 0 just where a factor is.
  isl::set signOf(AtomId Product) const;

  isl::val toIsl(const Integer &Value) const;
  static Integer fromIsl(const isl::val &Value);

private:
  isl::pw_multi_aff replacing(unsigned Dimension,
                              const Polynomial &Value) const;
  std::optional<Polynomial> asPolynomial(const isl::aff &Value) const;
  AtomId addFunction(const isl::pw_aff &Value, const Interval &Range);
  Interval rangeOf(AtomId Id) const;

  unsigned Lane;
  isl::space Space;
  isl::set Everywhere;
  std::deque<Atom> Atoms;
  llvm::SmallVector<AtomId> Functions;
  std::map<std::pair<Monomial, const llvm::Loop *>, AtomId> Products;
  std::map<std::pair<Polynomial, Integer>, AtomId> Quotients;
};

/// \p Set for some value of \p Chosen.
isl::set forSome(isl::set Set, llvm::ArrayRef<AtomId> Chosen);

/// The points that are in \p Set for all values of \p Chosen that \p Possible
/// allows there, if it allows any.
isl::set forAll(const isl::set &Set, llvm::ArrayRef<AtomId> Chosen,
                const isl::set &Possible);

/// \p Set with \p Count dimensions: the last ones are projected out, or free
/// ones are added.
isl::set resized(const isl::set &Set, unsigned Count);

/// \p Points with all but its first \p Depth dimensions left free.
inline isl::set inAnyIteration(const isl::set &Points, unsigned Depth = 0) {
  return resized(resized(Points, Depth), numDims(Points));
}

/// A pattern in the sense of Relation: \p Set, with a new leading parameter
/// added to each of its last \p Count dimensions.
isl::set withConstantSlots(isl::set Set, unsigned Count);

/// \p Pattern with its leading parameters replaced by \p Constants.
isl::set withConstants(isl::set Pattern, llvm::ArrayRef<int64_t> Constants);

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_TERMS_H
