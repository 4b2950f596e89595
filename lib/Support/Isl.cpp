//===- Isl.cpp - Small helpers around isl ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Support/Isl.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "isl/options.h"
#include <cstdlib>

using namespace polycover;

IslContext::IslContext() : Ctx(isl_ctx_alloc(), isl_ctx_free) {
  isl_options_set_on_error(Ctx.get(), ISL_ON_ERROR_CONTINUE);
}

static std::string takeString(char *Text) {
  std::string Result = Text ? Text : "";
  std::free(Text);
  return Result;
}

std::string polycover::toString(const isl::val &Value) {
  return takeString(isl_val_to_str(Value.get()));
}

std::string polycover::toString(const isl::set &Set) {
  return takeString(isl_set_to_str(Set.get()));
}

std::string polycover::toString(const isl::map &Map) {
  return takeString(isl_map_to_str(Map.get()));
}

std::string polycover::conditionOf(llvm::StringRef Sizes) {
  std::string Text = Sizes.split(':').second.rsplit('}').first.trim().str();
  llvm::Regex LoneName("\\(([A-Za-z_][A-Za-z0-9_]*)\\) mod");
  while (LoneName.match(Text))
    Text = LoneName.sub("\\1 mod", Text);
  return Text;
}

isl::set polycover::allSizes(isl::ctx Ctx) {
  return isl::manage(isl_set_universe(isl_space_params_alloc(Ctx.get(), 0)));
}

isl::pw_aff polycover::parameterValue(isl::ctx Ctx, llvm::StringRef Name) {
  return isl::manage(isl_pw_aff_param_on_domain_id(
      allSizes(Ctx).release(),
      isl_id_alloc(Ctx.get(), Name.str().c_str(), nullptr)));
}

std::string polycover::spellForIsl(llvm::StringRef Name) {
  static constexpr llvm::StringLiteral Keywords[] = {
      "and",    "ceil",    "ceild",    "exists", "false", "floor",
      "floord", "implies", "infinity", "infty",  "max",   "min",
      "mod",    "nan",     "not",      "or",     "rat",   "true"};
  std::string Result = Name.empty() || llvm::isDigit(Name.front()) ? "v" : "";
  for (char Letter : Name)
    Result += llvm::isAlnum(Letter) ? Letter : '_';
  if (llvm::is_contained(Keywords, llvm::StringRef(Result).lower()))
    Result += '_';
  return Result;
}

std::vector<std::string> polycover::parameterNames(const isl::set &Set) {
  std::vector<std::string> Names(numDims(Set, isl::dim::param));
  for (auto [Dim, Name] : llvm::enumerate(Names))
    Name = isl_set_get_dim_name(Set.get(), isl_dim_param, Dim);
  return Names;
}

bool polycover::involves(const isl::set &Set, const std::string &Name) {
  int Dim = isl_set_find_dim_by_name(Set.get(), isl_dim_param, Name.c_str());
  return Dim >= 0 && Set.involves_dims(isl::dim::param, Dim, 1).is_true();
}

isl::set polycover::withoutParameters(isl::set Set,
                                      llvm::ArrayRef<std::string> Names) {
  for (const std::string &Name : Names)
    if (int Dim =
            isl_set_find_dim_by_name(Set.get(), isl_dim_param, Name.c_str());
        Dim >= 0)
      Set = Set.project_out(isl::dim::param, Dim, 1);
  return Set;
}

isl::set polycover::withTuple(isl::set Set) {
  return Set.is_params().is_true()
             ? isl::manage(isl_set_from_params(Set.release()))
             : Set;
}

isl::set polycover::fixDimension(isl::set Set, isl::dim Kind, unsigned Dim,
                                 isl::val Value) {
  return isl::manage(isl_set_fix_val(
      Set.release(), static_cast<isl_dim_type>(Kind), Dim, Value.release()));
}

isl::val polycover::constantOf(const isl::pw_aff &Function) {
  if (!Function.isa_aff().is_true() || !Function.is_cst().is_true())
    return {};
  return Function.as_aff().get_constant_val();
}

/// NaN stands for "no value".
static isl::val greater(const isl::val &Left, const isl::val &Right) {
  return Left.is_nan().is_true()    ? Right
         : Right.is_nan().is_true() ? Left
                                    : Left.max(Right);
}

/// The greatest value of \p Objective on \p Set.
static isl::val maximize(const isl::set &Set, const isl::aff &Objective) {
  if (Set.is_null())
    return {};
  isl::val Best = isl::val::nan(Set.ctx());
  for (const isl::basic_set &Piece : piecesOf(Set))
    Best = greater(Best, isl::set(Piece).max_val(Objective));
  return Best;
}

static isl::aff dimensionOf(const isl::set &Set, unsigned Dim) {
  return isl::aff::var_on_domain(isl::local_space(Set.get_space()),
                                 isl::dim::set, Dim);
}

isl::val polycover::leastOf(const isl::set &Set, unsigned Dim) {
  return maximize(Set, dimensionOf(Set, Dim).neg()).neg();
}

isl::val polycover::greatestOf(const isl::set &Set, unsigned Dim) {
  return maximize(Set, dimensionOf(Set, Dim));
}

isl::val polycover::leastOf(const isl::pw_aff &Function) {
  return greatestOf(Function.neg()).neg();
}

isl::val polycover::greatestOf(const isl::pw_aff &Function) {
  if (Function.is_null())
    return {};
  isl::val Best = isl::val::nan(Function.ctx());
  Function
      .foreach_piece([&](const isl::set &Domain, const isl::aff &Value) {
        // isl takes only integral objectives.
        isl::val Scale = isl::manage(isl_aff_get_denominator_val(Value.get()));
        Best = greater(Best, maximize(Domain, Value.scale(Scale)).div(Scale));
        return isl::stat::ok();
      })
      .is_ok();
  return Best;
}

isl::map polycover::coalesced(const isl::map &Map) {
  if (isl_map_n_basic_map(Map.get()) < 2)
    return Map;
  isl::map Fewer = Map.coalesce();
  bool Gains =
      isl_map_n_basic_map(Fewer.get()) < isl_map_n_basic_map(Map.get());
  return Gains && Fewer.is_subset(Map).is_true() ? Fewer : Map;
}

isl::set polycover::coalesced(const isl::set &Set) {
  if (isl_set_n_basic_set(Set.get()) < 2)
    return Set;
  isl::set Fewer = coalesced(isl::map::from_range(withTuple(Set))).range();
  return Set.is_params().is_true() ? Fewer.params() : Fewer;
}

isl::pw_aff polycover::coalesced(const isl::pw_aff &Function) {

  // isl coalesces a function in place, even a shared one.
  isl::pw_aff Fewer = Function.neg().neg().coalesce();
  return isl_pw_aff_is_equal(Fewer.get(), Function.get()) == isl_bool_true
             ? Fewer
             : Function;
}

std::vector<isl::basic_set> polycover::piecesOf(const isl::set &Set) {
  std::vector<isl::basic_set> Pieces;
  Set.foreach_basic_set([&](isl::basic_set Piece) {
       Pieces.push_back(std::move(Piece));
       return isl::stat::ok();
     })
      .is_ok();
  return Pieces;
}

isl::set polycover::unionOf(const isl::space &Space,
                            std::vector<isl::set> Sets) {
  if (Sets.empty())
    return isl::set::empty(Space);
  for (size_t Step = 1; Step < Sets.size(); Step *= 2)
    for (size_t Index = 0; Index + Step < Sets.size(); Index += 2 * Step)
      Sets[Index] = isl::manage(
          isl_set_union(Sets[Index].release(), Sets[Index + Step].release()));
  return Sets.front();
}
