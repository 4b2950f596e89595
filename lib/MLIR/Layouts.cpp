//===- Layouts.cpp - Views that are placed by addresses -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An address counts elements from the start of a memref's underlying memory.
// That memory is a root, or what `memref.view` has cut from one.
//
//===----------------------------------------------------------------------===//

#include "Interpreter.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"

using namespace llvm;
using namespace mlir;

namespace polycover::tracing {

/// Whether each stride steps over all that the smaller ones span.
static bool areNested(ArrayRef<int64_t> Strides, ArrayRef<Expr> Sizes) {
  SmallVector<std::pair<int64_t, const Expr *>> Steps;
  for (auto [Stride, Size] : zip_equal(Strides, Sizes))
    if (!ShapedType::isDynamic(Stride) && Size.span().High > 1)
      Steps.emplace_back(std::abs(Stride), &Size);
  llvm::stable_sort(Steps, less_first());
  Expr Reach = 0;
  for (auto [Stride, Size] : Steps) {
    if ((Stride - Reach).span().Low <= 0)
      return false;
    // A dynamic size is taken to fit the layout that it comes with.
    if (Size->isConstant())
      Reach = Reach.plus(Stride, *Size - 1);
  }
  return true;
}

/// Notes the layouts under which two elements may be one in memory.
void Interpreter::checkLayout(Root &Storage) {
  auto Type = dyn_cast<MemRefType>(Storage.Name.getType());
  if (!Type || Type.getLayout().isIdentity())
    return;
  SmallVector<int64_t> Strides;
  int64_t Offset = 0;
  if (succeeded(Type.getStridesAndOffset(Strides, Offset)) &&
      areNested(Strides, Storage.Whole->Sizes))
    return;
  AffineMap Map = Type.getLayout().getAffineMap();
  Exprs Operands = Out.Atoms.slots(Type.getRank());
  while (Operands.size() < Map.getNumInputs())
    Operands.emplace_back(makeUnknown(Storage.Name, {}));
  Storage.Places = evaluate(Map, Operands);
}

/// Empty if the layout has no strides.
const Exprs &Interpreter::layoutOf(Root &Storage) {
  auto Type = dyn_cast<MemRefType>(Storage.Name.getType());
  SmallVector<int64_t> Static;
  int64_t Offset = 0;
  if (!Storage.Layout.empty() || !Type ||
      failed(Type.getStridesAndOffset(Static, Offset)))
    return Storage.Layout;
  Restore AtRoot(Here, Storage.Where);
  Static.insert(Static.begin(), Offset);
  for (auto [Index, Each] : enumerate(Static))
    if (!ShapedType::isDynamic(Each))
      Storage.Layout.push_back(Each);
    else if (Type.getLayout().isIdentity())
      Storage.Layout.push_back(
          productOf(ArrayRef(Storage.Whole->Sizes).drop_front(Index)));
    else
      Storage.Layout.emplace_back(makeUnknown(Storage.Name, {}));
  return Storage.Layout;
}

Expr Interpreter::addressOf(const View &Through, Exprs Subscripts) {
  const View *Each = &Through;
  for (; Each->Parent; Each = Each->Parent) {
    if (Each->Kind == ViewKind::Strided || Each->Kind == ViewKind::Wider)
      return fillSlots(Each->Address, Subscripts);
    Subscripts = map_to_vector<4>(Each->Map, [&](const Expr &Subscript) {
      return fillSlots(Subscript, Subscripts);
    });
  }
  if (!Each->Storage || layoutOf(*Each->Storage).empty())
    return Expr::lost();
  ArrayRef<Expr> Layout = Each->Storage->Layout;
  Expr Address = Layout.front();
  for (auto [Stride, Subscript] : zip_equal(Layout.drop_front(), Subscripts))
    Address = Address + Stride * Subscript;
  return Address;
}

/// The subscripts of the element at \p Address. Padding has none, and strides
/// that are not known can only be divided out, so they are unknown unless they
/// turn out to be in bounds.
static Exprs subscriptsAt(const Expr &Address, ArrayRef<Expr> Layout,
                          ArrayRef<Expr> Sizes, AtomPool &Atoms) {
  ArrayRef<Expr> Strides = Layout.drop_front();
  auto Order = to_vector(seq(Sizes.size()));
  llvm::stable_sort(Order, [&](size_t A, size_t B) {
    return Strides[A].span().High > Strides[B].span().High;
  });
  Exprs Subscripts(Sizes.size());
  Expr Rest = Address - Layout.front(), IsElement = 1;
  for (size_t Dim : Order) {
    const Expr &Stride = Strides[Dim];
    Subscripts[Dim] = Stride.isConstant() ? floorDiv(Rest, Stride)
                                          : polynomialQuotient(Rest, Stride);
    Rest = Rest - Subscripts[Dim] * Stride;
    IsElement = both(IsElement, both(isNonNegative(Subscripts[Dim]),
                                     isLess(Subscripts[Dim], Sizes[Dim])));
  }
  IsElement = both(IsElement, isEqual(Rest, 0));
  for (Expr &Subscript : Subscripts)
    Subscript = select(IsElement, Subscript, Atoms.makeLaneData());
  return Subscripts;
}

/// A view on the memory under \p Source, whose elements are at \p Address.
const View *Interpreter::place(const View &Source, Value Named,
                               const Exprs &Sizes, const Expr &Address) {
  const View *Base = &Source;
  while (Base->Parent && Base->Kind != ViewKind::Wider)
    Base = Base->Parent;
  if (Base->Kind == ViewKind::Wider) {
    if (Base->Origin.isLost())
      return makeUnknownView(Source, Named, Sizes);
    return placeInBytes(*Base->Parent, Named, Sizes, Address, Base->Origin,
                        Base->Parts.front());
  }
  if (!Base->Storage || layoutOf(*Base->Storage).empty())
    return makeUnknownView(Source, Named, Sizes);
  View &New = makeView(ViewKind::Strided, *Base, Named, Sizes);
  New.Address = Address;
  if (cast<MemRefType>(Base->Name.getType()).getLayout().isIdentity() &&
      !Base->Sizes.empty())
    New.Map = delinearize(Address, Base->Sizes);
  else
    New.Map =
        subscriptsAt(Address, Base->Storage->Layout, Base->Sizes, Out.Atoms);
  return &New;
}

const View *Interpreter::placeInBytes(const View &Bytes, Value Named,
                                      const Exprs &Sizes, const Expr &Address,
                                      const Expr &Origin, int64_t ElementSize) {
  View &New = makeView(ViewKind::Wider, Bytes, Named, Sizes);
  New.Address = Address;
  New.Origin = Origin;
  New.Parts = {ElementSize};
  New.Map = {Origin + Address * ElementSize + Out.Atoms.slot(Sizes.size())};
  return &New;
}

void Interpreter::visitByteView(memref::ViewOp Op) {
  Type Element = Op.getType().getElementType();
  Exprs Sizes = sizesFrom(Op.getType(), Op.getSizes());
  Type Scalar = getElementTypeOrSelf(Element);
  auto Vector = dyn_cast<VectorType>(Element);
  bool HasSize = (Scalar.isIntOrIndexOrFloat() || isa<ComplexType>(Scalar)) &&
                 !(Vector && Vector.isScalable());
  bind(Op, derive(shaped(Op.getSource()), [&](const View &Bytes) {
         if (!HasSize)
           return makeUnknownView(Bytes, Op, Sizes);
         mlir::DataLayout Layout = mlir::DataLayout::closest(Op);
         uint64_t Alignment = Layout.getTypePreferredAlignment(Element);
         uint64_t Size = alignTo(Layout.getTypeSize(Element).getFixedValue(),
                                 Layout.getTypeABIAlignment(Element));
         Expr Shift = number(Op.getByteShift());
         const View *New = placeInBytes(
             Bytes, Op, Sizes, linearize(Out.Atoms.slots(Sizes.size()), Sizes),
             Shift, Size);
         if (Bytes.Storage && Alignment > 1)
           Out.Placements.push_back(
               {New, Here, Op, byteOffsetOf(Bytes, Shift), Alignment});
         return New;
       }));
}

/// The distance of byte \p Shift of \p Bytes from the start of the root.
Expr Interpreter::byteOffsetOf(const View &Bytes, const Expr &Shift) {
  Expr Address = addressOf(Bytes, {Shift});
  for (const View *Each = &Bytes; Each; Each = Each->Parent)
    if (Each->Kind == ViewKind::Wider)
      return byteOffsetOf(*Each->Parent, Each->Origin + Address);
  return Address;
}

void Interpreter::visitMetadata(memref::ExtractStridedMetadataOp Op) {
  Shaped Source = shaped(Op.getSource());
  bind(Op.getBaseBuffer(), derive(Source, [&](const View &Parent) {
         return place(Parent, Op.getBaseBuffer(), {}, 0);
       }));
  Exprs Sizes = sizesOf(Op.getSource()), Slots = Out.Atoms.slots(Sizes.size());
  for (auto [Result, Size] : zip_equal(Op.getSizes(), Sizes))
    bind(Result, Size);

  Expr Address =
      Source.size() == 1 ? addressOf(*Source[0].Through, Slots) : Expr::lost();
  Exprs Layout = {Address};
  for (const Expr &Slot : Slots) {
    Layout.push_back(polynomialQuotient(Address, Slot));
    Layout[0] = Layout[0] - Layout.back() * Slot;
  }
  bool IsStrided =
      none_of(Layout, [](const Expr &Each) { return Each.has(HasSlot); });
  SmallVector<int64_t> Strides;
  int64_t Offset = 0;
  bool IsTyped =
      succeeded(Op.getSource().getType().getStridesAndOffset(Strides, Offset));
  auto Bind = [&](Value Result, int64_t Static, const Expr &Found) {
    bind(Result, IsStrided && !Address.isLost() ? Found
                 : IsTyped                      ? Expr(Static)
                                                : Expr::lost());
  };
  Strides.resize(Sizes.size());
  Bind(Op.getOffset(), Offset, Layout[0]);
  for (auto [Dim, Result] : enumerate(Op.getStrides()))
    Bind(Result, Strides[Dim], Layout[Dim + 1]);
}

bool Interpreter::visitLayout(Operation *Op) {
  if (auto Bytes = dyn_cast<memref::ViewOp>(Op)) {
    visitByteView(Bytes);
  } else if (auto Metadata = dyn_cast<memref::ExtractStridedMetadataOp>(Op)) {
    visitMetadata(Metadata);
  } else if (auto Cast = dyn_cast<memref::ReinterpretCastOp>(Op)) {
    Exprs Sizes = numbers(Cast.getMixedSizes());
    Expr Address = numbers(Cast.getMixedOffsets()).front();
    for (auto [Dim, Stride] : enumerate(numbers(Cast.getMixedStrides())))
      Address = Address + Stride * Out.Atoms.slot(Dim);
    bind(Cast, derive(shaped(Cast.getSource()), [&](const View &Source) {
           return place(Source, Cast, Sizes, Address);
         }));
  } else if (auto Cast = dyn_cast<vector::TypeCastOp>(Op)) {
    MemRefType From = Cast.getMemRefType(), To = Cast.getResultMemRefType();
    Exprs Sizes = sizesFrom(To, ValueRange());
    bind(Cast, derive(shaped(Cast.getMemref()),
                      [&](const View &Source) -> const View * {
                        if (To.getRank() > From.getRank())
                          return makeUnknownView(Source, Cast, Sizes);
                        View &New =
                            makeView(ViewKind::Wider, Source, Cast, Sizes);
                        New.Address = New.Origin = Expr::lost();
                        append_range(New.Parts,
                                     From.getShape().drop_front(To.getRank()));
                        New.Map = Out.Atoms.slots(From.getRank());
                        return &New;
                      }));
  } else {
    return false;
  }
  return true;
}

} // namespace polycover::tracing
