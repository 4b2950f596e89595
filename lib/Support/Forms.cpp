//===- Forms.cpp - Sets as ranges of linear forms -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Support/Forms.h"
#include "llvm/ADT/STLExtras.h"
#include <numeric>

using namespace llvm;
using namespace polycover;

WideInt polycover::floorDiv(WideInt Numerator, WideInt Denominator) {
  if (Denominator == 1)
    return Numerator;
  WideInt Quotient = Numerator / Denominator;
  bool RoundedUp = Quotient * Denominator != Numerator &&
                   (Numerator < 0) != (Denominator < 0);
  return Quotient - RoundedUp;
}

WideInt polycover::ceilDiv(WideInt Numerator, WideInt Denominator) {
  return -floorDiv(-Numerator, Denominator);
}

// Bounds that do not fit are rounded outwards.
static int64_t lowBound(WideInt Value) {
  return std::clamp<WideInt>(Value, -Interval::Infinity,
                             Interval::Infinity - 1);
}
static int64_t highBound(WideInt Value) { return -lowBound(-Value); }

static Interval negate(Interval Values) { return {-Values.High, -Values.Low}; }

/// Sum + Factor * Values
static Interval addScaled(Interval Sum, int64_t Factor, Interval Values) {
  if (Factor < 0)
    return addScaled(Sum, -Factor, negate(Values));
  Interval Result;
  if (Sum.hasLow() && Values.hasLow())
    Result.Low = lowBound(Sum.Low + WideInt(Factor) * Values.Low);
  if (Sum.hasHigh() && Values.hasHigh())
    Result.High = highBound(Sum.High + WideInt(Factor) * Values.High);
  return Result;
}

/// { x : Factor * x in Values }
static Interval solve(int64_t Factor, Interval Values) {
  if (Factor < 0)
    return solve(-Factor, negate(Values));
  if (Values.hasLow())
    Values.Low = ceilDiv(Values.Low, Factor);
  if (Values.hasHigh())
    Values.High = floorDiv(Values.High, Factor);
  return Values;
}

std::optional<Linear> polycover::addScaled(const Linear &Left, int64_t Factor,
                                           const Linear &Right) {
  Linear Sum;
  const auto *Next = Left.begin();
  for (auto [Variable, Coefficient] : Right) {
    while (Next != Left.end() && Next->first < Variable)
      Sum.push_back(*Next++);
    WideInt Value = WideInt(Factor) * Coefficient;
    if (Next != Left.end() && Next->first == Variable)
      Value += Next++->second;
    if (!Interval::fits(Value))
      return std::nullopt;
    if (Value != 0)
      Sum.emplace_back(Variable, Value);
  }
  Sum.append(Next, Left.end());
  return Sum;
}

int64_t polycover::coefficientOf(const Linear &Terms, unsigned Variable) {
  for (auto [Other, Coefficient] : Terms)
    if (Other == Variable)
      return Coefficient;
  return 0;
}

int64_t polycover::commonFactor(const Linear &Terms) {
  int64_t Factor = 0;
  for (auto [Variable, Coefficient] : Terms)
    Factor = std::gcd(Factor, Coefficient);
  return Factor;
}

Range &Ranges::operator[](unsigned Form) {
  Range *At = find_if(Items, [&](Range &Item) { return Item.Form >= Form; });
  if (At == Items.end() || At->Form != Form)
    At = Items.insert(At, Range{Form});
  return *At;
}

Interval Forms::digitRange(const Linear &Terms) const {
  if (Terms.size() != 2 || Terms.back().first >= Variables.size())
    return {};
  auto [Fine, Sign] = Terms.front();
  auto [Coarse, Factor] = Terms.back();
  if (Variables[Fine].Divisor > Variables[Coarse].Divisor) {
    std::swap(Fine, Coarse);
    std::swap(Sign, Factor);
  }
  const Variable &Row = Variables[Fine], &Plane = Variables[Coarse];
  int64_t Rows = Plane.Divisor / Row.Divisor;
  if (Row.Kind != Variable::Quotient || Row.Numerator != Plane.Numerator ||
      Rows * Row.Divisor != Plane.Divisor || std::abs(Sign) != 1 ||
      Factor != -Sign * Rows)
    return {};
  return ::addScaled({0, 0}, Sign, {0, Rows - 1});
}

unsigned Forms::number(const Linear &Terms) {
  if (Terms.size() == 1 && Terms.front().first < Variables.size())
    return Variables[Terms.front().first].Form;
  auto [At, IsNew] = Numbers.try_emplace(Terms, Entries.size());
  if (IsNew)
    Entries.push_back({Terms, digitRange(Terms)});
  return At->second;
}

unsigned Forms::addVariable(Variable New) {
  New.Form = number({{Variables.size(), 1}});
  Variables.push_back(std::move(New));
  return Variables.size() - 1;
}

unsigned Forms::parameter(StringRef Name) {
  unsigned Index = find(ParameterNames, Name) - ParameterNames.begin();
  if (Index == ParameterNames.size()) {
    ParameterNames.push_back(Name.str());
    Parameters.push_back(addVariable({Variable::Parameter, Index}));
  }
  return Parameters[Index];
}

unsigned Forms::dimension(unsigned Index) {
  for (unsigned Next = Dimensions.size(); Next <= Index; ++Next)
    Dimensions.push_back(addVariable({Variable::Dimension, Next}));
  return Dimensions[Index];
}

unsigned Forms::quotient(const Linear &Numerator, int64_t Divisor) {
  auto [At, IsNew] =
      Quotients.try_emplace({Numerator, Divisor}, Variables.size());
  if (IsNew) {
    Linear Terms = Numerator;
    Terms.emplace_back(At->second, -Divisor);
    unsigned Remainder = number(Terms);
    Entries[Remainder].Always = {0, Divisor - 1};
    addVariable({Variable::Quotient, unsigned(Quotients.size() - 1), 0,
                 Numerator, Divisor, Remainder});
  }
  return At->second;
}

Forms::Outcome Forms::constrain(Ranges &Set, Linear Terms, WideInt Constant) {
  if (Terms.empty())
    return Constant >= 0 ? Outcome::Added : Outcome::Contradiction;
  int64_t Factor = commonFactor(Terms);
  WideInt Least = ceilDiv(-Constant, Factor);
  if (!Interval::fits(Least))
    return Outcome::TooLarge;
  Interval Bounds{int64_t(Least)};
  if (Terms.front().second < 0) {
    Factor = -Factor;
    Bounds = negate(Bounds);
  }
  for (auto &Term : Terms)
    Term.second /= Factor;
  unsigned Form = number(Terms);
  Set.state(Form, Bounds);
  return listedBounds(Form, Set).isEmpty() ? Outcome::Contradiction
                                           : Outcome::Added;
}

Interval Forms::variableBounds(unsigned Number, const Ranges &Set) const {
  const Variable &Var = Variables[Number];
  Interval Listed = listedBounds(Var.Form, Set);
  if (Var.Kind != Variable::Quotient)
    return Listed;
  // Only listed bounds are used, as nested quotients would take exponential
  // time.
  Interval Multiple = negate(listedBounds(Var.Remainder, Set));
  for (auto [Other, Coefficient] : Var.Numerator)
    Multiple = ::addScaled(Multiple, Coefficient,
                           listedBounds(Variables[Other].Form, Set));
  return Listed & solve(Var.Divisor, Multiple);
}

Interval Forms::evaluate(const Linear &Terms, const Ranges &Set,
                         unsigned Without) const {
  Interval Sum{0, 0};
  for (auto [Variable, Coefficient] : Terms)
    if (Variable != Without)
      Sum = ::addScaled(Sum, Coefficient, variableBounds(Variable, Set));
  return Sum;
}

Interval Forms::lookUp(const Linear &Terms, const Ranges &Set) const {
  for (const Range &Item : Set) {
    const Linear &Known = terms(Item.Form);
    if (Known.size() != Terms.size() ||
        Known.front().first != Terms.front().first)
      continue;
    int64_t Factor = Terms.front().second / Known.front().second;
    if (auto Rest = polycover::addScaled(Terms, -Factor, Known);
        Rest && Rest->empty())
      return ::addScaled({0, 0}, Factor, listedBounds(Item.Form, Set));
  }
  return {};
}

Interval Forms::bounds(unsigned Form, const Ranges &Set) const {
  const Linear &Terms = terms(Form);
  if (Terms.size() == 1)
    return variableBounds(Terms.front().first, Set);
  return listedBounds(Form, Set) & evaluate(Terms, Set);
}

/// Shrinks \p Values to the nearest that differ from one of \p Residues by a
/// multiple of \p Modulus.
static Interval roundToResidues(Interval Values, Interval Residues,
                                int64_t Modulus) {
  if (Modulus < 2 || !Residues.hasLow() || !Residues.hasHigh())
    return Values;
  if (Values.hasLow())
    Values.Low = std::max(
        Values.Low,
        lowBound(Residues.Low +
                 Modulus * ceilDiv(Values.Low - Residues.High, Modulus)));
  if (Values.hasHigh())
    Values.High = std::min(
        Values.High,
        highBound(Residues.High +
                  Modulus * floorDiv(Values.High - Residues.Low, Modulus)));
  return Values;
}

Interval Forms::bestBounds(unsigned Form, const Ranges &Set) const {
  Interval Best = bounds(Form, Set);
  for (const Range &Item : Set) {
    const Linear &Known = terms(Item.Form);
    if (Known.size() == 1 || Item.Form == Form)
      continue;
    // Form = Factor * Known + Rest, for each factor that cancels a variable.
    int64_t Tried = 0;
    for (auto [Variable, Coefficient] : Known) {
      int64_t Wanted = coefficientOf(terms(Form), Variable);
      int64_t Factor = Wanted / Coefficient;
      if (Factor == 0 || Factor == Tried || Factor * Coefficient != Wanted)
        continue;
      Tried = Factor;
      std::optional<Linear> Rest =
          polycover::addScaled(terms(Form), -Factor, Known);
      if (!Rest)
        continue;
      Interval Part = ::addScaled({0, 0}, Factor, listedBounds(Item.Form, Set));
      Best = Best &
             ::addScaled(evaluate(*Rest, Set) & lookUp(*Rest, Set), 1, Part);
      Best = roundToResidues(Best, Part, commonFactor(*Rest));
    }
  }
  return Best;
}

bool Forms::propagate(Ranges &Set) const {
  SmallVector<unsigned> Compound;
  for (const Range &Item : Set)
    if (terms(Item.Form).size() > 1)
      Compound.push_back(Item.Form);
  // Two rounds carry a bound through a quotient and on to its numerator.
  for (unsigned Round = 0; Round < 2; ++Round) {
    bool Changed = false;
    for (unsigned Form : Compound)
      for (auto [Variable, Coefficient] : terms(Form)) {
        Interval Bounds = solve(
            Coefficient, ::addScaled(listedBounds(Form, Set), -1,
                                     evaluate(terms(Form), Set, Variable)));
        unsigned Single = Variables[Variable].Form;
        if (Bounds.contains(listedBounds(Single, Set)))
          continue;
        Range &Item = Set[Single];
        Item.Implied = Item.Implied & Bounds;
        Changed = true;
      }
    if (!Changed)
      break;
  }
  return none_of(Set, [&](const Range &Item) {
    return listedBounds(Item.Form, Set).isEmpty();
  });
}

Ranges Forms::guessPoint(Ranges Set) const {
  // Sizes well above their least value leave room for most loops to run.
  constexpr int64_t Roomy = 1 << 20;
  Ranges Point;
  for (unsigned Number : concat<const unsigned>(Parameters, Dimensions)) {
    unsigned Form = Variables[Number].Form;
    Interval Values = listedBounds(Form, Set);
    int64_t Value = std::min(std::max(Roomy, Values.Low), Values.High);
    if (Variables[Number].Kind == Variable::Dimension && Values.hasLow())
      Value = Values.hasHigh() ? Values.Low / 2 + (Values.High + 1) / 2
                               : Values.Low;
    Point.state(Form, {Value, Value});
    Set.state(Form, {Value, Value});
    propagate(Set);
  }
  return Point;
}
