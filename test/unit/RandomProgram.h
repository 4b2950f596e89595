//===- RandomProgram.h - Random JSCoP programs ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A program can be printed as a JSCoP file, and evaluated without isl.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_TEST_UNIT_RANDOMPROGRAM_H
#define POLYCOVER_TEST_UNIT_RANDOMPROGRAM_H

#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <vector>

namespace polycover::test {

using Point = std::vector<long>;

/// Seeded, and the same with every standard library.
class Dice {
public:
  explicit Dice(uint64_t Seed) : Engine(Seed) {}
  long between(long Low, long High) {
    return Low + long(Engine() % (High - Low + 1));
  }
  bool oneIn(long Count) { return between(1, Count) == 1; }

private:
  std::mt19937_64 Engine;
};

/// The variables are the parameters N and M, then the loop counters i and j.
enum Variable : unsigned { N, M, I, J, NumVariables };

/// Factors * variables + Constant, then divided or reduced, then scaled.
struct Term {
  long Factors[NumVariables] = {};
  long Constant = 0;
  enum { Plain, Floor, Mod } Rounding = Plain;
  long Divisor = 1, Scale = 1;
};

/// A sum of terms.
struct Expr {
  std::vector<Term> Terms;

  Expr(long Constant = 0) : Terms{Term{{}, Constant}} {}
  Expr(Variable Name, long Factor = 1) : Expr() {
    Terms[0].Factors[Name] = Factor;
  }

  Expr operator+(const Expr &Other) const;
  Expr operator*(long Factor) const;
  Expr operator-(const Expr &Other) const { return *this + Other * -1; }
  /// These take an expression without rounding.
  Expr floorDiv(long Divisor) const;
  Expr mod(long Divisor) const;

  long evaluate(const long (&Values)[NumVariables]) const;
  std::string text() const;
};

struct RandomAccess {
  /// As in JSCoP.
  std::string Kind;
  std::vector<Expr> Subscripts;
  /// The last subscript ranges over this many values.
  long Width = 1;
};

struct RandomStatement {
  /// Counter d runs over Begin[d] <= counter < End[d].
  std::vector<Expr> Begin, End;
  /// An instance runs where none of these is negative.
  std::vector<Expr> Guards;
  std::vector<Expr> Time;
  std::vector<RandomAccess> Accesses;
  bool IsRegion = false;
};

/// Has the one array A.
struct RandomProgram {
  /// The inclusive range of each parameter.
  std::vector<std::pair<long, long>> Sizes;
  std::vector<Expr> Shape;
  /// Whether the file gives `*` as the outer size.
  bool IsOpen = false;
  bool IsFresh = false;
  std::vector<RandomStatement> Statements;

  std::string toJSCoP(const std::string &StatementPrefix = "S") const;
};

RandomProgram randomProgram(uint64_t Seed);

} // namespace polycover::test

#endif // POLYCOVER_TEST_UNIT_RANDOMPROGRAM_H
