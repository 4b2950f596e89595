//===- Validity.cpp - The sizes at which an array exists ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Validity.h"
#include "polycover/Support/Budget.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace polycover::tracing {

/// An array that is connected to more parameters or facts gets no witnesses.
static constexpr size_t MaxConnected = 64, MaxKnown = 16;

Validity::Validity(Workbench &Bench, const UserSizes &UserSays)
    : Bench(Bench), UserSays(UserSays),
      HasOptions(!UserSays.arrayNames().empty()) {
  for (const Fact &Each : Bench.From.Facts) {
    Condition New{&Each};
    Exprs All = boundsIn(Each.Where);
    append_range(All, Each.Bounds);
    forEachAtom(All, [&](const Atom &Of) {
      if (Of.Kind == AtomKind::Parameter)
        New.Parameters.push_back(&Of);
    });
    if (New.Parameters.empty() && mayNotRun(Each.Where))
      continue;
    if (!Each.Where && none_of(All, [](const Expr &Bound) {
          return Bound.has(HasUnknown | HasProduct);
        }))
      New.Plain = Each.Bounds;
    const Atom *Key = New.Parameters.empty() ? nullptr : New.Parameters.back();
    if (any_of(ByParameter[Key], [&](unsigned Index) {
          const Fact &Old = *Conditions[Index].Source;
          return Old.Bounds == Each.Bounds &&
                 (!Old.Where || Old.Where == Each.Where);
        }))
      continue;
    if (New.Plain && Known.size() < MaxKnown)
      append_range(Known, Each.Bounds);
    if (!Key)
      ByParameter[nullptr].push_back(Conditions.size());
    for (const Atom *Parameter : New.Parameters)
      ByParameter[Parameter].push_back(Conditions.size());
    Conditions.push_back(std::move(New));
  }

  std::vector<std::string> Names;
  if (!UserSays.assumed().is_null())
    Names = parameterNames(UserSays.assumed());
  for (const Atom *Each : Bench.From.Parameters)
    if (is_contained(Names, Each->Name) || !extentFor(*Each).is_null())
      Assumed.push_back(Each);
}

void Validity::convert(Condition &Each) {
  const Fact &Source = *Each.Source;
  Linearizer Linear(Bench, nullptr);
  Domain Where;
  for (const Scope *Level : pathTo(Source.Where)) {
    if (Level->Counter)
      Where.Dims.push_back(Level->Counter);
    append_range(Where.Bounds, Level->Bounds);
  }
  size_t Counters = Where.Dims.size();
  Exprs Bounds = map_to_vector<4>(Source.Bounds, [&](const Expr &Bound) {
    return Linear.resolve(Bound, Where.Bounds);
  });
  bool Runs = Linear.classifyExactly(Exprs(Where.Bounds), Where) &&
              !mayNotRun(Source.Where);
  Linear.classifyExactly(Bounds, Where);
  // Data can be whatever lets the run go on.
  bool IsFree = all_of(drop_begin(Where.Dims, Counters),
                       [](const Atom *Of) { return Of->IsData; });

  bool HasLost = any_of(Bounds, std::mem_fn(&Expr::isLost));
  erase_if(Bounds, std::mem_fn(&Expr::isLost));
  erase_if(Where.Bounds, std::mem_fn(&Expr::isLost));
  isl::set Reached = Bench.Isl.points(Where);
  append_range(Where.Bounds, Bounds);
  isl::set Passed = Bench.Isl.points(Where);
  auto WithoutData = [&](const isl::set &Set) {
    return Set.project_out(isl::dim::set, Counters,
                           Where.Dims.size() - Counters);
  };
  if (IsFree || !Source.Where) {
    isl::set Failed = WithoutData(Reached).subtract(WithoutData(Passed));
    (Runs ? Each.RuledOut : Each.Doubtful) = coalesced(Failed.params());
  }
  if (!IsFree || HasLost)
    Each.Doubtful = (HasLost ? Reached : Reached.subtract(Passed)).params();
  Each.IsConverted = !hasFailed(Bench.Isl.ctx());
}

/// Whether \p Each only says what a parameter is that nothing else uses.
bool Validity::onlyDefines(const Condition &Each, const AtomList &Used) const {
  const Exprs &Bounds = Each.Source->Bounds;
  return !Each.Source->Where && Bounds.size() == 2 && Bounds[0] == -Bounds[1] &&
         any_of(Bounds[0].terms(), [&](Expr::Term Part) {
           Expr Value = Expr(*Part.Of) - Bounds[0] * Part.Factor;
           return Part.Of->Kind == AtomKind::Parameter &&
                  std::abs(Part.Factor) == 1 && !is_contained(Used, Part.Of) &&
                  ByParameter.find(Part.Of)->second.size() == 1 &&
                  Value.span().Low >= Part.Of->Values.Low &&
                  Value.span().High <= Part.Of->Values.High;
         });
}

/// Adds to \p Parameters those that facts connect them to.
SmallVector<Validity::Condition *> Validity::connect(AtomList &Parameters,
                                                     bool &IsCut) {
  SmallSetVector<Condition *, 8> Found;
  auto AddConditionsOn = [&](const Atom *Parameter) {
    auto Entry = ByParameter.find(Parameter);
    if (Entry == ByParameter.end())
      return;
    for (unsigned Index : Entry->second) {
      Condition &Each = Conditions[Index];
      IsCut |= Parameters.size() > MaxConnected || Found.size() > MaxConnected;
      if (IsCut)
        return;
      if (onlyDefines(Each, Parameters) || !Found.insert(&Each))
        continue;
      for (const Atom *Other : Each.Parameters)
        if (!is_contained(Parameters, Other))
          Parameters.push_back(Other);
    }
  };
  AddConditionsOn(nullptr);
  for (size_t Next = 0; Next < Parameters.size(); ++Next)
    AddConditionsOn(Parameters[Next]);
  return to_vector(Found);
}

/// `--extent` gives the dynamic sizes of an argument.
isl::pw_aff Validity::extentFor(const Atom &Parameter) const {
  if (Parameter.Dimension < 0 || !HasOptions)
    return {};
  ArrayRef<isl::pw_aff> Extent = UserSays.extentOf(
      Bench.Names.of(mlir::Value::getFromOpaquePointer(Parameter.Origin)));
  return size_t(Parameter.Dimension) < Extent.size()
             ? Extent[Parameter.Dimension]
             : isl::pw_aff();
}

isl::set Validity::applyExtents(isl::set Valid) {
  for (const Atom *Each : Assumed)
    if (isl::pw_aff Size = extentFor(*Each); !Size.is_null())
      Valid =
          Valid.intersect(Size.eq_set(parameterValue(Valid.ctx(), Each->Name)));
  return Valid;
}

void Validity::apply(Domain Context, Array &Result) {
  AtomList &Parameters = Context.Parameters;
  for (const Atom *Each : Assumed)
    if (!is_contained(Parameters, Each))
      Parameters.push_back(Each);
  for (const Atom *Each : Parameters)
    if (Each->Kind != AtomKind::Parameter)
      Result.OpaqueParameters.push_back(Each->Name);
  size_t Own = Parameters.size();
  bool IsCut = false;
  SmallVector<Condition *> Relevant = connect(Parameters, IsCut);

  for (const Atom *Each : Parameters)
    append_range(Context.Bounds, boundsOf(*Each));
  for (auto [Parameter, Value] : Bench.From.Fixed)
    if (is_contained(Parameters, Parameter))
      Context.Bounds.append(
          {Expr(*Parameter) - Value, Value - Expr(*Parameter)});
  for (const Condition *Each : Relevant)
    if (Each->Plain)
      append_range(Context.Bounds, *Each->Plain);

  // Sizes that the array does not depend on stay out of its report.
  std::vector<std::string> Others;
  if (all_of(Relevant, [](const Condition *Each) { return Each->Plain; })) {
    append_range(Context.Dims, drop_begin(Parameters, Own));
    Parameters.truncate(Own);
  }
  for (const Atom *Each : drop_begin(Parameters, Own))
    Others.push_back(Each->Name);

  isl::set Valid = applyExtents(Bench.Isl.sizes(Context));
  SmallVector<isl::set> Doubtful;
  for (Condition *Each : Relevant) {
    if (!Each->Plain && !Each->IsConverted)
      convert(*Each);
    if (!Each->RuledOut.is_null() && isInhabited(Each->RuledOut))
      Valid = coalesced(Valid.subtract(Each->RuledOut));
    if (!Each->Doubtful.is_null() && isInhabited(Each->Doubtful))
      Doubtful.push_back(Each->Doubtful);
  }
  Result.ValidSizes = Others.empty() ? Valid : withoutParameters(Valid, Others);
  if (IsCut)
    Result.CertainSizes = isl::set::empty(Result.ValidSizes.get_space());
  if (Result.CertainSizes.is_null() && !Doubtful.empty()) {
    for (const isl::set &Each : Doubtful)
      Valid = Valid.subtract(Each);
    Result.CertainSizes = withoutParameters(Valid, Others);
  }

  if (!Relevant.empty() && Assumed.empty() && isEmpty(Result.ValidSizes))
    Result.Obstacle = "no sizes meet all that the function requires, as at " +
                      describe(Relevant.back()->Source->Op);
}

} // namespace polycover::tracing
