//===- ScopSizes.cpp - A SCoP's parameters in the model's terms -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ScopSizes.h"
#include "polly/Support/GICHelper.h"
#include "polly/Support/SCEVValidator.h"
#include "polycover/LLVM/Source.h"
#include "polycover/Support/Isl.h"

using namespace llvm;
using namespace polycover;

static const Value *valueBehind(const SCEV *Expression) {
  const auto *Unknown = dyn_cast<SCEVUnknown>(Expression);
  return Unknown ? Unknown->getValue() : nullptr;
}

ScopSizes::ScopSizes(polly::Scop &S) : S(S) {
  // Arguments have the first claim to their names, which --extent refers to.
  for (Argument &Arg : S.getFunction().args())
    if (Arg.getType()->isIntegerTy() && S.isParam(S.getSE()->getSCEV(&Arg)))
      parameterFor(S.getSE()->getSCEV(&Arg));
  for (const SCEV *Expression : S.parameters())
    parameterFor(Expression);
}

ScopSizes::Parameter &ScopSizes::parameterFor(const SCEV *Expression) {
  if (auto *Known = Parameters.find(Expression); Known != Parameters.end())
    return Known->second;
  const Value *Source = valueBehind(Expression);
  std::string Name = Source ? spellForIsl(sourceName(*Source))
                            : "p_" + std::to_string(Parameters.size());
  auto IsTaken = [&] {
    return any_of(
               Parameters,
               [&](const auto &Other) { return Other.second.Name == Name; }) ||
           any_of(S.getFunction().args(), [&](const Argument &Arg) {
             return !isa_and_present<Argument>(Source) &&
                    spellForIsl(sourceName(Arg)) == Name;
           });
  };
  while (IsTaken())
    Name += '_';
  return Parameters[Expression] = {Name, Source && isDeclaredUnsigned(*Source)};
}

template <typename T, typename Setter>
T ScopSizes::rename(T Object, Setter SetId) {
  isl::space Space = Object.get_space();
  for (unsigned Dim = 0; Dim < numDims(Space, isl::dim::param); ++Dim) {
    isl::id Old = Space.get_dim_id(isl::dim::param, Dim);
    // -polly-context and JSCoP files can bring parameters of their own.
    if (!Old.get_user())
      continue;
    const std::string &Name =
        parameterFor(static_cast<const SCEV *>(Old.get_user())).Name;
    isl_id *New = isl_id_alloc(Old.ctx().get(), Name.c_str(), nullptr);
    Object = isl::manage(SetId(Object.release(), isl_dim_param, Dim, New));
  }
  return Object;
}

isl::set ScopSizes::translate(const isl::set &Sizes) {
  isl::set Renamed = rename(Sizes, isl_set_set_dim_id);
  return Renamed.is_params().is_true() ? Renamed : Renamed.reset_tuple_id();
}

isl::map ScopSizes::translate(const isl::map &Relation) {
  isl_map *Map = rename(Relation, isl_map_set_dim_id).release();
  Map = isl_map_reset_tuple_id(isl_map_flatten(Map), isl_dim_in);
  return isl::manage(isl_map_reset_tuple_id(Map, isl_dim_out));
}

isl::pw_aff ScopSizes::translate(const isl::pw_aff &Value) {
  return isl::manage(isl_pw_aff_project_domain_on_params(
      rename(Value, isl_pw_aff_set_dim_id).release()));
}

std::optional<ScopSizes::Affine> ScopSizes::valueOf(const SCEV *Expression) {
  if (!polly::isAffineExpr(&S.getRegion(), nullptr, Expression, *S.getSE()))
    return std::nullopt;
  auto [Value, Wraps] = S.getPwAff(Expression);
  return Affine{translate(Value), translate(Wraps.params())};
}

void ScopSizes::markUnsigned(const SCEV *Expression) {
  if (valueBehind(Expression))
    parameterFor(Expression).IsUnsigned = true;
}

/// { : }: where \p Name is in the range from \p Least to \p Greatest.
static isl::set between(isl::ctx Ctx, StringRef Name, const APInt &Least,
                        const APInt &Greatest) {
  auto Constant = [&](const APInt &Value) {
    return isl::pw_aff(allSizes(Ctx),
                       polly::valFromAPInt(Ctx.get(), Value, true));
  };
  isl::pw_aff Value = parameterValue(Ctx, Name);
  return Value.ge_set(Constant(Least))
      .intersect(Value.le_set(Constant(Greatest)));
}

isl::set ScopSizes::trusted() {
  // This context has all assumptions, not only those checked at run time.
  isl::set Assumed = S.getDefinedBehaviorContext();
  if (Assumed.is_null())
    return {};
  isl::set Trusted = translate(Assumed.subtract(S.getInvalidContext()));
  for (const auto &[Expression, Known] : Parameters) {
    unsigned Width = S.getSE()->getTypeSizeInBits(Expression->getType());
    if (Known.IsUnsigned)
      Trusted = Trusted.intersect(between(S.getIslCtx(), Known.Name,
                                          APInt::getZero(Width),
                                          APInt::getSignedMaxValue(Width)));
  }
  return Trusted;
}

isl::set ScopSizes::inProgramTerms(isl::set Sizes) const {
  isl::ctx Ctx = S.getIslCtx();
  for (const auto &[Expression, Known] : Parameters) {
    ConstantRange Range = S.getSE()->getSignedRange(Expression);
    Sizes = Sizes.intersect(
        between(Ctx, Known.Name, Range.getSignedMin(), Range.getSignedMax()));
    if (!Known.IsUnsigned)
      continue;
    unsigned Width = Range.getBitWidth();
    APInt SignBit = APInt::getSignedMinValue(Width);
    isl::set Negative = Sizes.intersect(
        between(Ctx, Known.Name, SignBit, APInt::getAllOnes(Width)));
    int Dim = isl_set_find_dim_by_name(Negative.get(), isl_dim_param,
                                       Known.Name.c_str());
    isl::set Huge =
        isl::manage(isl_set_eliminate(Negative.copy(), isl_dim_param, Dim, 1))
            .intersect(between(Ctx, Known.Name, SignBit.zext(Width + 1),
                               APInt::getSignedMaxValue(Width + 1)));
    Sizes = coalesced(Sizes.subtract(Negative).unite(Huge));
  }
  return Sizes;
}

std::vector<std::string> ScopSizes::opaqueParameters() const {
  std::vector<std::string> Names;
  for (const auto &[Expression, Known] : Parameters)
    if (!isa_and_present<Argument>(valueBehind(Expression)) ||
        Expression->getType()->isPointerTy())
      Names.push_back(Known.Name);
  return Names;
}
