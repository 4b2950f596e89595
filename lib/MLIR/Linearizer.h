//===- Linearizer.h - Makes expressions affine ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Dynamic shapes lead to products and quotients of sizes, as in `i * w + j` and
// `k / w`. Most of them cancel, given the bounds on i and j, or once a loop
// over k is split in two. What is left becomes an opaque parameter if it stays
// the same, and otherwise a dimension that can take any value.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_MLIR_LINEARIZER_H
#define POLYCOVER_LIB_MLIR_LINEARIZER_H

#include "IslBuilder.h"
#include "Names.h"
#include "Trace.h"

namespace polycover::tracing {

/// What the parts of the importer share while they work on one function.
struct Workbench {
  Trace &From;
  UnitNames &Names;
  IslBuilder &Isl;
};

/// Counter = Outer * Divisor + Inner, with 0 <= Inner < Divisor.
struct Split {
  const Atom *Counter, *Outer, *Inner;
  Expr Divisor;
};

/// Works on the accesses to one array.
class Linearizer {
public:
  /// The array lives within one run of \p Context, so the counters of the loops
  /// up to there are parameters.
  Linearizer(Workbench &Bench, const Scope *Context);

  /// The bounds of the context, over those parameters.
  const Exprs &contextBounds() const { return ContextBounds; }
  /// \p Bound is not negative at any valid size.
  void addKnown(const Expr &Bound) { Known.push_back(Bound); }

  /// \p A in terms of parameters and of the parts of split counters.
  Expr rename(const Expr &A);
  /// Simplifies the products in \p A, given \p Bounds.
  Expr resolve(const Expr &A, const Exprs &Bounds);
  /// The same for a bound, of which only the sign counts.
  Expr resolveBound(const Expr &Bound, const Exprs &Bounds);
  /// Counts \p Index and \p Size in rows, if that removes products.
  void resolveRange(Expr &Index, Expr &Size, const Exprs &Bounds);
  /// Whether \p A is certainly not negative.
  bool holds(const Expr &A, const Exprs &Bounds);

  const Split *splitOf(const Atom *Counter) const;
  /// Splits a counter that has kept a quotient from being resolved.
  /// \returns whether there was one; all accesses then have to be redone.
  bool splitBlockingCounter();

  /// Adds to \p Where the parameters of \p All, and a dimension for each atom
  /// that is not affine and that can change.
  /// \returns whether there is no such atom.
  bool classify(llvm::ArrayRef<Expr> All, Domain &Where);
  /// The same without opaque parameters.
  bool classifyExactly(llvm::ArrayRef<Expr> All, Domain &Where);

private:
  enum class Opaques { Allowed, Forbidden };
  bool classify(llvm::ArrayRef<Expr> All, Domain &Where, Opaques Mode,
                llvm::SmallPtrSetImpl<const Atom *> &Seen);
  bool isInvariant(const Atom &Of) const;
  void giveName(const Atom &Of);
  Expr resolveAtom(const Atom &Of, const Exprs &Operands, const Exprs &Bounds);
  std::optional<Expr> divide(const Expr &A, const Expr &Divisor,
                             const Exprs &Bounds);
  void proposeSplit(const Expr &Quotient, const Exprs &Bounds);
  void noteDivisor(const Expr &Divisor);

  /// A pinned counter of a loop with a step: Step * Counter = Distance.
  struct Stride {
    const Atom *Counter;
    int64_t Step;
    Expr Distance;
  };

  Workbench &Bench;
  llvm::SmallVector<Stride, 0> Strides;
  llvm::SmallDenseMap<const Atom *, Expr, 2> Replacements;
  llvm::SmallPtrSet<const Atom *, 2> Pinned;
  Exprs ContextBounds, Known, Divisors;
  llvm::SmallVector<Split, 0> Splits;
  std::optional<Split> Proposed;
  unsigned Depth = 0;
};

} // namespace polycover::tracing

#endif // POLYCOVER_LIB_MLIR_LINEARIZER_H
