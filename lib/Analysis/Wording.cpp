//===- Wording.cpp - Phrases that messages share --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Wording.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace polycover;

std::string polycover::quote(StringRef Name) {
  return ("'" + Name + "'").str();
}

std::string polycover::describeElement(const Array &Arr,
                                       ArrayRef<std::string> Subscripts) {
  if (Arr.IsRawBytes)
    return "byte " + Subscripts.front() + " of " + Arr.Name;
  return Arr.Name + "[" + join(Subscripts, ", ") + "]";
}

std::string polycover::describeWhen(ArrayRef<Witness::Parameter> Sizes) {
  std::string Text;
  for (auto [Index, Size] : enumerate(Sizes)) {
    Text += Index == 0 ? " when " : Index + 1 == Sizes.size() ? " and " : ", ";
    Text += Size.Name + " = " + Size.Value;
  }
  return Text;
}

std::string polycover::describeCondition(const isl::set &Sizes) {
  return conditionOf(toString(Sizes));
}

std::string polycover::describeValue(const isl::pw_aff &Value) {
  isl::ast_build Builder = isl::ast_build::from_context(Value.domain());
  return Builder.expr_from(Value).to_C_str();
}

std::string polycover::spellElements(const Subject &Sub,
                                     const isl::set &Elements) {
  isl::set Simple = Elements;
  if (isl_set_plain_is_universe(Sub.sizes().get()) != isl_bool_true)
    Simple = Simple.gist_params(Sub.sizes());
  Simple = Simple.align_params(Sub.sizes().get_space());
  // Coalescing takes quadratic time, and far more with strides.
  constexpr int MostPlain = 16, MostStrided = 4;
  bool IsPlain = isl_set_involves_locals(Simple.get()) == isl_bool_false;
  if (Simple.n_basic_set().release() <= (IsPlain ? MostPlain : MostStrided))
    Simple = coalesced(Simple);
  isl_set *Named = isl_set_set_tuple_name(
      Simple.release(), spellForIsl(Sub.array().Name).c_str());
  constexpr StringLiteral Letters = "ijkl";
  if (Sub.rank() <= Letters.size())
    for (unsigned Dim = 0; Dim < Sub.rank(); ++Dim)
      Named = isl_set_set_dim_name(Named, isl_dim_set, Dim,
                                   Letters.substr(Dim, 1).str().c_str());
  return toString(isl::manage(Named));
}
