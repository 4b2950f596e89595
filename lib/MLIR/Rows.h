//===- Rows.h - A convex relation, as rows of integers --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_MLIR_ROWS_H
#define POLYCOVER_LIB_MLIR_ROWS_H

#include "IslBuilder.h"
#include "llvm/ADT/SmallString.h"

namespace polycover::tracing {

/// { : } over \p Placeholders unnamed parameters, then \p Parameters.
isl_space *makeSpace(isl::ctx Ctx, unsigned Placeholders,
                     const AtomList &Parameters);

/// Linear constraints on { Instance[] -> Element[] }, with the columns:
/// constant, parameters, dimensions, subscripts, quotients.
class Rows {
public:
  Rows(const Domain &Where, unsigned Outputs)
      : Where(Where), Outputs(Outputs),
        Width(1 + Where.Parameters.size() + Where.Dims.size() + Outputs) {}

  /// These return false, and add no constraint, if rows cannot say it.
  bool addBound(const Expr &Bound);
  bool addSubscript(unsigned Dim, const Expr &Subscript);
  /// \returns whether rows can say all of it.
  bool addAll(llvm::ArrayRef<Expr> Bounds, llvm::ArrayRef<Expr> Subscripts);

  /// Takes out the constants that a pattern can leave open.
  llvm::SmallVector<int64_t, 8> extractConstants();
  llvm::SmallString<256> key() const;
  isl::map toMap(isl::ctx Ctx) const;

private:
  struct Row {
    bool IsEquality = false;
    bool HasPlaceholder = false;
    /// Columns that are missing at the end are 0.
    llvm::SmallVector<int64_t, 12> Numbers;
  };
  std::optional<size_t> columnOf(const Atom &Of);
  bool add(const Expr &Linear);
  llvm::ArrayRef<int64_t> dimsOf(const Row &Each) const {
    return llvm::ArrayRef(Each.Numbers)
        .slice(1 + Where.Parameters.size(), Where.Dims.size());
  }

  const Domain &Where;
  unsigned Outputs, Width;
  AtomList Quotients;
  llvm::SmallVector<Row, 12> All;
};

} // namespace polycover::tracing

#endif // POLYCOVER_LIB_MLIR_ROWS_H
