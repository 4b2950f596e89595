//===- Sketch.cpp - isl's constraints as small integers -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Sketch.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "isl/mat.h"
#include <numeric>

using namespace llvm;
using namespace polycover;

namespace {
using Row = Sketch::Row;

struct Affine {
  Linear Terms;
  WideInt Constant = 0;
};
} // namespace

static bool appendNumber(Row &Numbers, isl_val *Number) {
  bool Fits = Number && isl_val_cmp_si(Number, Interval::Infinity) < 0 &&
              isl_val_cmp_si(Number, -Interval::Infinity) > 0;
  if (Fits)
    Numbers.push_back(isl_val_get_num_si(Number));
  isl_val_free(Number);
  return Fits;
}

static void appendRows(SmallVectorImpl<Row> &Rows, isl_mat *Matrix) {
  int Columns = isl_mat_cols(Matrix);
  for (int Line = 0, Lines = isl_mat_rows(Matrix); Line < Lines; ++Line) {
    Row &Numbers = Rows.emplace_back();
    if (!all_of(seq(Columns), [&](int Column) {
          return appendNumber(Numbers,
                              isl_mat_get_element_val(Matrix, Line, Column));
        }))
      Numbers.clear();
  }
  isl_mat_free(Matrix);
}

static Row rowOf(const isl::aff &Integral) {
  Row Numbers;
  bool Fits = appendNumber(Numbers, isl_aff_get_constant_val(Integral.get()));
  for (isl_dim_type Kind : {isl_dim_param, isl_dim_in, isl_dim_div})
    for (int Dim = 0; Dim < isl_aff_dim(Integral.get(), Kind); ++Dim)
      Fits &= appendNumber(
          Numbers, isl_aff_get_coefficient_val(Integral.get(), Kind, Dim));
  return Fits ? Numbers : Row();
}

std::vector<Sketch> polycover::sketchOf(const isl::set &Set) {
  std::vector<Sketch> Sketches;
  for (const isl::basic_set &Part :
       piecesOf(isl::manage(isl_set_compute_divs(Set.copy())))) {
    Sketch &New = Sketches.emplace_back();
    for (int Div = 0; Div < isl_basic_set_dim(Part.get(), isl_dim_div); ++Div) {
      isl::aff Fraction = isl::manage(isl_basic_set_get_div(Part.get(), Div));
      isl::val Divisor =
          isl::manage(isl_aff_get_denominator_val(Fraction.get()));
      Row Small;
      Sketch::Floor &Floor = New.Floors.emplace_back();
      if (appendNumber(Small, Divisor.copy()))
        Floor = {rowOf(Fraction.scale(Divisor)), Small.front()};
    }
    appendRows(New.NonNegative, isl_basic_set_equalities_matrix(
                                    Part.get(), isl_dim_cst, isl_dim_param,
                                    isl_dim_set, isl_dim_div));
    for (size_t Index : seq(New.NonNegative.size())) {
      Row Opposite = New.NonNegative[Index];
      for (int64_t &Number : Opposite)
        Number = -Number;
      New.NonNegative.push_back(std::move(Opposite));
    }
    appendRows(New.NonNegative, isl_basic_set_inequalities_matrix(
                                    Part.get(), isl_dim_cst, isl_dim_param,
                                    isl_dim_set, isl_dim_div));
    New.Source = Part;
  }
  return Sketches;
}

namespace {
/// Fills in the constants of a sketch.
///
/// Sets that differ by a shift should use the same forms, so every floor is
/// expressed by a quotient without an offset. With f = d * q + r, 0 <= c < d:
///
///   floor((f + c) / d) = q  if r < d - c,  and q + 1 otherwise.
class Stamper {
public:
  Stamper(Forms &Table, const Sketch &Shape, ArrayRef<int64_t> Constants,
          ArrayRef<unsigned> Variables, Footprint &Output)
      : Table(Table), Shape(Shape), Constants(Constants), Variables(Variables),
        Output(Output) {}

  void run() { expandFloors(/*Splits=*/0); }

private:
  /// Each split doubles the pieces; later floors are left to isl.
  static constexpr unsigned MaxSplits = 4;

  std::optional<Affine> evaluate(const Row &Numbers) const {
    size_t FirstVariable = 1 + Constants.size();
    size_t FirstFloor = FirstVariable + Variables.size();
    if (Numbers.size() != FirstFloor + Shape.Floors.size())
      return std::nullopt;
    Affine Sum{{}, Numbers.front()};
    for (size_t Column = 1; Column < Numbers.size(); ++Column) {
      int64_t Factor = Numbers[Column];
      if (Factor == 0)
        continue;
      std::optional<Linear> Terms;
      if (Column < FirstVariable) {
        Sum.Constant += WideInt(Factor) * Constants[Column - 1];
      } else if (Column < FirstFloor) {
        Terms = addScaled(Sum.Terms, Factor,
                          {{Variables[Column - FirstVariable], 1}});
      } else if (Column - FirstFloor < Floors.size() &&
                 Floors[Column - FirstFloor]) {
        const Affine &Floor = *Floors[Column - FirstFloor];
        Terms = addScaled(Sum.Terms, Factor, Floor.Terms);
        Sum.Constant += Factor * Floor.Constant;
      }
      if (!Interval::fits(Sum.Constant) || (Column >= FirstVariable && !Terms))
        return std::nullopt;
      if (Terms)
        Sum.Terms = std::move(*Terms);
    }
    return Sum;
  }

  void continueWith(std::optional<Affine> Floor, unsigned Splits) {
    Floors.push_back(std::move(Floor));
    expandFloors(Splits);
    Floors.pop_back();
  }

  void expandFloors(unsigned Splits) {
    if (Floors.size() == Shape.Floors.size())
      return finish();
    const Sketch::Floor &Floor = Shape.Floors[Floors.size()];
    std::optional<Affine> Top = evaluate(Floor.Numerator);
    if (!Top)
      return continueWith(std::nullopt, Splits);

    int64_t Common = std::gcd(Floor.Divisor, commonFactor(Top->Terms));
    int64_t Divisor = Floor.Divisor / Common;
    Top->Constant = floorDiv(Top->Constant, Common);
    for (auto &Term : Top->Terms)
      Term.second /= Common;
    if (Divisor == 1)
      return continueWith(std::move(Top), Splits);

    // floor(-x / d) = -floor((x + d - 1) / d)
    int64_t Sign = Top->Terms.front().second < 0 ? -1 : 1;
    for (auto &Term : Top->Terms)
      Term.second *= Sign;
    WideInt Offset = Sign > 0 ? Top->Constant : Divisor - 1 - Top->Constant;
    WideInt Whole = floorDiv(Offset, Divisor);
    int64_t Carries = Divisor - int64_t(Offset - Whole * Divisor);
    if (Carries != Divisor && Splits == MaxSplits)
      return continueWith(std::nullopt, Splits);

    unsigned Quotient = Table.quotient(Top->Terms, Divisor);

    for (int Carry = 0; Carry <= (Carries != Divisor); ++Carry) {
      Cases.push_back({Quotient, Carry ? Interval{Carries, Divisor - 1}
                                       : Interval{0, Carries - 1}});
      continueWith(Affine{{{Quotient, Sign}}, Sign * (Whole + Carry)},
                   Splits + (Carries != Divisor));
      Cases.pop_back();
    }
  }

  void finish() {
    Piece Part;
    SmallVector<Affine, 8> Constraints;
    SmallVector<std::pair<int64_t, unsigned>, 4> Remainders;
    for (auto [Quotient, Values] : Cases) {
      const Forms::Variable &Var = Table.variable(Quotient);
      Remainders.emplace_back(Var.Divisor, Var.Remainder);
      Part.Bounds.state(Var.Remainder, {0, Var.Divisor - 1});
      if (Values.Low > 0)
        Constraints.push_back({Table.terms(Var.Remainder), -Values.Low});
      if (Values.High < Var.Divisor - 1)
        Constraints.push_back(
            {*addScaled({}, -1, Table.terms(Var.Remainder)), Values.High});
    }
    for (const Row &Numbers : Shape.NonNegative) {
      std::optional<Affine> Constraint = evaluate(Numbers);
      Part.IsExact &= Constraint.has_value();
      if (Constraint)
        Constraints.push_back(std::move(*Constraint));
    }
    // A bound is best put on whole planes, or else on rows. But the position in
    // a row has to be known before that in a plane.
    sort(Remainders);
    for (auto [Divisor, Form] : reverse(Remainders))
      preferQuotient(Form, {0, Divisor - 1}, Constraints);
    for (auto [Divisor, Form] : Remainders) {
      for (Affine &Constraint : Constraints)
        if (auto Rest = withoutNumerator(Constraint, Form).second;
            Rest && Rest->empty())
          if (!add(std::exchange(Constraint, {}), Part))
            return;
      preferQuotient(Form, Table.listedBounds(Form, Part.Bounds), Constraints);
    }
    for (const Affine &Constraint : Constraints)
      if (!add(Constraint, Part))
        return;
    if (Table.propagate(Part.Bounds))
      Output.push_back(std::move(Part));
  }

  /// False if the piece is empty.
  bool add(const Affine &Constraint, Piece &Part) {
    Forms::Outcome Outcome =
        Table.constrain(Part.Bounds, Constraint.Terms, Constraint.Constant);
    Part.IsExact &= Outcome != Forms::Outcome::TooLarge;
    return Outcome != Forms::Outcome::Contradiction;
  }

  /// \p Constraint as a multiple of \p Remainder, which is x - d * q, and other
  /// terms without x.
  std::pair<int64_t, std::optional<Linear>>
  withoutNumerator(const Affine &Constraint, unsigned Remainder) const {
    const Linear &Terms = Table.terms(Remainder);
    int64_t Factor = coefficientOf(Constraint.Terms, Terms.front().first);
    if (Factor == 0 || Terms.size() != 2 || Terms.front().second != 1)
      return {0, std::nullopt};
    return {Factor, addScaled(Constraint.Terms, -Factor, Terms)};
  }

  /// Replaces x by d * q + r in each constraint that then means the same for
  /// all \p Values of r. Thus the lanes of an unrolled loop, and the tiles in a
  /// row of a flat array, get the same bounds on q.
  void preferQuotient(unsigned Remainder, Interval Values,
                      MutableArrayRef<Affine> Constraints) const {
    for (Affine &Constraint : Constraints) {
      auto [Factor, Rest] = withoutNumerator(Constraint, Remainder);
      if (!Rest || Rest->empty())
        continue;
      int64_t Step = commonFactor(*Rest);
      WideInt AtLow = Constraint.Constant + WideInt(Factor) * Values.Low;
      WideInt AtHigh = Constraint.Constant + WideInt(Factor) * Values.High;
      if (Interval::fits(AtLow) &&
          floorDiv(AtLow, Step) == floorDiv(AtHigh, Step))
        Constraint = {std::move(*Rest), AtLow};
    }
  }

  Forms &Table;
  const Sketch &Shape;
  ArrayRef<int64_t> Constants;
  ArrayRef<unsigned> Variables;
  Footprint &Output;
  SmallVector<std::optional<Affine>, 4> Floors;
  /// The quotients so far, each with the remainders of the present case.
  SmallVector<std::pair<unsigned, Interval>, 4> Cases;
};
} // namespace

void polycover::stamp(const Sketch &Shape, ArrayRef<int64_t> Constants,
                      ArrayRef<unsigned> Variables, Forms &Table,
                      Footprint &Output) {
  Stamper(Table, Shape, Constants, Variables, Output).run();
}
