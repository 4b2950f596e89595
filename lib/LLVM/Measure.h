//===- Measure.h - The factors of an allocation's size --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_MEASURE_H
#define POLYCOVER_LIB_LLVM_MEASURE_H

#include "Evaluator.h"

namespace polycover {

/// Scale times the product of Sizes, none of which is constant.
struct Factors {
  Integer Scale{1};
  llvm::SmallVector<Polynomial, 2> Sizes;

  Polynomial total() const;
  void multiplyBy(const Factors &Other);
};

/// The size of some storage in the runs that count, which neither make a factor
/// negative nor wrap a partial product.
class Measure {
public:
  explicit Measure(Evaluator &Eval);

  /// Evaluates \p Bytes where \p At uses it.
  void take(const Product &Bytes, Evaluator::Block At);
  /// Takes sizes that are given as such.
  void take(llvm::ArrayRef<Polynomial> Sizes, uint64_t ElementSize);

  const Factors &bytes() const { return Bytes; }

  /// { Point[] }: the affine part of the condition on the runs that count.
  const isl::set &valid() const { return Valid; }
  /// The same, without what merely says that the allocation succeeds.
  const isl::set &required() const { return Required; }
  /// Whether a product that is not affine could wrap.
  bool canWrap() const { return CanWrap; }
  /// No product wraps while all factors are less than this.
  Integer safeFactor() const;

  /// { Point[] }: where a product may be too large, although valid() cannot
  /// tell.
  isl::set whereMayWrap() const;

  /// Tells the evaluator how large the products can be.
  /// \returns { Point[] }: the same, about the symbols for those products.
  isl::set boundProducts();

  /// Whether \p Claim holds because its value is an index into one of the
  /// products.
  bool proves(const Guess &Claim);

private:
  Factors factorize(const llvm::Value &V, Evaluator::Block At, unsigned Depth);
  Factors leaf(const Polynomial &Value);
  void limit(const Factors &Part, const Integer &Greatest);
  void limitDividends(const llvm::Value &V, Evaluator::Block At,
                      unsigned Depth);
  void limitSummands(const llvm::Value &V, Evaluator::Block At, unsigned Depth);
  void finish();
  bool isIndex(const Polynomial &Value, llvm::ArrayRef<Polynomial> Sizes,
               int64_t Slack, const isl::set &Points);

  Evaluator &Eval;
  Terms &Atoms;
  Factors Bytes;
  isl::set Valid, Required;
  bool CanWrap = false;
  llvm::SmallVector<std::pair<Factors, Integer>, 2> Limits;
};

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_MEASURE_H
