//===- Isl.h - Small helpers around isl -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// After an error, such as a spent budget, isl yields null objects and booleans
// in an error state, which abort when they are converted to bool. The helpers
// here never abort. Whoever uses their answers must ask the Budget afterwards
// whether the work succeeded.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_SUPPORT_ISL_H
#define POLYCOVER_SUPPORT_ISL_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "isl/isl-noexceptions.h"
#include <memory>
#include <string>
#include <vector>

namespace polycover {

/// Owns an isl context that reports errors instead of aborting. It belongs to
/// one thread, and must outlive all objects that were made in it.
class IslContext {
public:
  IslContext();
  operator isl::ctx() const { return Ctx.get(); }
  isl_ctx *get() const { return Ctx.get(); }

private:
  std::unique_ptr<isl_ctx, void (*)(isl_ctx *)> Ctx;
};

/// Whether \p Object is known to be empty; false after an error.
template <typename T> bool isEmpty(const T &Object) {
  return Object.is_empty().is_true();
}

/// Whether \p Object is known to hold something; false after an error.
template <typename T> bool isInhabited(const T &Object) {
  return Object.is_empty().is_false();
}

inline bool isBounded(const isl::set &Set) {
  return isl_set_is_bounded(Set.get()) == isl_bool_true;
}

/// The number of dimensions of one kind; 0 after an error.
template <typename T>
unsigned numDims(const T &Object, isl::dim Kind = isl::dim::set) {
  int Count = Object.dim(Kind).release();
  return Count < 0 ? 0 : Count;
}

std::string toString(const isl::val &Value);
std::string toString(const isl::set &Set);
std::string toString(const isl::map &Map);

/// Turns the printed sizes `[n] -> { : (n) mod 16 = 0 }` into `n mod 16 = 0`.
std::string conditionOf(llvm::StringRef Sizes);

/// { : }, which allows every size.
isl::set allSizes(isl::ctx Ctx);

/// [Name] -> { [(Name)] }
isl::pw_aff parameterValue(isl::ctx Ctx, llvm::StringRef Name);

/// Turns a source name into one that isl can read back as a parameter: `0`
/// becomes `v0`, `r#1` becomes `r_1`, and the keyword `min` becomes `min_`.
std::string spellForIsl(llvm::StringRef Name);

std::vector<std::string> parameterNames(const isl::set &Set);

/// Whether a constraint of \p Set mentions the parameter \p Name.
bool involves(const isl::set &Set, const std::string &Name);

/// Projects out those of the parameters \p Names that \p Set has.
isl::set withoutParameters(isl::set Set, llvm::ArrayRef<std::string> Names);

/// Turns a set of sizes, { : }, into { [] }, and leaves other sets alone.
isl::set withTuple(isl::set Set);

isl::set fixDimension(isl::set Set, isl::dim Kind, unsigned Dim,
                      isl::val Value);

/// The value of \p Function if it is one number everywhere, or null.
isl::val constantOf(const isl::pw_aff &Function);

/// The extremes of a dimension or a function over all sizes: infinite if there
/// is no bound, and NaN if there is no value. Use these and not isl's `min_val`
/// and `max_val`, which take 0 for a value when a set's first piece is empty.
isl::val leastOf(const isl::set &Set, unsigned Dim);
isl::val greatestOf(const isl::set &Set, unsigned Dim);
isl::val leastOf(const isl::pw_aff &Function);
isl::val greatestOf(const isl::pw_aff &Function);

/// The same set, map or function in fewer pieces. Use these and not isl's
/// `coalesce`, which can add points: it turns {0, 1} and {0, 2, 4} into 0..5.
isl::set coalesced(const isl::set &Set);
isl::map coalesced(const isl::map &Map);
isl::pw_aff coalesced(const isl::pw_aff &Function);

std::vector<isl::basic_set> piecesOf(const isl::set &Set);

/// The union of \p Sets, which live in \p Space, in O(n log n).
isl::set unionOf(const isl::space &Space, std::vector<isl::set> Sets);

/// { [i] }: Begin <= i < End for one of \p Ranges. Null if there are none.
template <typename List>
isl::set rangesAsSet(isl::ctx Ctx, const List &Ranges) {
  isl::set All = isl::set::universe(isl::space(Ctx, 0, 1));
  isl::set Result;
  for (const auto &Each : Ranges) {
    isl::set Next =
        All.lower_bound_val(isl::dim::set, 0,
                            isl::val::int_from_ui(Ctx, Each.Begin))
            .upper_bound_val(isl::dim::set, 0,
                             isl::val::int_from_ui(Ctx, Each.End - 1));
    Result = Result.is_null() ? Next : Result.unite(Next);
  }
  return Result;
}

} // namespace polycover

#endif // POLYCOVER_SUPPORT_ISL_H
