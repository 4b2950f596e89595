//===- Storage.cpp - The declared shape of a root pointer -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Library.h"
#include "Variables.h"
#include "polycover/LLVM/Source.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;
using namespace polycover;

/// An element with more runs of fields than this is taken to have no padding
/// beyond them.
static constexpr size_t MaxFieldRuns = 256;

namespace {
/// A type, split into its array dimensions and its element.
struct Shape {
  /// 0 stands for a size that is not constant.
  SmallVector<uint64_t, 2> Sizes;
  uint64_t ElementSize = 0;
  const DIType *ElementType = nullptr;
  /// The bits of an element that belong to a field.
  SmallVector<BitRange> Fields;
  bool HasBitFields = false;
  bool IsFlexible = false;
  bool MayHidePadding = false;
};
} // namespace

static void addField(SmallVectorImpl<BitRange> &Fields, BitRange Bits) {
  if (!Fields.empty() && Fields.back().End == Bits.Begin)
    Fields.back().End = Bits.End;
  else
    Fields.push_back(Bits);
}

/// Adds the fields of the array \p Part, which takes up \p Bits.
static void addFields(SmallVectorImpl<BitRange> &Fields, const Shape &Part,
                      BitRange Bits) {
  uint64_t Stride = 8 * Part.ElementSize;
  bool IsDense = Part.Fields.size() == 1 && Part.Fields[0].Begin == 0 &&
                 Part.Fields[0].End == Stride;
  if (Part.Fields.empty() || Stride == 0)
    return;
  for (; Bits.Begin < Bits.End; Bits.Begin += Stride) {
    if (IsDense || Fields.size() > MaxFieldRuns)
      return addField(Fields, Bits);
    for (BitRange Field : Part.Fields)
      addField(Fields, {Bits.Begin + Field.Begin, Bits.Begin + Field.End});
  }
}

static bool isStdArray(const DIType &Type) {
  const auto *Space = dyn_cast_or_null<DINamespace>(Type.getScope());
  while (Space && Space->getExportSymbols())
    Space = dyn_cast_or_null<DINamespace>(Space->getScope());
  return Space && Space->getName() == "std" &&
         Type.getName().starts_with("array<") && fieldsOf(&Type).size() == 1;
}

static Shape shapeOf(const DIType *Type, const Triple &Target,
                     unsigned Depth = 0) {
  Shape Result;
  Type = plainType(Type);
  if (!Type || Depth > 32)
    return Result;
  if (isStdArray(*Type))
    return shapeOf(fieldsOf(Type)[0]->getBaseType(), Target, Depth + 1);
  if (Type->getTag() == dwarf::DW_TAG_array_type && !Type->isVector()) {
    const auto *Array = cast<DICompositeType>(Type);
    Result = shapeOf(Array->getBaseType(), Target, Depth + 1);
    auto *Outer = Result.Sizes.begin();
    for (const DINode *Node : Array->getElements()) {
      const auto *Range = dyn_cast_or_null<DISubrange>(Node);
      const auto *Count =
          Range ? dyn_cast_if_present<ConstantInt *>(Range->getCount())
                : nullptr;
      Outer = 1 + Result.Sizes.insert(Outer, Count && !Count->isNegative()
                                                 ? Count->getLimitedValue()
                                                 : 0);
    }
    return Result;
  }

  Result.ElementSize = Type->getSizeInBits() / 8;
  Result.ElementType = Type;
  if (!is_contained({dwarf::DW_TAG_structure_type, dwarf::DW_TAG_class_type,
                     dwarf::DW_TAG_union_type},
                    Type->getTag())) {
    bool IsExtended = Target.isX86() && Type->getName() == "long double" &&
                      Result.ElementSize > 10;
    Result.Fields.push_back({0, IsExtended ? 80 : 8 * Result.ElementSize});
    return Result;
  }
  for (const DIDerivedType *Field : fieldsOf(Type)) {
    uint64_t Bit = Field->getOffsetInBits();
    BitRange Bits{Bit, Bit + Field->getSizeInBits()};
    if (Field->isBitField()) {
      Result.HasBitFields = true;
      if (!Field->getName().empty())
        addField(Result.Fields, Bits);
      continue;
    }
    Shape Part = shapeOf(Field->getBaseType(), Target, Depth + 1);
    if (Field->getTag() == dwarf::DW_TAG_inheritance ||
        (Bits.Begin == Bits.End && Part.Sizes.empty()))
      Bits.End = Bits.Begin + 8 * Part.ElementSize;
    Result.HasBitFields |= Part.HasBitFields;
    Result.MayHidePadding |=
        Part.MayHidePadding || (Type->getTag() == dwarf::DW_TAG_union_type &&
                                Bits.End < Type->getSizeInBits());
    Result.IsFlexible = Part.IsFlexible || is_contained(Part.Sizes, 0U);
    addFields(Result.Fields, Part, Bits);
  }
  return Result;
}

static Shape shapeOf(Type *Ty, const DataLayout &Layout) {
  Shape Result;
  if (!Ty->isSized() || Ty->isScalableTy())
    return Result;
  if (auto *Array = dyn_cast<ArrayType>(Ty)) {
    Result = shapeOf(Array->getElementType(), Layout);
    Result.Sizes.insert(Result.Sizes.begin(), Array->getNumElements());
    return Result;
  }
  auto *Struct = dyn_cast<StructType>(Ty);
  if (Struct && Struct->hasName() && Struct->getNumElements() == 1 &&
      Struct->getName().starts_with("struct.std::array"))
    return shapeOf(Struct->getElementType(0), Layout);
  Result.ElementSize = Layout.getTypeAllocSize(Ty);
  if (!Struct) {
    Result.Fields.push_back({0, Layout.getTypeStoreSizeInBits(Ty)});
    return Result;
  }
  Result.MayHidePadding =
      Struct->hasName() && Struct->getName().starts_with("union.");
  for (auto [Index, Field] : enumerate(Struct->elements())) {
    Shape Part = shapeOf(Field, Layout);
    // Clang spells out the padding at the end of a packed struct.
    if (Struct->isPacked() && Index && Index + 1 == Struct->getNumElements() &&
        Part.ElementSize == 1)
      break;
    // Clang spells out other padding as arrays of bytes, too.
    Result.MayHidePadding |=
        Part.MayHidePadding ||
        (Index && Field->isArrayTy() && Part.ElementSize == 1);
    uint64_t Begin =
        Layout.getStructLayout(Struct)->getElementOffsetInBits(Index);
    Result.IsFlexible = Part.IsFlexible || is_contained(Part.Sizes, 0U);
    addFields(Result.Fields, Part,
              {Begin, Begin + Layout.getTypeAllocSizeInBits(Field)});
  }
  return Result;
}

/// What \p Root points to, going by how it is indexed and accessed.
static Shape shapeFromUses(const Value &Root, const DataLayout &Layout) {
  Shape Indexed, Accessed;
  bool HasBitFields = false;
  auto Bytes = [](const Shape &Found) {
    return Found.ElementSize * product_of(Found.Sizes, uint64_t(1));
  };
  SmallVector<const Value *> Work{&Root};
  SmallPtrSet<const Value *, 16> Seen;
  while (!Work.empty() && Seen.size() < 256) {
    const Value *Pointer = Work.pop_back_val();
    if (!Seen.insert(Pointer).second)
      continue;
    for (const User *U : Pointer->users()) {
      const auto *Store = dyn_cast<StoreInst>(U);
      if (const auto *Step = dyn_cast<GEPOperator>(U)) {
        Shape Found = shapeOf(Step->getSourceElementType(), Layout);
        if (Found.ElementSize > 1 &&
            !Step->getSourceElementType()->isVectorTy() &&
            Bytes(Found) > Bytes(Indexed))
          Indexed = Found;
        Work.push_back(Step);
      } else if (isa<PHINode, SelectInst>(U)) {
        Work.push_back(U);
      } else if (Store && Store->getValueOperand() == Pointer) {
        if (isa<AllocaInst>(Store->getPointerOperand()))
          copy_if(Store->getPointerOperand()->users(), std::back_inserter(Work),
                  IsaPred<LoadInst>);
      } else if (isa<LoadInst, StoreInst>(U)) {
        HasBitFields |= Store && replacedPart(*Store);
        Shape Found = shapeOf(getLoadStoreType(U)->getScalarType(), Layout);
        if (!Accessed.ElementSize || Found.ElementSize < Accessed.ElementSize)
          Accessed = Found;
      }
    }
  }
  Shape Result = Indexed.ElementSize ? Indexed : Accessed;
  Result.MayHidePadding |= HasBitFields;
  return Result;
}

static void setElement(Storage &Result, Shape Element) {
  Result.MayHidePadding = Element.MayHidePadding;
  Result.IsFlexibleStruct =
      Element.IsFlexible && Result.Kind == StorageKind::Heap;
  Result.ElementSize = Result.IsFlexibleStruct ? 1 : Element.ElementSize;
  Result.ElementType = Element.ElementType;
  sort(Element.Fields,
       [](BitRange A, BitRange B) { return A.Begin < B.Begin; });
  Element.Fields.push_back({8 * Element.ElementSize, 8 * Element.ElementSize});
  Result.Padding.clear();
  SmallVector<BitRange, 2> Unused;
  uint64_t Next = 0;
  for (BitRange Field : Element.Fields) {
    if (Next < Field.Begin)
      Unused.push_back({Next, Field.Begin});
    if (divideCeil(Next, 8) < Field.Begin / 8)
      Result.Padding.push_back({divideCeil(Next, 8), Field.Begin / 8});
    Next = std::max(Next, Field.End);
  }
  if (Element.HasBitFields)
    Result.PaddingBits = std::move(Unused);
}

/// Takes the constant sizes at the end of \p Sizes.
static void setInnerSizes(Storage &Result, ArrayRef<uint64_t> Sizes) {
  for (uint64_t Size : reverse(Sizes)) {
    if (Size == 0)
      break;
    Result.InnerSizes.insert(Result.InnerSizes.begin(), Product{Size, {}});
  }
}

/// Describes storage that holds one object of the type \p Whole.
static void describeObject(Storage &Result, const Shape &Whole, Product Bytes) {
  Result.IsArray = !Whole.Sizes.empty();
  setElement(Result, Whole);
  if (Result.IsArray)
    setInnerSizes(Result, ArrayRef(Whole.Sizes).drop_front());
  Result.Bytes = std::move(Bytes);
}

/// Describes storage that holds any number of objects of the type \p Each.
static void describeSequence(Storage &Result, const Shape &Each) {
  Result.IsArray = true;
  setElement(Result, Each);
  setInnerSizes(Result, Each.Sizes);
}

static void describeAlloca(Storage &Result, const AllocaInst &Alloca,
                           const Shape &Declared) {
  const DataLayout &Layout = Alloca.getDataLayout();
  Type *Ty = Alloca.getAllocatedType();
  Product Bytes{Layout.getTypeAllocSize(Ty).getKnownMinValue(), {}};
  Shape Allocated = shapeOf(Ty, Layout);
  if (!Alloca.isArrayAllocation())
    return describeObject(Result, Declared.ElementSize ? Declared : Allocated,
                          Bytes);

  const Value *Count = Alloca.getArraySize();
  Bytes.multiplyBy(*Count);
  Result.Bytes = Bytes;
  describeSequence(Result, Allocated);
  if (Declared.Sizes.size() <= Allocated.Sizes.size())
    return;
  // Clang multiplies the sizes of a variable-length array from left to right.
  setElement(Result, Declared);
  for (size_t Left = Declared.Sizes.size() - Allocated.Sizes.size(); Left > 1;
       --Left) {
    const auto *Times = dyn_cast<MulOperator>(Count);
    if (!Times)
      break;
    Product Size;
    Size.multiplyBy(*Times->getOperand(1));
    Result.InnerSizes.insert(Result.InnerSizes.begin(), Size);
    Count = Times->getOperand(0);
  }
}

static void describeArgument(Storage &Result, const Argument &Arg,
                             const DIType *Declared) {
  const Module &M = *Arg.getParent()->getParent();
  const DataLayout &Layout = M.getDataLayout();
  if (Type *Ty = Arg.getPointeeInMemoryValueType()) {
    Shape Whole = shapeOf(Declared, M.getTargetTriple());
    Result.IsFresh = Arg.hasStructRetAttr();
    return describeObject(Result,
                          Whole.ElementSize ? Whole : shapeOf(Ty, Layout),
                          {Layout.getTypeAllocSize(Ty).getKnownMinValue(), {}});
  }
  Shape Each = shapeOf(pointeeType(Declared), M.getTargetTriple());
  if (!Each.ElementSize || is_contained(Each.Sizes, 0U))
    Each = shapeFromUses(Arg, Layout);
  Product Promised{Arg.getDereferenceableBytes(), {}};
  const DIType *Plain = plainType(Declared);
  bool IsReference = Plain && Plain->getTag() != dwarf::DW_TAG_pointer_type;
  if (IsReference && Promised.Scale)
    return describeObject(Result, Each, Promised);
  describeSequence(Result, Each);
  if (Result.Name == "this")
    Result.IsArray = false;
  // `[static 4]`. Without debug information this may be any reference.
  else if (Plain && Promised.Scale)
    Result.Bytes = Promised;
}

void Product::multiplyBy(const Value &Factor) {
  const auto *Constant = dyn_cast<ConstantInt>(&Factor);
  bool Overflows = true;
  uint64_t Scaled = 0;
  if (Constant)
    Scaled = SaturatingMultiply(Scale, Constant->getLimitedValue(), &Overflows);
  if (Overflows)
    Factors.push_back(&Factor);
  else
    Scale = Scaled;
}

std::optional<Storage> polycover::describeStorage(const Value &Root) {
  const auto *Global = dyn_cast<GlobalVariable>(&Root);
  const auto *Arg = dyn_cast<Argument>(&Root);
  const auto *Inst = dyn_cast<Instruction>(&Root);
  std::optional<Allocation> Heap = allocationBy(Root);
  if (!Root.getType()->isPointerTy() ||
      !(Global || Arg || Heap || isa<AllocaInst>(Root)))
    return std::nullopt;
  const Module &M = Global ? *Global->getParent()
                    : Arg  ? *Arg->getParent()->getParent()
                           : *Inst->getModule();
  const DataLayout &Layout = M.getDataLayout();

  Storage Result;
  std::optional<Variable> Object = variableAt(Root);
  std::optional<Variable> Var = Object ? Object : variableHolding(Root);
  Result.Name = Var && !Var->Name.empty() ? Var->Name : irName(Root);
  if (Var)
    Result.Loc = Var->Loc;
  const DIType *Declared = Var ? Var->Type : nullptr;
  auto DeclaredShape = [&] {
    return shapeOf(Object ? Declared : pointeeType(Declared),
                   M.getTargetTriple());
  };

  if (Arg) {
    describeArgument(Result, *Arg, Declared);
  } else if (Global) {
    Result.Kind = StorageKind::Global;
    Type *Ty = Global->getValueType();
    if (!Ty->isSized())
      return Result;
    Shape Whole = DeclaredShape();
    describeObject(Result, Whole.ElementSize ? Whole : shapeOf(Ty, Layout),
                   {Layout.getTypeAllocSize(Ty).getKnownMinValue(), {}});
    if (Result.Bytes->Scale == 0) // `extern int A[];`
      Result.Bytes.reset();
  } else if (Heap) {
    Result.Kind = StorageKind::Heap;
    Result.IsFresh = Heap->Contents != InitialContents::Unknown;
    Result.IsZeroed = Heap->Contents == InitialContents::Zero;
    Result.Bytes = Heap->Bytes;
    if (Location Call = locationOf(*Inst); Call.Line)
      Result.Loc = Call;
    Shape Each = DeclaredShape();
    if (!Each.ElementSize)
      Each = shapeFromUses(Root, Layout);
    describeSequence(Result, Each);
  } else {
    Result.Kind = StorageKind::Stack;
    Result.IsFresh = true;
    const auto &Alloca = cast<AllocaInst>(Root);
    describeAlloca(Result, Alloca, Object ? DeclaredShape() : Shape());
    if (!Object && Alloca.isArrayAllocation() && Result.ElementSize == 1) {
      // `alloca(bytes)` is typed as a heap allocation is.
      Shape Each = DeclaredShape();
      describeSequence(Result,
                       Each.ElementSize ? Each : shapeFromUses(Root, Layout));
    }
  }
  return Result;
}
