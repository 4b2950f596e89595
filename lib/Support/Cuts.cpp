//===- Cuts.cpp - Where to cut a cell of a partition ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Cuts are rated on a sample of the members. Three ways to tell which sides a
// piece touches are tried in turn, each dearer and keener than the one before.
//
//===----------------------------------------------------------------------===//

#include "Cuts.h"
#include "polycover/Support/Budget.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"
#include <numeric>

using namespace llvm;
using namespace polycover;

namespace {
/// Parts Form < At from Form >= At.
struct Cut {
  unsigned Form = 0;
  int64_t At = 0;
  /// Most pieces have this very bound.
  bool IsShared = false;

  Interval below() const { return {-Interval::Infinity, At - 1}; }
  Interval above() const { return {At, Interval::Infinity}; }
};

enum class Sight {
  /// Looks up the form among the piece's ranges.
  Listed,
  /// Also combines the piece's ranges with the cell's.
  Derived,
  /// Asks isl.
  Exact
};

struct Sides {
  bool Below, Above;
};

/// Keeps the best of the cuts that are offered, if any is worth making.
class Contest {
public:
  explicit Contest(size_t Members) : Members(Members) {}

  void offer(Cut New, size_t Below, size_t Above) {
    // Work on a cell grows faster than its members do.
    size_t Cost = Below * Below + Above * Above;
    bool Helps = Members <= FewMembers ? std::max(Below, Above) < Members
                                       : 10 * Cost <= 13 * Members * Members;
    if (Helps && (!Best || Cost < BestCost)) {
      Best = New;
      BestCost = Cost;
    }
  }
  std::optional<Cut> winner() const { return Best; }
  bool isBalanced() const {
    return Best && 10 * BestCost <= 9 * Members * Members;
  }

private:
  size_t Members;
  std::optional<Cut> Best;
  size_t BestCost = 0;
};

class Cutter {
public:
  Cutter(Geometry &Space, const Cell &Whole) : Space(Space), Whole(Whole) {}

  std::optional<std::pair<Cell, Cell>> run(Goal Saves) const {
    if (Whole.Members.size() < (Saves == Goal::Pairs ? FewMembers : 2))
      return std::nullopt;
    Sample Pieces = sample(32);
    Contest Listed(Pieces.size());
    bool HasMixedStrides = offerResidues(Pieces, Listed);
    // The remainder of one stride would split the pieces that have another.
    if (!Listed.isBalanced())
      offerListedBounds(Pieces, Listed);
    // A keener sight pays only for more members.
    for (auto [How, Least] : {std::pair(Sight::Derived, 2 * FewMembers),
                              std::pair(Sight::Exact, 8 * FewMembers)})
      if (Whole.Members.size() > Least && !Listed.isBalanced())
        if (std::optional<Cut> Line = bestProbedCut(How))
          return apply(*Line, How);
    if (std::optional<Cut> Line = Listed.winner();
        Line && (Saves != Goal::Pairs || Listed.isBalanced()))
      return apply(*Line, HasMixedStrides       ? Sight::Derived
                          : hasFewStrays(*Line) ? Sight::Exact
                                                : Sight::Listed);
    return std::nullopt;
  }

private:
  using Sample = SmallVector<const Piece *, 32>;

  /// Spread by the golden ratio, which no period in the input lines up with.
  Sample sample(size_t Most) const {
    Sample Pieces;
    size_t Count = Whole.Members.size();
    for (size_t Index = 0; Index < std::min(Count, Most); ++Index) {
      uint32_t Fraction = (Index + 1) * 2654435769U;
      size_t Pick = Count <= Most ? Index : (Fraction * uint64_t(Count)) >> 32;
      Pieces.push_back(Whole.Members[Pick].Part);
    }
    return Pieces;
  }

  static bool divides(int64_t At, Interval Values) {
    return Values.Low < At && At <= Values.High && Interval::fits(At) &&
           Interval::fits(At - 1);
  }

  /// Whether \p Line parts a crowd from a few other pieces, such as an unrolled
  /// loop from its remainder. Those few would follow the crowd into each cell,
  /// so it pays to ask isl about them.
  bool hasFewStrays(Cut Line) const {
    constexpr size_t CrowdPerStray = 32;
    if (!Line.IsShared)
      return false;
    size_t Strays = count_if(Whole.Members, [&](const Member &One) {
      return divides(Line.At, Space.listedBounds(Line.Form, One.Part->Bounds));
    });
    return Strays > 0 && CrowdPerStray * Strays <= Whole.Members.size();
  }

  /// The values of \p Form in the cell. A remainder may follow from a finer
  /// one.
  Interval inside(unsigned Form) const {
    return Space.divisionOf(Form) ? Space.bestBounds(Form, Whole.Bounds)
                                  : Space.bounds(Form, Whole.Bounds);
  }

  Interval valuesOf(unsigned Form, const Piece &Part, Sight How) const {
    if (How == Sight::Listed)
      return Space.listedBounds(Form, Part.Bounds);
    Ranges Both = Part.Bounds;
    for (const Range &Item : Whole.Bounds)
      if (Space.terms(Item.Form).size() == 1)
        Both.state(Item.Form, Item.Implied);
    return Space.bestBounds(Form, Both);
  }

  /// Offers each bound that \p Pieces have on \p Form.
  void sweep(unsigned Form, Sight How, ArrayRef<const Piece *> Pieces,
             Contest &Cuts) const {
    size_t Count = Pieces.size();
    SmallVector<int64_t, 32> Starts(Count), Ends(Count);
    for (size_t Index = 0; Index < Count; ++Index) {
      Interval Values = valuesOf(Form, *Pieces[Index], How);
      Starts[Index] = Values.Low;
      Ends[Index] = Values.High + 1;
    }
    // llvm::sort would call qsort, which is slower.
    std::sort(Starts.begin(), Starts.end());
    std::sort(Ends.begin(), Ends.end());
    Interval Inside = inside(Form);
    for (size_t Started = 0, Ended = 0; Ended < Count;) {
      int64_t At = Started < Count ? std::min(Starts[Started], Ends[Ended])
                                   : Ends[Ended];
      size_t Below = Started, EndedBefore = Ended;
      while (Started < Count && Starts[Started] == At)
        ++Started;
      while (Ended < Count && Ends[Ended] == At)
        ++Ended;
      if (!divides(At, Inside))
        continue;
      // A bound that most pieces share is cut first, or else it would be cut
      // once for each of them. That counts as free.
      size_t Sharing = std::max(Started - Below, Ended - EndedBefore);
      if (Count > FewMembers && 8 * Sharing >= 7 * Count)
        Cuts.offer({Form, At, /*IsShared=*/true}, 0, 0);
      else
        Cuts.offer({Form, At}, Below, Count - Ended);
    }
  }

  void offerListedBounds(ArrayRef<const Piece *> Pieces, Contest &Cuts) const {
    SmallVector<unsigned, 16> Candidates;
    for (const Piece *Part : Pieces)
      for (const Range &Item : Part->Bounds)
        if (Candidates.size() < 16 && !is_contained(Candidates, Item.Form))
          Candidates.push_back(Item.Form);
    for (unsigned Form : Candidates)
      sweep(Form, Sight::Listed, Pieces, Cuts);
  }

  /// Pieces with different strides share no form, but each has its residue
  /// modulo a common factor of the strides. False if there are none.
  bool offerResidues(ArrayRef<const Piece *> Pieces, Contest &Cuts) const {
    struct Strides {
      int64_t Common = 0, Greatest = 0;
    };
    std::map<Linear, Strides> ByNumerator;
    for (const Member &One : Whole.Members)
      for (const Range &Item : One.Part->Bounds)
        if (const Forms::Variable *Division =
                Item.Stated.Low == Item.Stated.High
                    ? Space.divisionOf(Item.Form)
                    : nullptr;
            Division && commonFactor(Division->Numerator) == 1) {
          Strides &Seen = ByNumerator[Division->Numerator];
          Seen = {std::gcd(Seen.Common, Division->Divisor),
                  std::max(Seen.Greatest, Division->Divisor)};
        }
    bool AreMixed = false;
    for (const auto &[Numerator, Seen] : ByNumerator) {
      AreMixed |= Seen.Common != Seen.Greatest;
      if (Seen.Common > 1 && Seen.Common != Seen.Greatest)
        sweep(Space.variable(Space.quotient(Numerator, Seen.Common)).Remainder,
              Sight::Derived, Pieces, Cuts);
    }
    return AreMixed;
  }

  /// Tries one piece's bounds after another against the sample.
  std::optional<Cut> bestProbedCut(Sight How) const {
    Sample Pieces = sample(How == Sight::Exact ? 9 : 16);
    Contest Cuts(Pieces.size());
    unsigned Probes = 0;
    for (const Piece *Part : Pieces) {
      for (const Range &Item : Part->Bounds) {
        Interval Inside = inside(Item.Form);
        for (int64_t At : {Item.Stated.Low, Item.Stated.High + 1}) {
          if (!divides(At, Inside))
            continue;
          size_t Below = 0, Above = 0;
          classify({Item.Form, At}, How, Pieces, [&](size_t, Sides Touched) {
            Below += Touched.Below;
            Above += Touched.Above;
          });
          Cuts.offer({Item.Form, At}, Below, Above);
          ++Probes;
        }
      }
      if (Probes >= 12 || (How == Sight::Exact && Cuts.isBalanced()))
        break;
    }
    return Cuts.isBalanced() ? Cuts.winner() : std::nullopt;
  }

  Ranges side(unsigned Form, Interval Values) const {
    Ranges Bounds = Whole.Bounds;
    Bounds.state(Form, Values);
    if (Space.divisionOf(Form))
      mergeResidues(Bounds);
    return Bounds;
  }

  /// Tightens the remainders in \p Bounds by each other, and drops those that
  /// a finer residue implies, which would only burden isl.
  void mergeResidues(Ranges &Bounds) const {
    SmallVector<std::pair<int64_t, unsigned>> Remainders;
    for (const Range &Item : Bounds)
      if (const Forms::Variable *Division = Space.divisionOf(Item.Form))
        Remainders.emplace_back(Division->Divisor, Item.Form);
    if (Remainders.size() < 2)
      return;
    sort(Remainders);
    for (auto [Index, Finer] : enumerate(Remainders)) {
      Interval Values = Space.bestBounds(Finer.second, Bounds);
      Bounds.state(Finer.second, Values);
      Ranges Alone;
      Alone.state(Finer.second, Values);
      for (auto [Divisor, Form] : ArrayRef(Remainders).take_front(Index))
        if (const Range *Coarser = Bounds.find(Form);
            Coarser && Coarser->Stated.contains(Space.bestBounds(Form, Alone)))
          Bounds.erase(Form);
    }
  }

  void classify(Cut Line, Sight How, ArrayRef<const Piece *> Pieces,
                function_ref<void(size_t, Sides)> Take) const {
    isl::set Below, Above;
    if (How == Sight::Exact) {
      Below = Space.toSet(side(Line.Form, Line.below()));
      Above = Space.toSet(side(Line.Form, Line.above()));
    }
    for (auto [Index, Part] : enumerate(Pieces)) {
      Interval Values = Space.listedBounds(Line.Form, Part->Bounds);
      if (How != Sight::Listed && divides(Line.At, Values))
        Values = valuesOf(Line.Form, *Part, How);
      Sides Touched{Values.Low < Line.At, Values.High >= Line.At};
      if (How == Sight::Exact && Touched.Below && Touched.Above) {
        const isl::set &Set = Space.toSet(*Part);
        Touched.Below = !isEmpty(Set.intersect(Below));
        Touched.Above = !Touched.Below || !isEmpty(Set.intersect(Above));
      }
      Take(Index, Touched);
    }
  }

  std::pair<Cell, Cell> apply(Cut Line, Sight How) const {
    std::pair<Cell, Cell> Halves{{side(Line.Form, Line.below())},
                                 {side(Line.Form, Line.above())}};
    Sample Pieces;
    Pieces.reserve(Whole.Members.size());
    for (const Member &One : Whole.Members)
      Pieces.push_back(One.Part);
    classify(Line, How, Pieces, [&](size_t Index, Sides Touched) {
      if (Touched.Below)
        Halves.first.Members.push_back(Whole.Members[Index]);
      if (Touched.Above)
        Halves.second.Members.push_back(Whole.Members[Index]);
    });
    return Halves;
  }

  Geometry &Space;
  const Cell &Whole;
};
} // namespace

std::optional<std::pair<Cell, Cell>>
polycover::cutInTwo(Geometry &Space, const Cell &Whole, Goal Saves) {
  return Cutter(Space, Whole).run(Saves);
}
