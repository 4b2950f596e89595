//===- Views.cpp - Roots, and views that map subscripts -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Interpreter.h"

using namespace llvm;
using namespace mlir;

namespace polycover::tracing {

Root &Interpreter::makeRoot(RootKind Kind, Value Named, Exprs Sizes) {
  Root &New = Out.AllRoots.emplace_back();
  New.Kind = Kind;
  New.Name = Named;
  New.Op = Current;
  New.Where = Kind == RootKind::Global ? nullptr : Here;
  New.HasRank = cast<ShapedType>(Named.getType()).hasRank();
  New.IsReported = Kind == RootKind::Global ||
                   (!OutermostCall &&
                    (Kind != RootKind::Foreign || Goal == Purpose::Transform));
  New.Whole = &Out.AllViews.emplace_back();
  New.Whole->Storage = &New;
  New.Whole->Name = Named;
  New.Whole->Sizes = std::move(Sizes);
  if (isa<TensorType>(Named.getType()))
    New.Initial = &makeVersion({1, New.Whole}, Here);
  else
    checkLayout(New);
  Out.Roots.push_back(&New);
  return New;
}

Shaped Interpreter::wholeOf(const Root &Storage) {
  return {{1, Storage.Whole, Storage.Initial}};
}

/// A tensor that is fully written, or a memref of unknown memory.
Shaped Interpreter::makeForeign(Value Named, Exprs Sizes) {
  if (isa<TensorType>(Named.getType()))
    return wholeOf(makeRoot(RootKind::Foreign, Named, std::move(Sizes)));
  View &New = Out.AllViews.emplace_back();
  New.Name = Named;
  New.Sizes = std::move(Sizes);
  return {{1, &New}};
}

Exprs Interpreter::sizesFrom(Type Type,
                             llvm::function_ref<Expr(unsigned)> Dynamic) {
  Exprs Sizes;
  if (auto Shape = dyn_cast<ShapedType>(Type); Shape && Shape.hasRank())
    for (auto [Dim, Size] : enumerate(Shape.getShape()))
      Sizes.push_back(ShapedType::isDynamic(Size) ? Dynamic(Dim) : Size);
  return Sizes;
}

Exprs Interpreter::sizesFrom(Type Type, ValueRange Dynamic) {
  unsigned Next = 0;
  return sizesFrom(Type, [&](unsigned) { return number(Dynamic[Next++]); });
}

Exprs Interpreter::unknownSizes(Value Named) {
  return sizesFrom(Named.getType(), [&](unsigned Dim) {
    Atom &Size = makeUnknown(Named, {0, Span::Infinity});
    Size.Dimension = Dim;
    Size.IsData = true;
    return Expr(Size);
  });
}

/// \p Named gives the type.
Exprs Interpreter::sizesOf(const Shaped &Buffer, Value Named) {
  return sizesFrom(Named.getType(), [&](unsigned Dim) {
    if (Buffer.empty())
      return Expr::lost();
    Expr Size = Buffer.back().Through->Sizes[Dim];
    for (const Choice &Each : drop_end(Buffer))
      Size = select(Each.When, Each.Through->Sizes[Dim], Size);
    return Size;
  });
}

View &Interpreter::makeView(ViewKind Kind, const View &Parent, Value Named,
                            Exprs Sizes) {
  View &New = Out.AllViews.emplace_back();
  New.Kind = Kind;
  New.Storage = Parent.Storage;
  New.Parent = &Parent;
  New.Name = Named;
  New.Sizes = std::move(Sizes);
  return New;
}

const View *Interpreter::makeUnknownView(const View &Parent, Value Named,
                                         Exprs Sizes) {
  const View &Whole = Parent.Storage ? *Parent.Storage->Whole : Parent;
  View &New = makeView(ViewKind::Strided, Whole, Named, std::move(Sizes));
  New.Map.assign(Whole.Sizes.size(), Expr::lost());
  New.Address = Expr::lost();
  return &New;
}

Shaped
Interpreter::derive(Shaped Source,
                    llvm::function_ref<const View *(const View &)> Make) {
  for (Choice &Each : Source)
    Each.Through = Make(*Each.Through);
  return Source;
}

/// The type of \p Named tells how many unit dimensions are dropped. Which ones
/// makes no difference to the elements.
Shaped Interpreter::slice(const Shaped &Source,
                          OffsetSizeAndStrideOpInterface Op, Value Named) {
  auto Mixed = [&](ArrayRef<int64_t> Static, ValueRange Dynamic) {
    unsigned Next = 0;
    return map_to_vector<4>(Static, [&](int64_t Each) {
      return ShapedType::isDynamic(Each) ? number(Dynamic[Next++]) : Each;
    });
  };
  Exprs Map = Mixed(Op.getStaticOffsets(), Op.getOffsets());
  Exprs AllSizes = Mixed(Op.getStaticSizes(), Op.getSizes());
  Exprs Strides = Mixed(Op.getStaticStrides(), Op.getStrides());
  ArrayRef<int64_t> Kept = cast<ShapedType>(Named.getType()).getShape();
  Exprs Sizes;
  for (auto [Dim, Static] : enumerate(Op.getStaticSizes()))
    if (Sizes.size() < Kept.size() && Kept[Sizes.size()] == Static) {
      Map[Dim] = Map[Dim] + Strides[Dim] * Out.Atoms.slot(Sizes.size());
      Sizes.push_back(AllSizes[Dim]);
    }
  return derive(Source, [&](const View &Parent) -> const View * {
    if (Sizes.size() != Kept.size())
      return makeUnknownView(Parent, Named, unknownSizes(Named));
    if (Sizes == Parent.Sizes && Map == Out.Atoms.slots(Sizes.size()))
      return &Parent;
    View &New = makeView(ViewKind::Slice, Parent, Named, Sizes);
    New.Map = Map;
    return &New;
  });
}

void Interpreter::visitCast(Value Source, Value Result) {
  auto Type = cast<ShapedType>(Result.getType());
  Shaped Choices = shaped(Source);
  if (!Type.hasRank())
    return bind(Result, Choices);
  for (Choice &Each : Choices) {
    Root *Storage = Each.Through->Storage;
    // The first cast tells the rank of an argument.
    if (Storage && Storage->Kind == RootKind::Argument && !Storage->HasRank) {
      Storage->HasRank = true;
      for (int Dim : seq(Type.getRank()))
        Storage->Whole->Sizes.push_back(
            makeParameter(Storage->Name, Dim, {0, Span::Infinity}));
    }
    if (int64_t(Each.Through->Sizes.size()) != Type.getRank())
      Each.Through =
          makeUnknownView(*Each.Through, Result, unknownSizes(Result));
    Restore Chosen(Here, Out.guard(Here, Each.When));
    for (auto [Size, Static] : zip(Each.Through->Sizes, Type.getShape()))
      if (!ShapedType::isDynamic(Static))
        assumeEqual(Size, Static);
  }
  bind(Result, Choices);
}

/// A reshape that undoes another gives the view that they started from.
static const View *simplifyReshape(const View &New) {
  const View &Parent = *New.Parent;
  bool Undoes =
      Parent.Kind == ViewKind::Reshape && Parent.Parent->Sizes == New.Sizes;
  return Undoes ? Parent.Parent : &New;
}

void Interpreter::visitCollapse(Value Source, Value Result,
                                ArrayRef<ReassociationIndices> Groups) {
  bind(Result, derive(shaped(Source), [&](const View &Parent) -> const View * {
         View &New = makeView(ViewKind::Reshape, Parent, Result, {});
         for (auto [Dim, Group] : enumerate(Groups)) {
           auto Sizes = ArrayRef(Parent.Sizes).slice(Group[0], Group.size());
           Expr Size = 1;
           for (const Expr &Each : Sizes)
             Size = multiply(Size, Each);
           New.Sizes.push_back(Size);
           append_range(New.Map, delinearize(Out.Atoms.slot(Dim), Sizes));
         }
         New.Map.resize(Parent.Sizes.size());
         return simplifyReshape(New);
       }));
}

void Interpreter::visitExpand(Value Source, Value Result, const Exprs &Sizes,
                              ArrayRef<ReassociationIndices> Groups) {
  Exprs Slots = Out.Atoms.slots(Sizes.size()), Map;
  for (auto [Group, Whole] : zip_equal(Groups, sizesOf(Source))) {
    auto Parts = ArrayRef(Sizes).slice(Group[0], Group.size());
    Map.push_back(
        linearize(ArrayRef(Slots).slice(Group[0], Group.size()), Parts));
    Expr Product = productOf(Parts);
    assumeEqual(Product, Whole);
    if (Product.has(HasProduct) && (!Here || Product == Whole))
      Out.noteFactors(Whole, Exprs(Parts));
  }
  bind(Result, derive(shaped(Source), [&](const View &Parent) -> const View * {
         View &New = makeView(ViewKind::Reshape, Parent, Result, Sizes);
         New.Map = Map;
         return simplifyReshape(New);
       }));
}

void Interpreter::visitReshape(Value Source, Value Shape, Value Result) {
  mayRead(shaped(Shape));
  Exprs Sizes = unknownSizes(Result);
  if (auto Elements = Shape.getDefiningOp<tensor::FromElementsOp>())
    Sizes = sizesFrom(Result.getType(), [&](unsigned Dim) {
      return number(Elements.getOperand(Dim));
    });
  bool HasRanks = cast<ShapedType>(Source.getType()).hasRank() &&
                  cast<ShapedType>(Result.getType()).hasRank();
  if (HasRanks)
    assumeEqual(productOf(Sizes), productOf(sizesOf(Source)));
  bind(Result, derive(shaped(Source), [&](const View &Parent) -> const View * {
         if (!HasRanks)
           return makeUnknownView(Parent, Result, Sizes);
         View &New = makeView(ViewKind::Reshape, Parent, Result, Sizes);
         New.Map = delinearize(linearize(Out.Atoms.slots(Sizes.size()), Sizes),
                               Parent.Sizes);
         return simplifyReshape(New);
       }));
}

void Interpreter::visitDim(Value Source, Value Dimension, Value Result) {
  Exprs Sizes = sizesOf(Source);
  Expr Size = Sizes.empty() ? Expr::lost() : Sizes.back();
  for (int64_t Dim = int64_t(Sizes.size()) - 2; Dim >= 0; --Dim)
    Size = select(isEqual(number(Dimension), Dim), Sizes[Dim], Size);
  bind(Result, Size);
}

bool Interpreter::visitView(Operation *Op) {
  if (Op->getNumResults() == 0 || Op->getNumOperands() == 0)
    return false;
  Value Source = Op->getOperand(0), Result = Op->getResult(0);
  bool Known = true;
  llvm::TypeSwitch<Operation *>(Op)
      .Case<memref::SubViewOp, tensor::ExtractSliceOp>([&](auto Slice) {
        bind(Result, slice(shaped(Source), Slice, Result));
      })
      .Case<memref::DimOp, tensor::DimOp>(
          [&](auto Dim) { visitDim(Source, Dim.getIndex(), Result); })
      .Case<memref::CastOp, memref::MemorySpaceCastOp,
            memref::AssumeAlignmentOp, tensor::CastOp, tensor::BitcastOp>(
          [&](auto) { visitCast(Source, Result); })
      .Case<memref::CollapseShapeOp, tensor::CollapseShapeOp>([&](auto Shape) {
        visitCollapse(Source, Result, Shape.getReassociationIndices());
      })
      .Case<memref::ExpandShapeOp, tensor::ExpandShapeOp>([&](auto Shape) {
        Exprs Sizes = numbers(Shape.getMixedOutputShape());
        visitExpand(Source, Result,
                    sizesFrom(Result.getType(),
                              [&](unsigned Dim) { return Sizes[Dim]; }),
                    Shape.getReassociationIndices());
      })
      .Case<memref::ReshapeOp, tensor::ReshapeOp>(
          [&](auto Shape) { visitReshape(Source, Shape.getShape(), Result); })
      .Case([&](memref::TransposeOp Transpose) {
        AffineMap Order = Transpose.getPermutation();
        bind(Result, derive(shaped(Source), [&](const View &Parent) {
               View &New = makeView(ViewKind::Transpose, Parent, Result,
                                    evaluate(Order, Parent.Sizes));
               New.Map = evaluate(inversePermutation(Order),
                                  Out.Atoms.slots(Parent.Sizes.size()));
               return &New;
             }));
      })
      .Case<memref::RankOp, tensor::RankOp>([&](auto) {
        auto Type = cast<ShapedType>(Source.getType());
        bind(Result, Type.hasRank() ? Expr(Type.getRank()) : Expr::lost());
      })
      .Case([&](memref::DistinctObjectsOp) {
        bindAll(Op->getResults(), lookupAll(Op->getOperands()));
      })
      .Default([&](auto) { Known = false; });
  return Known;
}

} // namespace polycover::tracing
