//===- UserSizes.cpp - What the user says of sizes ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Model/UserSizes.h"
#include "polycover/Support/Isl.h"
#include "polycover/Support/IslParse.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace polycover;

static Error optionError(StringRef Option, StringRef Value,
                         const Twine &Cause) {
  return createStringError("--" + Option + " '" + Value.take_front(120) +
                           "': " + Cause);
}

/// Splits at the commas outside parentheses, which leaves `min(N, 8)` whole.
static SmallVector<StringRef> splitSizes(StringRef Text) {
  SmallVector<StringRef> Sizes;
  int Depth = 0;
  size_t Start = 0;
  for (auto [At, Letter] : enumerate(Text)) {
    Depth += (Letter == '(') - (Letter == ')');
    if (Letter == ',' && Depth == 0) {
      Sizes.push_back(Text.slice(Start, At));
      Start = At + 1;
    }
  }
  Sizes.push_back(Text.substr(Start));
  return Sizes;
}

static Expected<std::vector<isl::pw_aff>> parseShape(isl::ctx Ctx,
                                                     StringRef Text) {
  std::vector<isl::pw_aff> Shape;
  for (StringRef Part : splitSizes(Text)) {
    // The parameter for `img->w` and for `img.w` is `img_w`.
    std::string Spelled = Part.str();
    for (Regex Member("(->|\\.)([A-Za-z_])"); Member.match(Spelled);)
      Spelled = Member.sub("_\\2", Spelled);
    Expected<isl::pw_aff> Size = parseSize(Ctx, Spelled);
    if (!Size)
      return createStringError(toString(Size.takeError()) +
                               (Part.contains('*')
                                    ? "; give a product as sizes, as in 'A=h,w'"
                                    : ""));
    if (isEmpty(isl::manage(isl_pw_aff_nonneg_set(Size->copy()))))
      return createStringError("the size '" + Part + "' is negative");
    if (Shape.size() == MaxDimensions)
      return createStringError("more dimensions than the limit of " +
                               Twine(MaxDimensions));
    Shape.push_back(*Size);
  }
  return Shape;
}

Expected<UserSizes> UserSizes::parse(isl::ctx Ctx, const SizeOptions &Options) {
  UserSizes Result;
  for (StringRef Text : Options.Extents) {
    auto [Name, Sizes] = Text.split('=');
    if (Name.trim().empty() || Sizes.empty())
      return optionError("extent", Text,
                         "expected a name and sizes, as in 'A=N,1024'");
    auto Shape = parseShape(Ctx, Sizes);
    if (!Shape)
      return optionError("extent", Text, toString(Shape.takeError()));
    if (!Result.Extents.try_emplace(Name.trim(), std::move(*Shape)).second)
      return optionError("extent", Text, "the array already has an extent");
  }

  for (StringRef Text : Options.Assumptions) {
    Expected<isl::set> Sizes = parseSet(Ctx, Text);
    if (!Sizes)
      return optionError("assume", Text, toString(Sizes.takeError()));
    if (!Sizes->is_params().is_true())
      return optionError("assume", Text,
                         "expected sizes, as in '[N] -> { : N > 0 }'");
    Result.Assumed =
        Result.Assumed.is_null() ? *Sizes : Result.Assumed.intersect(*Sizes);
    if (isEmpty(Result.Assumed))
      return optionError("assume", Text, "no size is valid");
  }

  for (StringRef Text : Options.Regions) {
    Expected<isl::set> Region = parseSet(Ctx, Text);
    if (!Region)
      return optionError("region", Text, toString(Region.takeError()));
    if (isl_set_has_tuple_name(Region->get()) != isl_bool_true)
      return optionError("region", Text,
                         "expected an array, as in '{ A[i, j] : j <= i }'");
    isl::set &Known = Result.Regions[Region->get_tuple_name()];
    isl::set Part = Region->reset_tuple_id().flatten();
    if (!Known.is_null() && numDims(Known) != numDims(Part))
      return optionError("region", Text,
                         "an earlier region has other dimensions");
    Known = Known.is_null() ? Part : Known.unite(Part);
  }
  return Result;
}

ArrayRef<isl::pw_aff> UserSizes::extentOf(StringRef Array) const {
  auto Found = Extents.find(Array);
  if (Found == Extents.end())
    return {};
  return Found->second;
}

isl::set UserSizes::regionOf(StringRef Array) const {
  return Regions.empty() ? isl::set() : Regions.lookup(spellForIsl(Array));
}

isl::val UserSizes::fixedValue(StringRef Parameter) const {
  if (Assumed.is_null() || !is_contained(parameterNames(Assumed), Parameter))
    return {};
  isl::pw_aff Value =
      parameterValue(Assumed.ctx(), Parameter).intersect_params(Assumed);
  isl::val Least = leastOf(Value);
  isl::val Greatest = greatestOf(Value);
  return Least.eq(Greatest).is_true() ? Least : isl::val();
}

std::vector<std::string> UserSizes::arrayNames() const {
  std::vector<std::string> Names;
  for (StringRef Name : Extents.keys())
    Names.push_back(Name.str());
  for (StringRef Name : Regions.keys())
    Names.push_back(Name.str());
  sort(Names);
  Names.erase(unique(Names), Names.end());
  return Names;
}
