//===- Collector.h - The effects of a function on one array ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_COLLECTOR_H
#define POLYCOVER_LIB_LLVM_COLLECTOR_H

#include "ArrayImporter.h"
#include "Effects.h"
#include "Layout.h"

namespace polycover {

/// Turns touches into effects. An object serves for one round of evaluation.
class Collector {
public:
  /// \p Array comes to be in \p Birth.
  Collector(Evaluator &Eval, const Root &Array, Evaluator::Block Birth)
      : Eval(Eval), Atoms(Eval.terms()), Array(Array), Birth(Birth),
        Base(Eval.flow().loopOf(Birth)) {}

  /// Adds the touches in \p Uses, which belong to the storage at \p Start and
  /// must outlive this object.
  void addTouches(const llvm::Value &Start, const ArrayUses &Uses);

  /// Adds \p Source, which must outlive this object, as touching these bytes.
  void addSpan(const Touch &Source, const Polynomial &Offset,
               const Polynomial &Length, const isl::set &Condition = {});

  /// Marks the writes so far as those to the storage that `realloc` has moved.
  void markInherited();

  /// From now on, the cells of a struct with bit-fields are its bits.
  void countBits() { CountsBits = true; }

  /// Chooses one of \p Candidates, and expresses the effects in it.
  std::pair<Layout, std::vector<Effect>> finish(std::vector<Layout> Candidates);

  /// A subscript of a declared inner dimension that may be out of its range.
  struct Stray {
    const llvm::Instruction *At;
    unsigned Dimension;
    Polynomial Index, Size;
  };
  llvm::ArrayRef<Stray> strays() const { return Strays; }

private:
  bool isDecidedByData(const Touch &Source) const;
  void addTouch(const llvm::Value &Start, const ArrayUses &Uses,
                const Touch &Source);
  void addLanes(const Touch &Source, const Polynomial &Offset,
                const isl::set &Condition);
  std::pair<Layout, std::vector<Placed>> place(std::vector<Layout> Candidates);

  void findStrays(const Span &S, const Layout &Shape);
  Effect effectOf(const Touch &Source);
  Effect anywhere(const Touch &Source, isl::set Points, unsigned Rank);

  Evaluator &Eval;
  Terms &Atoms;
  const Root &Array;
  Evaluator::Block Birth;
  const llvm::Loop *Base;
  std::vector<Span> Spans;
  size_t InheritedSpans = 0;
  bool CountsBits = false;
  /// The touches whose cells are not known, and why if the touch does not say.
  std::vector<std::pair<const Touch *, std::string>> Vague;
  std::deque<Touch> Derived;
  llvm::SmallVector<Stray> Strays;
  llvm::DenseMap<const llvm::Instruction *, std::shared_ptr<const Statement>>
      Statements;
};

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_COLLECTOR_H
