//===- Interpreter.h - Runs a function on symbolic values -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each group of members below is defined in the file that its heading names.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_MLIR_INTERPRETER_H
#define POLYCOVER_LIB_MLIR_INTERPRETER_H

#include "Dialects.h"
#include "Names.h"
#include "Trace.h"
#include "polycover/MLIR/Importer.h"
#include "llvm/Support/SaveAndRestore.h"

namespace polycover::tracing {

/// One thing that a memref or a tensor value can be.
struct Choice {
  Expr When = 1;
  const View *Through = nullptr;
  /// Null for a memref.
  const Version *State = nullptr;
};

/// The conditions exclude each other. Poison has no choices.
using Shaped = llvm::SmallVector<Choice, 1>;

/// What is known of a value. An integer is kept as a signed number, an `i1` as
/// a condition, and a vector of them as an expression over slots.
struct Binding {
  Expr Number;
  Shaped Choices;
};
using Bindings = llvm::SmallVector<Binding, 2>;

bool isBuffer(mlir::Type Type);
/// The width of an integer or of a vector's integers; 0 for any other type.
unsigned widthOf(mlir::Type Type);

class Interpreter {
public:
  Interpreter(Trace &Out, UnitNames &Names, ModuleFacts &Module,
              const UserSizes &Sizes, Purpose Goal)
      : Out(Out), Names(Names), Module(Module), UserSays(Sizes), Goal(Goal) {}

  void run(mlir::FunctionOpInterface Function);

  /// Asks, before the run, for what \p Watched is where it is defined.
  void watch(mlir::Value Value) { Watched = Value; }
  const std::optional<std::pair<Shaped, const Scope *>> &watched() const {
    return Seen;
  }

  /// The operation of the function that \p Op, from the trace, stands for.
  mlir::Operation *originalOf(mlir::Operation *Op) const {
    return Originals.lookup_or(Op, Op);
  }

private:
  using Operation = mlir::Operation;
  using Value = mlir::Value;
  using ValueRange = mlir::ValueRange;
  using Restore = llvm::SaveAndRestore<const Scope *>;

  // Interpreter.cpp: values, and the walk.
  void visit(Operation *Op);
  /// \returns what the terminator passes on.
  Bindings visitBlock(mlir::Block &Body);
  Bindings visitRegion(mlir::Region &Body, const Bindings &Arguments);
  void bindArgument(mlir::FunctionOpInterface Function, unsigned Number);
  Expr makeParameter(Value Named, int Dimension, Span Values);
  Atom &makeUnknown(Value Named, Span Values);
  Expr number(Value Integer);
  Exprs numbers(ValueRange Integers);
  Exprs numbers(llvm::ArrayRef<mlir::OpFoldResult> Integers);
  Shaped shaped(Value Buffer);
  Binding lookup(Value Any);
  Bindings lookupAll(ValueRange All);
  void bind(Value Integer, const Expr &Number);
  void bind(Value Buffer, Shaped Choices);
  void bind(Value Any, const Binding &Known);
  void bindAll(ValueRange All, const Bindings &Known);
  void bindUnknown(Value Any);
  void bindData(Value Any);
  Exprs inputsOf(Value Result);
  void assume(const Expr &Condition);
  void assumeEqual(const Expr &A, const Expr &B);

  // Arithmetic.cpp
  bool visitArithmetic(Operation *Op);
  Expr constantOf(mlir::Attribute Constant, mlir::Type Type);
  Expr evaluate(mlir::AffineExpr Formula, unsigned Dims,
                llvm::ArrayRef<Expr> Operands);
  Exprs evaluate(mlir::AffineMap Map, llvm::ArrayRef<Expr> Operands);
  Expr multiply(const Expr &A, const Expr &B);
  void bindWrapped(Operation *Op, const Expr &Exact);

  // Views.cpp
  bool visitView(Operation *Op);
  Root &makeRoot(RootKind Kind, Value Named, Exprs Sizes);
  Shaped wholeOf(const Root &Storage);
  Shaped makeForeign(Value Named, Exprs Sizes);
  /// The static sizes of \p Type, with \p Dynamic for the others.
  Exprs sizesFrom(mlir::Type Type, llvm::function_ref<Expr(unsigned)> Dynamic);
  Exprs sizesFrom(mlir::Type Type, ValueRange Dynamic);
  Exprs unknownSizes(Value Named);
  Exprs sizesOf(const Shaped &Buffer, Value Named);
  Exprs sizesOf(Value Buffer) { return sizesOf(shaped(Buffer), Buffer); }
  View &makeView(ViewKind Kind, const View &Parent, Value Named, Exprs Sizes);
  /// A view that may be anywhere in the root of \p Parent.
  const View *makeUnknownView(const View &Parent, Value Named, Exprs Sizes);
  Shaped derive(Shaped Source, llvm::function_ref<const View *(const View &)>);
  Shaped slice(const Shaped &Source, mlir::OffsetSizeAndStrideOpInterface Op,
               Value Named);
  void visitCast(Value Source, Value Result);
  void visitCollapse(Value Source, Value Result,
                     llvm::ArrayRef<mlir::ReassociationIndices> Groups);
  void visitExpand(Value Source, Value Result, const Exprs &Sizes,
                   llvm::ArrayRef<mlir::ReassociationIndices> Groups);
  void visitReshape(Value Source, Value Shape, Value Result);
  void visitDim(Value Source, Value Dimension, Value Result);

  // Layouts.cpp: views that are placed by addresses.
  bool visitLayout(Operation *Op);
  void checkLayout(Root &Storage);
  const Exprs &layoutOf(Root &Storage);
  Expr addressOf(const View &Through, Exprs Subscripts);
  const View *place(const View &Source, Value Named, const Exprs &Sizes,
                    const Expr &Address);
  const View *placeInBytes(const View &Bytes, Value Named, const Exprs &Sizes,
                           const Expr &Address, const Expr &Origin,
                           int64_t ElementSize);
  Expr byteOffsetOf(const View &Bytes, const Expr &Shift);
  void visitByteView(mlir::memref::ViewOp Op);
  void visitMetadata(mlir::memref::ExtractStridedMetadataOp Op);

  // Memory.cpp
  bool visitMemory(Operation *Op);
  void allocate(Value Result, Exprs Sizes);
  void visitGlobal(mlir::memref::GetGlobalOp Op);
  Event makeEvent(AccessKind Kind, llvm::ArrayRef<Expr> Subscripts);
  void record(Event Touch, const Choice &Target);
  void read(const Shaped &Source, const Event &Touch);
  void read(Value Source, llvm::ArrayRef<Expr> Subscripts);
  /// \returns \p Target after \p Touches.
  Shaped update(Shaped Target, llvm::ArrayRef<Event> Touches);
  Shaped write(const Shaped &Target, llvm::ArrayRef<Expr> Subscripts);
  /// An event on each element of a buffer of \p Sizes.
  Event everywhere(AccessKind Kind, llvm::ArrayRef<Expr> Sizes);
  void readAll(Value Source);
  void mayRead(const Shaped &Source);
  Shaped mayWrite(Shaped Target);
  Shaped copy(Value Source, Shaped Target);
  void visitRealloc(mlir::memref::ReallocOp Op);
  void visitLoad(Value Source, const Exprs &Subscripts, Value Result);
  void visitStore(Value Stored, Value Target, const Exprs &Subscripts);

  // Vectors.cpp
  bool visitVector(Operation *Op);
  bool visitVectorValue(Operation *Op);
  Exprs shapeOf(mlir::VectorType Type);
  void visitTransfer(mlir::VectorTransferOpInterface Op);
  void accessLanes(AccessKind Kind, Value Buffer, Exprs Start, Value Vector,
                   Value Mask);
  void accessScattered(AccessKind Kind, Value Buffer, Exprs Start,
                       Value Offsets, Value Mask);
  void accessCompressed(AccessKind Kind, Value Buffer, Exprs Start, Value Mask);
  Expr vectorScale();
  void finishAccess(Value Buffer, const Event &Touch);
  Expr maskAt(Value Mask, llvm::ArrayRef<Expr> Lanes);

  // Linalg.cpp
  bool visitLinalg(Operation *Op);
  void visitStructured(mlir::linalg::LinalgOp Op);
  Exprs loopSizesOf(mlir::linalg::LinalgOp Op, llvm::ArrayRef<Exprs> Shapes,
                    llvm::ArrayRef<mlir::AffineMap> Maps);
  void visitPayload(mlir::linalg::LinalgOp Op, const Exprs &Counters);
  void visitUnPack(mlir::linalg::UnPackOp Op);
  const Scope *withOwnSizes(const Scope *Inner, llvm::ArrayRef<Expr> Counters,
                            llvm::ArrayRef<Expr> Shape, mlir::AffineMap Map);
  void noteStructuredUpdate(mlir::linalg::LinalgOp Op,
                            llvm::ArrayRef<Expr> Counters,
                            llvm::ArrayRef<mlir::AffineMap> Maps);
  void noteUpdate(Value Stored, Value Target, const Exprs &Subscripts);

  // Tensors.cpp
  bool visitTensor(Operation *Op);
  Version &makeVersion(const Choice &From, const Scope *Where);
  Shaped insertSlice(Value Source, const Shaped &Target,
                     mlir::OffsetSizeAndStrideOpInterface Op);
  std::optional<Choice> putBack(const Choice &Piece, const Choice &Target,
                                const View &Place);
  void keepVisible(const Shaped &Tensor);
  void bindForeign(Value Result, const Exprs &Sizes);
  void visitGenerate(mlir::tensor::GenerateOp Op);
  void visitPad(mlir::tensor::PadOp Op);
  void visitConcat(mlir::tensor::ConcatOp Op);

  // Branches.cpp
  bool visitBranch(Operation *Op);
  Bindings branch(const Expr &Condition, llvm::function_ref<Bindings()> Then,
                  llvm::function_ref<Bindings()> Else);
  Bindings visitIf(Operation *Op, const Expr &Condition);
  Bindings visitCases(mlir::scf::IndexSwitchOp Op, unsigned First,
                      unsigned End);
  bool dependsOnData(const Expr &Condition);
  /// \p Since is the tick at which the two sides parted.
  Binding join(const Expr &Condition, const Binding &Then, const Binding &Else,
               Value Result, int64_t Since);
  /// The body of \p Function, or of a copy in which branches between blocks
  /// have become structured control flow.
  mlir::Region &structuredBody(mlir::FunctionOpInterface Function);

  // Loops.cpp
  struct Carried;
  struct LoopShape;
  bool visitLoop(Operation *Op);
  Scope &openLoop(LoopKind Order, Span Values);
  /// Opens a loop from \p Start up to \p End, exclusive.
  LoopShape openRange(Value Variable, const Expr &Start, const Expr &End,
                      const Expr &Step, LoopKind Order);
  void visitFor(Operation *Op, const Expr &Start, const Expr &End,
                const Expr &Step, ValueRange Inits);
  void visitParallel(Operation *Op, const Exprs &Starts, const Exprs &Ends,
                     const Exprs &Steps);
  Bindings visitForallBody(mlir::scf::ForallOp Op);
  void visitWhile(mlir::scf::WhileOp Op);
  void countTrips(LoopShape &Loop, const Expr &Continues,
                  llvm::ArrayRef<Carried> Values);
  void bindForwarded(Value Result, const Binding &Forwarded,
                     llvm::ArrayRef<Carried> Values, const LoopShape &Loop);

  // Carried.cpp: values that pass from one iteration to the next.
  /// \p Learn is called before the body is run again with better numbers.
  std::vector<Carried>
  iterate(const LoopShape &Loop, ValueRange Arguments, const Bindings &Inits,
          llvm::function_ref<Bindings()> Body,
          llvm::function_ref<void(llvm::ArrayRef<Carried>)> Learn = nullptr);
  void enterIteration(Carried &Each, const LoopShape &Loop);
  bool reviseBuffer(Carried &Each);
  bool isClamped(Carried &Each, const LoopShape &Loop);
  bool reviseNumber(Carried &Each, const LoopShape &Loop);
  void leaveIteration(Carried &Each, const LoopShape &Loop);
  void bindResult(Value Result, const Carried &Each, const LoopShape &Loop);
  bool outlives(const Shaped &Buffer, const LoopShape &Loop);

  // Effects.cpp: calls, and operations that are not known.
  void visitCall(mlir::CallOpInterface Op);
  void visitUnknown(Operation *Op);
  void visitUnknownRegion(mlir::Region &Body);
  void visitUnknownBlock(mlir::Block &Body);
  bool inlineCall(mlir::CallOpInterface Op, mlir::FunctionOpInterface Callee);
  void passOn(Operation *Op, Value Buffer);
  void visitUnknownAlias(Value Source, Value Result);
  void applyEffects(Operation *Op);
  void escape(const Shaped &Buffer, AccessKind Most);
  /// From here on, \p Buffer is used in ways that are not followed.
  void loseTrack(const Shaped &Buffer);
  void touchEscaped(AccessKind Kind);
  enum class Exit { Return, Other };
  void handOn(const Shaped &Buffer, Exit How);

  Trace &Out;
  UnitNames &Names;
  ModuleFacts &Module;
  const UserSizes &UserSays;
  Purpose Goal;

  llvm::DenseMap<Value, Expr> Numbers;
  llvm::DenseMap<Value, Shaped> Buffers;
  llvm::DenseMap<Operation *, Root *> Globals;
  /// The unknowns in the sizes of allocations.
  llvm::SmallPtrSet<const Atom *, 4> UnknownSizes;
  Expr VectorScale = Expr::lost();

  /// The operation being visited, and the scope that it is in.
  Operation *Current = nullptr;
  const Scope *Around = nullptr;
  /// That scope, or one that the operation has opened inside it.
  const Scope *Here = nullptr;
  int64_t Tick = 0;
  /// The functions being run, and the call that left the outermost.
  llvm::SmallVector<Operation *> CallStack;
  Operation *OutermostCall = nullptr;
  /// The counters of the linalg operation whose body is being visited.
  Exprs LinalgIndices;
  /// The operations visited in callees and in runs that were rolled back. Past
  /// a limit, calls are not followed and loops are run only once.
  uint64_t ExtraSteps = 0;
  bool isTired() const { return ExtraSteps > 200'000; }
  uint64_t Steps = 0;
  /// Whether something may have ended the program.
  bool MayHaveExited = false;
  unsigned Nesting = 0;

  llvm::DenseMap<Operation *, mlir::Region *> Structured;
  std::vector<mlir::OwningOpRef<Operation *>> Copies;
  llvm::DenseMap<Operation *, Operation *> Originals;

  Value Watched;
  std::optional<std::pair<Shaped, const Scope *>> Seen;
};

struct Interpreter::LoopShape {
  const Scope *Outside = nullptr;
  /// The outermost loop that the operation has opened.
  Scope *First = nullptr;
  /// The number of iterations before this one, and of all; lost if not known.
  Expr Iteration = Expr::lost(), Trips = Expr::lost();

  const Atom &counter() const { return *First->Counter; }
  /// \p Number in the last iteration.
  Expr atLast(const Expr &Number) const {
    return substitute(Number, counter(),
                      Expr(counter()) - Iteration + Trips - 1);
  }
};

/// One value that a loop carries. The loop is run with a guess at how the value
/// changes, and again with a weaker one until the guess holds.
struct Interpreter::Carried {
  enum class Guess {
    /// A number that is being watched, or the same buffer throughout.
    First,
    /// A number that grows by Increment.
    Linear,
    /// The same, but it grows less in the last iteration.
    Clamped,
    /// Like Linear, but it wraps around.
    Wrapping,
    /// A number that is Increment, a function of the previous iteration.
    Previous,
    /// Other buffers, of the same shape.
    SameShape,
    Anything
  };
  Value Argument;
  Guess Change = Guess::First;
  Binding Init, Entry, Next;
  Expr Increment;
  /// The versions in Entry.
  llvm::SmallVector<Version *, 1> States;
};

} // namespace polycover::tracing

#endif // POLYCOVER_LIB_MLIR_INTERPRETER_H
