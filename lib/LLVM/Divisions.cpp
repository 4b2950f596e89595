//===- Divisions.cpp - Divisions by a value that is not constant ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Evaluator.h"

using namespace llvm;
using namespace polycover;

/// { Point[] }: what is known of \p Symbol if it is a quotient, a remainder, or
/// a quotient times its divisor.
isl::set Evaluator::factsOfDivision(AtomId Symbol) const {
  const Monomial &Factors = Atoms[Symbol].Factors;
  AtomId Result = Symbol;
  if (Factors.size() == 2)
    Result = Factors[divisionOf(Atoms[Factors[1]]) != nullptr];
  const Instruction *Division = divisionOf(Atoms[Result]);
  if (!Division)
    return Atoms.everywhere();
  const Polynomial &Dividend = Atoms[Result].Operands[0],
                   &Divisor = Atoms[Result].Operands[1];
  auto Ordered = [&](const Polynomial &Low, const Polynomial &High) {
    return Atoms.whereNonNegative(High - Low);
  };
  // Where the quotient times the divisor is this.
  auto WhereWholeIs = [&](const Polynomial &Whole) {
    isl::set Points = Ordered(Dividend - Divisor + 1, Whole)
                          .intersect(Ordered(Whole, Dividend));
    for (AtomId Other : make_second_range(Results))
      if (const Instruction *Rest = divisionOf(Atoms[Other]);
          Rest && isRemainder(*Rest) && !Atoms[Other].Scope &&
          Atoms[Other].Operands == Atoms[Result].Operands)
        Points = Points.intersect(
            Atoms.whereZero(Dividend - Whole - Polynomial::atom(Other)));
    return Points;
  };
  Polynomial Value = Polynomial::atom(Symbol);
  isl::set Facts;
  if (Result == Symbol && isRemainder(*Division))
    Facts = Ordered(0, Value)
                .intersect(Ordered(Value, Divisor - 1))
                .intersect(Atoms.whereZero(Dividend - Value)
                               .unite(Ordered(Divisor, Dividend - Value)));
  else if (Result == Symbol)
    Facts = Atoms.whereZero(Value)
                .intersect(WhereWholeIs(0))
                .unite(Ordered(1, Value).intersect(Ordered(Divisor, Dividend)));
  else if (!isRemainder(*Division) &&
           Polynomial::of(Factors) == Polynomial::atom(Result) * Divisor)
    Facts = WhereWholeIs(Value);
  else
    return Atoms.everywhere();
  isl::set Usual = Ordered(0, Dividend).intersect(Ordered(1, Divisor));
  return coalesced(Facts.intersect(Usual).unite(Context.subtract(Usual)));
}

SmallVector<isl::set> Evaluator::divisionsByZero() {
  SmallVector<isl::set> Traps;
  for (AtomId Id : to_vector(make_second_range(Results)))
    if (const Instruction *Division = divisionOf(Atoms[Id]);
        Division && Known.Values.contains(Division) &&
        Atoms.rangeOf(Atoms[Id].Operands[1]).contains(Interval()))
      Traps.push_back(inFirstIteration(Atoms.whereZero(Atoms[Id].Operands[1]),
                                       Division->getParent()));
  return Traps;
}
