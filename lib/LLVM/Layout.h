//===- Layout.h - From byte offsets to subscripts -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A buffer of h * w elements has no affine extent, but it has one as an array
// of h rows. An offset is divided by the sizes of the dimensions, from the
// inside out. A remainder that is not proved to be a subscript is carried into
// the neighbouring rows.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_LAYOUT_H
#define POLYCOVER_LIB_LLVM_LAYOUT_H

#include "Library.h"
#include "Measure.h"

namespace polycover {

/// The bytes that one instruction touches, each time that it runs.
struct Span {
  const Touch *Source = nullptr;
  /// The innermost loop around the instruction.
  const llvm::Loop *In = nullptr;
  /// { Point[] }
  isl::set Points;
  Polynomial Offset, Length;
  /// If not 0, only the first Width bytes of each Period are touched.
  Integer Period{0}, Width{0};
  /// Whether Points and Offset use the lane as one more counter.
  bool UsesLane = false;
};

/// The sizes of an array's dimensions, outermost first.
struct Layout {
  llvm::SmallVector<Polynomial, 4> Sizes;
  /// Whether the first size is unknown, and so without meaning.
  bool IsOpen = false;
  uint64_t ElementSize = 1;
  /// Whether cells have one more dimension, for the bytes of an element.
  bool HasBytes = false;
  /// Whether that dimension counts bits instead.
  bool HasBits = false;

  unsigned cellRank() const { return Sizes.size() + HasBytes; }
};

/// Where a span lies in a layout.
struct Placed {
  /// { [Instance..., Cell...] }
  isl::set Cells;
  /// { Point[] }: where the cells are not known; null for nowhere.
  isl::set Lost;
  /// If not empty, Cells has as many leading parameters, which stand for these
  /// constants. Such sets are shared between spans.
  llvm::SmallVector<int64_t, 4> Constants;
};

/// The layouts that \p Bytes allows for elements of \p ElementSize bytes in
/// blocks of the constant sizes \p Inner, the most likely first.
std::vector<Layout> possibleLayouts(const Factors &Bytes, uint64_t ElementSize,
                                    llvm::ArrayRef<uint64_t> Inner);

/// \p Spans, with the loops in \p Base that run up to a product folded into
/// them.
std::vector<Span> withSweeps(Evaluator &Eval, llvm::ArrayRef<Span> Spans,
                             const llvm::Loop *Base);

/// Chooses the one of \p Candidates that loses the fewest of \p Spans.
std::pair<Layout, std::vector<Placed>> placeAll(Evaluator &Eval,
                                                std::vector<Layout> Candidates,
                                                llvm::ArrayRef<Span> Spans,
                                                const llvm::Loop *Base);

/// Places spans in one layout.
class Placer {
public:
  Placer(Evaluator &Eval, const Layout &Shape, const llvm::Loop *Base);

  /// Whether \p S has affine subscripts, which needs no isl to tell.
  bool fits(const Span &S) const;
  Placed place(const Span &S);
  /// The same, with a pattern for the spans that differ only in constants.
  Placed placeShared(const Span &S);

private:
  using Subscripts = llvm::SmallVector<Polynomial, 4>;

  bool isAffineIn(Polynomial Offset) const;
  void settle(const isl::set &Points, const Polynomial &Offset,
              Subscripts Inner, const llvm::Loop *In);
  /// { Point[] -> Cell[] }
  isl::map locate(const isl::set &Points, const Polynomial &Offset,
                  const llvm::Loop *In);
  isl::map between(const Span &S, const Polynomial &First,
                   const Polynomial &Last);
  isl::map toCells(const isl::set &Points, const Subscripts &Cell) const;
  bool isSubscript(const Polynomial &Index, const Polynomial &Size,
                   const isl::set &Points) const;

  Evaluator &Eval;
  Terms &Atoms;
  const llvm::Loop *Base;
  /// The sizes of all dimensions of a cell, and the bytes in one cell.
  Subscripts Sizes;
  Integer Unit;
  bool IsOpen;
  /// The results of the current call to locate.
  isl::map Found;
  isl::set Lost;
  std::map<std::tuple<const isl_set *, Subscripts, Integer>, isl::set> Patterns;
};

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_LAYOUT_H
