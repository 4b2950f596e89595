//===- AccessBuilder.h - From events to accesses --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_MLIR_ACCESSBUILDER_H
#define POLYCOVER_LIB_MLIR_ACCESSBUILDER_H

#include "Linearizer.h"
#include "Lives.h"
#include "llvm/ADT/DenseSet.h"

namespace polycover::tracing {

/// How the subscripts of a root are presented.
struct Presentation {
  Exprs Shape;
  /// Whether Shape is another one than the root's, with the same elements in
  /// the same order.
  bool IsReshaped = false;
};

/// An event in the root's subscripts, with as few products as can be.
struct Touch {
  /// A subscript of a view that may leave it.
  struct Check {
    const View *In;
    unsigned Dimension;
    Expr Index, Size;
  };

  const Event *Source = nullptr;
  /// Its loops are the first dimensions.
  Domain Where;
  llvm::SmallVector<LoopKind, 4> Loops;
  llvm::SmallVector<int64_t, 4> Position;
  Exprs Subscripts;
  llvm::SmallVector<Check, 0> Checks;
  /// The branches on data that it is in, outermost first.
  llvm::SmallVector<const Scope *, 0> Arms;

  /// Whether all of the above is affine.
  bool IsExact = true;
  /// The number of dimensions before those for what is not.
  size_t Counters = 0;
  /// A scope that it is in, and that may not run.
  const Scope *Uncertain = nullptr;

  bool isCertain() const {
    return IsExact && !Uncertain && !Source->IsUncertain;
  }
};

/// The entry of Statement::Position for \p Tick. The odd ones are for the joins
/// of branches.
inline int64_t positionOf(int64_t Tick) { return 2 * Tick; }

/// Works on one life, in one presentation.
class AccessBuilder {
public:
  AccessBuilder(Workbench &Bench, const Life &Subject, Presentation Shown,
                llvm::ArrayRef<Expr> Known);

  Linearizer &linearizer() { return Linear; }
  /// Over parameters.
  const Exprs &shape() const { return Shown.Shape; }

  bool isReshaped() const { return Shown.IsReshaped; }

  /// { Element[] }: what \p Through has, wherever \p Where runs. Null if that
  /// is not certain.
  isl::set elementsOf(const View &Through, const Scope *Where,
                      mlir::Operation *Op);

  /// Follows \p Source through its views.
  Touch follow(const Event &Source);
  /// The loops and bounds of \p Where, and \p Values in terms of them.
  Touch enter(const Scope *Where, Exprs Values);

  /// All the events of the life.
  void followAll();
  /// Removes the products that tiles of a dynamic size leave; in Folding.cpp.
  void foldTiles();
  llvm::ArrayRef<Touch> touches() const { return Touches; }
  /// Those of the shape and the touches, and any that were added.
  AtomList parameters();
  void addParameters(const AtomList &More);

  std::vector<Access> makeAccesses();
  /// \returns \p Each as it is, whatever branches it is in.
  Access makeAccess(const Touch &Each);

private:
  void enterScopes(Touch &Result, const Scope *Where, const Scope *Time);
  void addCounter(Touch &Result, const Atom *Counter,
                  std::optional<LoopKind> Order, int64_t Tick);
  void followViews(Touch &Result);
  void finish(Touch &Result);
  void classify(Touch &Result);
  void foldLoop(const Atom &Tile);
  bool isArm(const Scope &Level);
  bool isGiven(const Expr &Bound) const;
  bool staysInside(const Touch &Each) const;
  std::string doubtOf(const Touch &Each);
  std::vector<Access> joinBranches(llvm::ArrayRef<Touch> All, size_t Depth);
  const Scope *findReturningArm() const;
  void findRepeatedConditions();

  Workbench &Bench;
  const Life &Subject;
  Presentation Shown;
  Linearizer Linear;
  /// The bounds that hold because the context is in a branch on data.
  Exprs Given;
  /// The arm outside which the array is abandoned, or null.
  const Scope *ReturningArm = nullptr;
  /// The branches on data that count as guards, by their ticks.
  llvm::SmallDenseSet<int64_t, 2> Repeated;
  AtomList Parameters;
  std::vector<Touch> Touches;
  /// Whether the branch at a tick has a condition that is not affine.
  llvm::DenseMap<int64_t, bool> HardGuards;
  std::shared_ptr<const Statement> LastStatement;
  mlir::Operation *LastOp = nullptr;
};

} // namespace polycover::tracing

#endif // POLYCOVER_LIB_MLIR_ACCESSBUILDER_H
