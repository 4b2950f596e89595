//===- Trace.h - What a function does to its buffers ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The Interpreter runs a function once, on symbolic values, and leaves a Trace.
// The arrays of the model are then built from it, one at a time.
//
// Time is counted in ticks, which grow in the order of the program text, with
// calls inlined.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_MLIR_TRACE_H
#define POLYCOVER_LIB_MLIR_TRACE_H

#include "Expr.h"
#include "mlir/IR/Value.h"
#include "polycover/Model/Model.h"
#include <deque>

namespace polycover::tracing {

enum class ScopeKind {
  Loop,
  /// A counter whose values have no order, such as the lane of a vector.
  Lane,
  /// Runs where its bounds hold.
  Guard,
  /// One of the two sides of a branch on data.
  Arm
};

/// One level of control. The function's own level is null.
struct Scope {
  ScopeKind Kind = ScopeKind::Guard;
  const Scope *Parent = nullptr;
  /// The same for the two arms of a branch.
  int64_t Tick = 0;
  mlir::Operation *Op = nullptr;
  /// None of these is negative inside.
  llvm::SmallVector<Expr, 2> Bounds;

  /// Of a loop or a lane.
  const Atom *Counter = nullptr;
  LoopKind Order = LoopKind::Sequential;
  /// The loop's own variable, if it has one, is Start + Step * Counter.
  mlir::Value Variable;
  Expr Start = 0, Step = 1;

  /// Of an arm: the condition under which it runs.
  Expr Taken;
  /// The bounds allow more than what runs.
  bool IsUncertain = false;
};

using Scopes = llvm::SmallVector<const Scope *, 8>;

/// \p Inner and the scopes around it, outermost first.
Scopes pathTo(const Scope *Inner);
bool encloses(const Scope *Outer, const Scope *Inner);
Exprs boundsIn(const Scope *Inner);
/// Whether \p Inner may be skipped although its bounds hold.
bool mayNotRun(const Scope *Inner);

struct Root;

enum class ViewKind {
  /// All of a root.
  Whole,
  Slice,
  /// All elements of the parent, in the same order and another shape.
  Reshape,
  Transpose,
  /// Placed by an offset and strides in the memory of its parent.
  Strided,
  /// Like Strided, with several elements of the parent in each of its own.
  Wider
};

struct View {
  ViewKind Kind = ViewKind::Whole;
  /// Null if the memory is not known.
  Root *Storage = nullptr;
  const View *Parent = nullptr;
  mlir::Value Name;
  Exprs Sizes;
  /// The parent's subscripts. Slot k is this view's subscript k, and the slots
  /// after those run over Parts.
  Exprs Map;
  /// For Wider: the shape of one element, in elements of the parent.
  llvm::SmallVector<int64_t, 1> Parts;
  /// For Wider: the byte of the parent at which its own memory starts.
  Expr Origin;
  /// For Strided and Wider: the place of an element in memory, over the slots.
  Expr Address;
};

/// Whether the two are known to have the same elements in the same order.
bool isSameView(const View *A, const View *B);
bool isSliced(const View &Through);

/// The contents of a tensor value. A version has the writes of its parent,
/// those of its merges, and the events that make it.
struct Version {
  /// The writes from Base, exclusive, to Tip.
  struct Merge {
    const Version *Tip, *Base;
    /// The writes before this tick count where Earlier holds, and the others
    /// where Later does.
    int64_t Tick = 0;
    Expr Earlier = 1, Later = 1;
  };

  const Version *Parent = nullptr;
  unsigned Depth = 0;
  size_t Age = 0;
  llvm::SmallVector<Merge, 0> Merges;
  const View *Through = nullptr;
  /// When it is complete. Tensors are values, so it is read at that time.
  const Scope *Where = nullptr;
  int64_t Tick = 0;
  /// Set for the value that this loop carries.
  mlir::Operation *ArgumentOf = nullptr;
  /// The loops that carry this version to their next iteration.
  mutable llvm::SmallVector<mlir::Operation *, 2> CarriedBy;
  /// Later writes to the same root may hide these, yet they can still be seen.
  mutable bool StaysVisible = false;
};

const Version *commonAncestor(const Version *A, const Version *B);

/// Calls \p Visit once for each version from \p Tip up to \p Base, exclusive,
/// with those of their merges.
void forEachVersion(const Version *Tip, const Version *Base,
                    llvm::function_ref<void(const Version &)> Visit);

enum class RootKind { Allocation, Argument, Global, Foreign };

/// One piece of storage. Of a foreign one, only the shape is of interest.
struct Root {
  RootKind Kind = RootKind::Foreign;
  mlir::Value Name;
  /// The caller's name for what a callee has allocated.
  mlir::Value Alias;
  /// For a global.
  llvm::StringRef Symbol;
  mlir::Operation *Op = nullptr;
  View *Whole = nullptr;
  const Scope *Where = nullptr;
  /// For a tensor: its contents at the start.
  const Version *Initial = nullptr;
  /// All its versions, oldest first.
  llvm::SmallVector<const Version *, 2> Versions;
  bool HasRank = true;
  bool IsReported = false;
  bool IsConstant = false;
  /// No other argument or global shares its memory.
  bool IsDistinct = false;
  /// The offset, then the strides; made on demand.
  Exprs Layout;
  /// If the layout may put two elements in one place: that place, over slots.
  Exprs Places;

  bool isTensor() const { return Initial; }
};

struct Event {
  AccessKind Kind = AccessKind::Read;
  mlir::Operation *Op = nullptr;
  /// The operation of the unit's own function that leads to it.
  mlir::Operation *Site = nullptr;
  /// For a stray event: the operation through which the root escaped.
  mlir::Operation *Leak = nullptr;
  const Scope *Where = nullptr;
  int64_t Tick = 0;
  /// Null for an event that may touch any element.
  const View *Through = nullptr;
  Exprs Subscripts;
  /// The operation may make this access, and may not.
  bool IsUncertain = false;
  bool IsFill = false;
  bool IsAtomic = false;
  bool IsByOtherName = false;
  /// For a tensor: the version that it is part of making, or else the one that
  /// it reads.
  const Version *Makes = nullptr, *Sees = nullptr;
};

/// From here on, code that is not followed can reach the root.
struct Escape {
  const Root *Storage;
  const Scope *Where;
  int64_t Tick;
  mlir::Operation *Op;
  /// What that code can do.
  AccessKind Most;
};

struct HandOn {
  const View *Through;
  const Version *State;
  const Scope *Where;
  mlir::Operation *Op;
  bool IsReturn;
};

/// Wherever its scope runs, in a run that counts, no bound is negative.
struct Fact {
  const Scope *Where;
  Exprs Bounds;
  mlir::Operation *Op;
};

struct PlacedView {
  const View *Placed;
  const Scope *Where;
  mlir::Operation *Op;
  Expr Offset;
  uint64_t Alignment;
};

/// An update C += A * B, in the subscripts of the views themselves.
struct Update {
  struct Operand {
    const View *Through;
    Exprs Subscripts;
  };
  mlir::Operation *Op;
  const Scope *Where;
  Operand C, A, B;
};

struct Trace {
  AtomPool Atoms;
  /// The objects that the lists below point to.
  std::deque<Scope> AllScopes;
  std::deque<View> AllViews;
  std::deque<Version> AllVersions;
  std::deque<Root> AllRoots;

  /// Those that stand in for others, made while the arrays are built.
  std::deque<Event> MadeEvents;

  std::vector<Root *> Roots;
  std::deque<Event> Events;
  /// Events that may touch any root that has escaped.
  std::deque<Event> Strays;
  std::vector<Escape> Escapes;
  std::vector<HandOn> HandOns;
  std::vector<Fact> Facts;
  std::vector<PlacedView> Placements;
  std::vector<Update> Updates;

  std::vector<const Atom *> Parameters;
  /// The parameter that stands for a counter, where one iteration is looked at.
  llvm::DenseMap<const Atom *, const Atom *> Iterations;
  /// The parameters that were replaced by the values assumed for them.
  std::vector<std::pair<const Atom *, int64_t>> Fixed;
  /// Products as they were written, each with its factors, by its last atom.
  llvm::DenseMap<const Atom *, llvm::SmallVector<std::pair<Expr, Exprs>, 0>>
      Factorings;
  /// If not empty, why the trace is incomplete.
  std::string Obstacle;

  void noteFactors(const Expr &Product, Exprs Factors);
  /// Empty if none were noted.
  llvm::ArrayRef<Expr> factorsOf(const Expr &Product) const;

  /// A scope inside \p Parent that runs where \p Condition holds.
  const Scope *guard(const Scope *Parent, const Expr &Condition);
  /// Opens a lane in \p Inner that runs from 0 to \p Size - 1.
  Expr addLane(const Scope *&Inner, const Expr &Size);
  /// Opens lanes in \p Inner that visit each element of a shape.
  Exprs addLanes(const Scope *&Inner, llvm::ArrayRef<Expr> Sizes);
};

} // namespace polycover::tracing

#endif // POLYCOVER_LIB_MLIR_TRACE_H
