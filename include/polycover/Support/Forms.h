//===- Forms.h - Sets as ranges of linear forms ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A convex set is a conjunction of constraints `Low <= Form <= High`, where a
// form is a linear combination of variables: parameters, dimensions, and
// quotients floor(Form / d). Numbering the forms makes the sets of one array
// comparable at a glance, which is enough to route them through a Partition.
//
// This is no solver. It only evaluates intervals, so it finds some of the
// bounds that hold and leaves every other question to isl.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_SUPPORT_FORMS_H
#define POLYCOVER_SUPPORT_FORMS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace polycover {

__extension__ using WideInt = __int128;

WideInt floorDiv(WideInt Numerator, WideInt Denominator);
WideInt ceilDiv(WideInt Numerator, WideInt Denominator);

struct Interval {
  /// Stands for "no bound". All coefficients and finite bounds are smaller.
  static constexpr int64_t Infinity = int64_t(1) << 62;
  static bool fits(WideInt Value) {
    return -Infinity < Value && Value < Infinity;
  }

  int64_t Low = -Infinity;
  int64_t High = Infinity;

  bool hasLow() const { return Low != -Infinity; }
  bool hasHigh() const { return High != Infinity; }
  bool isEmpty() const { return Low > High; }
  bool contains(Interval Other) const {
    return Low <= Other.Low && Other.High <= High;
  }
  Interval operator&(Interval Other) const {
    return {std::max(Low, Other.Low), std::min(High, Other.High)};
  }
  Interval operator|(Interval Other) const {
    return {std::min(Low, Other.Low), std::max(High, Other.High)};
  }
};

/// Pairs of a variable and its coefficient, sorted by variable.
using Linear = llvm::SmallVector<std::pair<unsigned, int64_t>, 3>;

/// \p Left + \p Factor * \p Right, unless a coefficient gets too large.
std::optional<Linear> addScaled(const Linear &Left, int64_t Factor,
                                const Linear &Right);

int64_t coefficientOf(const Linear &Terms, unsigned Variable);

/// The greatest common divisor of the coefficients; 0 if there are none.
int64_t commonFactor(const Linear &Terms);

struct Range {
  unsigned Form = 0;
  /// What defines the set.
  Interval Stated;
  /// What follows from all its ranges; at least as tight.
  Interval Implied;
};

/// A conjunction, sorted by form.
class Ranges {
public:
  auto begin() const { return Items.begin(); }
  auto end() const { return Items.end(); }

  const Range *find(unsigned Form) const {
    for (const Range &Item : Items)
      if (Item.Form >= Form)
        return Item.Form == Form ? &Item : nullptr;
    return nullptr;
  }
  /// The range of \p Form, which is added without bounds if there is none.
  Range &operator[](unsigned Form);

  void erase(unsigned Form) { Items.erase(find(Form)); }

  void state(unsigned Form, Interval Bounds) {
    Range &Item = (*this)[Form];
    Item.Stated = Item.Stated & Bounds;
    Item.Implied = Item.Implied & Bounds;
  }

private:
  llvm::SmallVector<Range, 4> Items;
};

/// The variables and forms of one space.
class Forms {
public:
  struct Variable {
    enum { Parameter, Dimension, Quotient } Kind;
    /// The position among the variables of its kind.
    unsigned Index = 0;
    /// The form that is just this variable.
    unsigned Form = 0;
    /// For a quotient: it is floor(Numerator / Divisor).
    Linear Numerator;
    int64_t Divisor = 1;
    /// For a quotient: the form Numerator - Divisor * itself.
    unsigned Remainder = 0;
  };

  unsigned parameter(llvm::StringRef Name);
  unsigned dimension(unsigned Index);
  /// \p Numerator starts with a positive coefficient, and its coefficients have
  /// no factor in common with \p Divisor.
  unsigned quotient(const Linear &Numerator, int64_t Divisor);

  const Variable &variable(unsigned Number) const { return Variables[Number]; }
  const Linear &terms(unsigned Form) const { return Entries[Form].Terms; }
  /// The quotient that \p Form is the remainder of, or null.
  const Variable *divisionOf(unsigned Form) const {
    const Variable &Last = Variables[terms(Form).back().first];
    return Last.Kind == Variable::Quotient && Last.Remainder == Form ? &Last
                                                                     : nullptr;
  }
  llvm::ArrayRef<std::string> parameters() const { return ParameterNames; }

  enum class Outcome { Added, Contradiction, TooLarge };
  /// Adds the constraint `Terms + Constant >= 0` to \p Set.
  Outcome constrain(Ranges &Set, Linear Terms, WideInt Constant);

  /// The bounds that \p Set lists for \p Form, and those that always hold.
  Interval listedBounds(unsigned Form, const Ranges &Set) const {
    const Range *Item = Set.find(Form);
    return Item ? Item->Implied & Entries[Form].Always : Entries[Form].Always;
  }
  /// Also evaluates \p Form over the bounds of its variables.
  Interval bounds(unsigned Form, const Ranges &Set) const;
  /// Also tries each range of \p Set that shares a variable with \p Form.
  Interval bestBounds(unsigned Form, const Ranges &Set) const;

  /// Derives bounds for single variables. False if \p Set is seen to be empty.
  bool propagate(Ranges &Set) const;

  /// Ranges that fix each parameter and dimension, near the middle of \p Set.
  /// It is a guess: the point need not lie in \p Set.
  Ranges guessPoint(Ranges Set) const;

private:
  struct Entry {
    /// Coprime coefficients, of which the first is positive.
    Linear Terms;
    Interval Always;
  };

  unsigned addVariable(Variable New);
  unsigned number(const Linear &Terms);
  /// floor(f / d) - k * floor(f / kd), the row within a plane, is below k.
  Interval digitRange(const Linear &Terms) const;
  Interval variableBounds(unsigned Number, const Ranges &Set) const;
  /// The bounds of \p Terms, if they are a multiple of a form in \p Set.
  Interval lookUp(const Linear &Terms, const Ranges &Set) const;
  Interval evaluate(const Linear &Terms, const Ranges &Set,
                    unsigned Without = ~0U) const;

  std::vector<Variable> Variables;
  std::vector<Entry> Entries;
  std::map<Linear, unsigned> Numbers;
  std::map<std::pair<Linear, int64_t>, unsigned> Quotients;
  std::vector<std::string> ParameterNames;
  std::vector<unsigned> Parameters, Dimensions;
};

} // namespace polycover

#endif // POLYCOVER_SUPPORT_FORMS_H
