//===- Evidence.cpp - The smallest example of a fault ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Evidence.h"
#include "Wording.h"
#include "polycover/Support/Budget.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;
using namespace polycover;

bool Evidence::operator<(const Evidence &Other) const {
  return std::lexicographical_compare(
      Rank.begin(), Rank.end(), Other.Rank.begin(), Other.Rank.end(),
      [](const isl::val &Left, const isl::val &Right) {
        return isl_val_lt(Left.get(), Right.get()) == isl_bool_true;
      });
}

isl::set polycover::regardlessOfOpaque(const Subject &Sub, const isl::set &Set,
                                       const isl::set &Sizes) {
  ArrayRef<std::string> Opaque = Sub.array().OpaqueParameters;
  if (Opaque.empty())
    return Set;
  isl::set Everything =
      isl::set::universe(Set.get_space()).intersect_params(Sizes);
  return withoutParameters(Set.intersect_params(Sizes), Opaque)
      .subtract(withoutParameters(Everything.subtract(Set), Opaque));
}

isl::set polycover::certainPart(const Subject &Sub, const isl::set &Set) {
  const isl::set &Certain = Sub.array().CertainSizes;
  return regardlessOfOpaque(
      Sub, Certain.is_null() ? Set : Set.intersect_params(Certain),
      Sub.sizes());
}

/// The coordinates of the lexicographically first point of \p Set, which has no
/// parameters. In a dimension without a least value, the one nearest to 0.
static std::vector<isl::val> firstPoint(isl::set Set) {
  std::vector<isl::val> Point;
  for (unsigned Dim : seq(numDims(Set))) {
    isl::val Value = leastOf(Set, Dim);
    if (Value.is_int().is_false())
      Value = leastOf(Set.lower_bound_si(isl::dim::set, Dim, 0), Dim);
    if (Value.is_int().is_false())
      Value = greatestOf(Set, Dim);
    Set = fixDimension(Set, isl::dim::set, Dim, Value);
    Point.push_back(Value);
  }
  return Point;
}

/// The parameters of \p Set as dimensions: { [parameters..., point...] }.
static isl::set parametersAsDimensions(const isl::set &Set) {
  unsigned Count = numDims(Set, isl::dim::param);
  return isl::manage(isl_set_move_dims(withTuple(Set).release(), isl_dim_set, 0,
                                       isl_dim_param, 0, Count));
}

/// Keeps the points of \p Set whose first \p Count coordinates are smallest,
/// and returns how many of those are negative, and the sum of their magnitudes.
static std::vector<isl::val> keepSmallest(isl::set &Set, unsigned Count,
                                          isl::ctx Ctx) {
  long Negative = 0;
  if (Count == 0)
    return {isl::val::zero(Ctx), isl::val::zero(Ctx)};
  isl::local_space Space(Set.get_space());
  isl::aff Sum(Space);
  for (unsigned Dim : seq(Count)) {
    isl::aff Size = isl::aff::var_on_domain(Space, isl::dim::set, Dim);
    isl::set Natural = Set.lower_bound_si(isl::dim::set, Dim, 0);
    if (isEmpty(Natural)) {
      ++Negative;
      Size = Size.neg();
    } else {
      Set = Natural;
    }
    Sum = Sum.add(Size);
  }
  isl::val Least = leastOf(isl::pw_aff(Sum).intersect_domain(Set));
  Set = Set.intersect(Sum.eq_set(isl::aff(Space, Least)));
  return {isl::val(Ctx, Negative), Least};
}

/// The parameters that a reader has to know to see \p Fault.
static std::vector<Witness::Parameter>
relevantParameters(const Subject &Sub, const isl::set &Fault,
                   const Witness &Example) {
  isl::set Cause = Fault.gist_params(Sub.sizes());

  isl::set Shape = Sub.storage().gist_params(Sub.sizes());
  std::vector<Witness::Parameter> Relevant = Example.Parameters;
  erase_if(Relevant, [&](const Witness::Parameter &Size) {
    return !involves(Cause, Size.Name) && !involves(Shape, Size.Name);
  });
  return Relevant;
}

std::optional<Evidence> polycover::findEvidence(const Subject &Sub,
                                                ArrayRef<isl::set> Parts) {
  if (Parts.empty())
    return std::nullopt;
  std::vector<isl::set> Certain(Parts);
  // Different parts may hold the same point for different opaque values.
  if (!Sub.array().OpaqueParameters.empty())
    Certain = {unionOf(Parts.front().get_space(), Certain)};
  isl::space AllParameters = Sub.sizes().get_space();
  for (isl::set &Part : Certain) {
    Part = certainPart(Sub, Part);
    AllParameters = Part.get_space().params().align_params(AllParameters);
  }
  isl::set Sizes = withoutParameters(isl::set::universe(AllParameters),
                                     Sub.array().OpaqueParameters);
  std::vector<std::string> Names = parameterNames(Sizes);

  std::optional<Evidence> Best;
  isl::set Fault;
  for (const isl::set &Part : Certain) {
    if (!isInhabited(Part))
      continue;
    Evidence Next;
    isl::set Points =
        parametersAsDimensions(Part.align_params(Sizes.get_space()));
    Next.Rank = keepSmallest(Points, Names.size(), Sub.ctx());
    if (Best && *Best < Next)
      continue;
    append_range(Next.Rank, firstPoint(Points));
    if (!Best || Next < *Best) {
      Best = std::move(Next);
      Fault = Part;
    }
  }
  if (!Best || hasFailed(Sub.ctx()))
    return std::nullopt;

  ArrayRef<isl::val> Values = ArrayRef(Best->Rank).drop_front(2);
  for (auto [Dim, Name] : enumerate(Names)) {
    Sizes = fixDimension(Sizes, isl::dim::param, Dim, Values[Dim]);
    Best->Example.Parameters.push_back({Name, toString(Values[Dim])});
  }
  Best->Sizes = Sizes;
  Best->Point = Values.drop_front(Names.size()).vec();
  for (const isl::val &Subscript : ArrayRef(Best->Point).take_front(Sub.rank()))
    Best->Example.Element.push_back(toString(Subscript));
  if (!Names.empty())
    Best->When = describeWhen(relevantParameters(Sub, Fault, Best->Example));
  if (hasFailed(Sub.ctx()))
    return std::nullopt;
  return Best;
}

std::optional<Evidence> polycover::findBadAccess(const Subject &Sub,
                                                 std::vector<isl::set> Parts) {
  const isl::set &Passed = Sub.array().PassedSizes;
  if (!Passed.is_null() && !Parts.empty() &&
      !Sub.sizes()
           .is_subset(unionOf(Parts.front().get_space(), Parts).params())
           .is_true())
    for (isl::set &Part : Parts)
      Part = Part.intersect_params(Passed);
  return findEvidence(Sub, Parts);
}

Finding &FindingList::add(FindingKind Kind, const Evidence &Proof, Location Loc,
                          std::string Message) {
  ++Counts[unsigned(Kind)];
  return Found
      .emplace(std::pair(Kind, Proof),
               Finding{Kind, std::move(Message), std::move(Loc), Proof.Example})
      ->second;
}

bool FindingList::hasEnough(FindingKind Kind) const {
  return Counts[unsigned(Kind)] >= MostOfAKind;
}

void polycover::addUnlessRepeated(Finding New, std::vector<Finding> &Findings) {
  auto Blamed = [](const Finding &Each) {
    const Location &Other =
        Each.Notes.empty() ? Each.Loc : Each.Notes.front().Loc;
    // A statement can read and write out of bounds, but overlaps only once.
    bool IsOfPair =
        Each.Kind == FindingKind::Overlap || Each.Kind == FindingKind::Race;
    return std::tuple(Each.Kind, StringRef(Each.Loc.File), Each.Loc.Line,
                      Each.Loc.Column, ArrayRef(Each.Statements),
                      IsOfPair ? std::pair(Other.Line, Other.Column)
                               : std::pair(0U, 0U),
                      IsOfPair ? StringRef() : StringRef(Each.Message));
  };
  if (any_of(Findings,
             [&](const Finding &Old) { return Blamed(Old) == Blamed(New); }))
    return;
  auto Place = partition_point(
      Findings, [&](const Finding &Old) { return Old.Kind <= New.Kind; });
  Findings.insert(Place, std::move(New));
}

void FindingList::moveTo(ArrayResult &Result) {
  for (auto &[Rank, Each] : Found)
    addUnlessRepeated(std::move(Each), Result.Findings);
  for (FindingKind Kind : AllFindingKinds)
    if (hasEnough(Kind))
      Result.Skipped.push_back(("the search for '" + nameOf(Kind) +
                                "' stopped after " + Twine(MostOfAKind) +
                                " findings")
                                   .str());
  Found.clear();
}
