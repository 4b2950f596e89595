//===- IslBuilder.h - From expressions to isl -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_MLIR_ISLBUILDER_H
#define POLYCOVER_LIB_MLIR_ISLBUILDER_H

#include "Expr.h"
#include "polycover/Support/Relation.h"
#include "llvm/ADT/StringMap.h"

namespace polycover::tracing {

using AtomList = llvm::SmallVector<const Atom *, 8>;

/// The points at which no bound is negative. Each atom in its expressions is
/// one of its dimensions or parameters, or is affine in them.
struct Domain {
  AtomList Dims;
  /// These have names.
  AtomList Parameters;
  Exprs Bounds;
};

/// Whether isl can express \p Of, given its operands. A product is expressed
/// case by case, so all factors but one must have few values.
bool isPiecewiseAffine(const Atom &Of);

/// Makes isl objects, and keeps those that recur. It belongs to one thread.
class IslBuilder {
public:
  explicit IslBuilder(isl::ctx Ctx) : Ctx(Ctx) {}
  isl::ctx ctx() const { return Ctx; }

  /// { Element[] }: the universe.
  isl::set anyElement(unsigned Rank);
  /// { Instance[] }
  isl::set points(const Domain &Where);
  /// { : }: the sizes at which \p Where has a point.
  isl::set sizes(const Domain &Where);
  /// { Instance[] -> [value] }, not limited by the bounds.
  isl::pw_aff value(const Domain &Where, const Expr &Value);
  /// { [size] }
  isl::pw_aff size(const AtomList &Parameters, const Expr &Size);
  /// { Instance[] -> Element[] }. A lost subscript can be anything.
  Relation relation(const Domain &Where, llvm::ArrayRef<Expr> Subscripts);
  /// The same without a pattern. Equal maps that are convex are one object.
  isl::map map(const Domain &Where, llvm::ArrayRef<Expr> Subscripts);

private:
  isl::map byCases(const Domain &Where, llvm::ArrayRef<Expr> Subscripts,
                   const Atom &Counter);

  isl::ctx Ctx;
  llvm::StringMap<std::shared_ptr<const Pattern>> Patterns;
  llvm::StringMap<isl::map> Maps;
  llvm::StringMap<isl::set> Points, Sizes;
  llvm::StringMap<isl::pw_aff> Values;
};

} // namespace polycover::tracing

#endif // POLYCOVER_LIB_MLIR_ISLBUILDER_H
