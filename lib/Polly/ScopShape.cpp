//===- ScopShape.cpp - From Polly's subscripts to the user's --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ScopShape.h"
#include "polycover/Support/Isl.h"
#include "llvm/IR/DataLayout.h"

using namespace llvm;
using namespace polycover;

static isl::val integer(isl::ctx Ctx, uint64_t Value) {
  return isl::val::int_from_ui(Ctx, Value);
}

static isl::pw_aff constant(isl::ctx Ctx, uint64_t Value) {
  return isl::pw_aff(allSizes(Ctx), integer(Ctx, Value));
}

Shape polycover::pollyShape(const polly::ScopArrayInfo &Info,
                            ScopSizes &Sizes) {
  Shape Seen;
  Seen.ElementSize = Info.getElemSizeInBytes();
  for (unsigned Dim = 0; Dim < Info.getNumberOfDimensions(); ++Dim)
    Seen.Sizes.push_back(Info.getDimensionSize(Dim)
                             ? Sizes.translate(Info.getDimensionSizePw(Dim))
                             : isl::pw_aff());
  return Seen;
}

namespace {
/// Reads the sizes of one declaration.
class SizeReader {
public:
  SizeReader(const Storage &Declared, polly::Scop &S, ScopSizes &Sizes)
      : Declared(Declared), Evolution(*S.getSE()), Ctx(S.getIslCtx()),
        Sizes(Sizes) {}

  /// { [size] }, or null.
  isl::pw_aff valueOf(const Product &Size) {
    Factored Parts = factorsOf(Size);
    isl::pw_aff Value = valueOf(Parts.Factors);
    return Value.is_null() ? Value : Value.scale(Parts.Scale);
  }

  /// The dimensions that the allocation's size adds to the declared inner ones,
  /// ordered as in \p Seen. One null size if it is not known.
  std::vector<isl::pw_aff> outerSizes(const Shape &Seen, uint64_t ElementSize);

private:
  struct Factored {
    isl::val Scale;
    SmallVector<const SCEV *> Factors;
  };
  Factored factorsOf(const Product &Size);
  void multiply(Factored &Into, const SCEV *Factor);
  isl::pw_aff valueOf(ArrayRef<const SCEV *> Factors);

  const Storage &Declared;
  ScalarEvolution &Evolution;
  isl::ctx Ctx;
  ScopSizes &Sizes;
};
} // namespace

void SizeReader::multiply(Factored &Into, const SCEV *Factor) {
  const auto *Constant = dyn_cast<SCEVConstant>(Factor);
  const auto *Nested = dyn_cast<SCEVMulExpr>(Factor);
  if (Constant && Constant->getAPInt().isNonNegative()) {
    Into.Scale =
        Into.Scale.mul(integer(Ctx, Constant->getAPInt().getLimitedValue()));
  } else if (Nested && !Nested->isNonConstantNegative()) {
    for (const SCEV *Operand : Nested->operands())
      multiply(Into, Operand);
  } else if (isa<SCEVZeroExtendExpr, SCEVSignExtendExpr>(Factor)) {
    const SCEV *Narrow = Factor->operands().front();
    // A variable-length array widens its size with zeros even if it is signed.
    if (isa<SCEVZeroExtendExpr>(Factor) && Declared.Kind == StorageKind::Heap &&
        Declared.InnerSizes.empty())
      Sizes.markUnsigned(Narrow);
    multiply(Into, Narrow);
  } else {
    Into.Factors.push_back(Factor);
  }
}

SizeReader::Factored SizeReader::factorsOf(const Product &Size) {
  Factored Result{integer(Ctx, Size.Scale), {}};
  for (const Value *Factor : Size.Factors)
    multiply(Result, Evolution.getSCEV(const_cast<Value *>(Factor)));
  return Result;
}

isl::pw_aff SizeReader::valueOf(ArrayRef<const SCEV *> Factors) {
  if (Factors.empty())
    return constant(Ctx, 1);
  auto Truncates = [](const SCEV *E) { return isa<SCEVTruncateExpr>(E); };
  for (const SCEV *Factor : Factors)
    if (Factor->getType() != Factors.front()->getType() ||
        SCEVExprContains(Factor, Truncates))
      return {};
  // Runs in which the size of an allocation wraps do not count.
  SmallVector<const SCEV *> Operands(Factors);
  auto Size = Sizes.valueOf(Evolution.getMulExpr(Operands));
  return Size ? Size->Value : isl::pw_aff();
}

std::vector<isl::pw_aff> SizeReader::outerSizes(const Shape &Seen,
                                                uint64_t ElementSize) {
  std::vector<isl::pw_aff> Unknown(1);
  if (!Declared.Bytes)
    return Unknown;
  Factored Bytes = factorsOf(*Declared.Bytes);
  SmallVector<const SCEV *> &Factors = Bytes.Factors;
  isl::val RowBytes = integer(Ctx, ElementSize);
  for (const Product &Inner : Declared.InnerSizes) {
    Factored Size = factorsOf(Inner);
    RowBytes = RowBytes.mul(Size.Scale);
    for (const SCEV *Factor : Size.Factors) {
      auto *Same = find(Factors, Factor);
      if (Same == Factors.end())
        return Unknown;
      Factors.erase(Same);
    }
  }
  if (!RowBytes.is_pos().is_true())
    return Unknown;
  isl::val Scale = Bytes.Scale.div(RowBytes);

  // A flat buffer has the dimensions that Polly recovered among its factors.
  std::vector<isl::pw_aff> Outer(1);
  if (Declared.InnerSizes.empty() && Scale.is_int().is_true())
    for (const isl::pw_aff &Size : drop_begin(Seen.Sizes)) {
      auto *Same = find_if(Factors, [&](const SCEV *Factor) {
        isl::pw_aff Value = valueOf(Factor);
        return !Value.is_null() && isEmpty(Value.ne_set(Size));
      });
      if (Same == Factors.end())
        break;
      Factors.erase(Same);
      Outer.push_back(Size);
    }
  isl::pw_aff Rows = valueOf(Factors);
  if (!Rows.is_null())
    Outer.front() = Rows.scale(Scale).floor();
  return Outer;
}

/// { : }: where an object of the shape \p Form can fit in the address space.
static isl::set fitsInMemory(const Shape &Form, unsigned PointerWidth,
                             isl::ctx Ctx) {
  isl::pw_aff Limit(allSizes(Ctx), integer(Ctx, PointerWidth - 1).pow2());
  isl::val Scale = integer(Ctx, Form.ElementSize);
  for (const isl::pw_aff &Size : Form.Sizes)
    if (isl::val Fixed = constantOf(Size); !Fixed.is_null())
      Scale = Scale.mul(Fixed);
  isl::set Fits = allSizes(Ctx);
  if (Form.Sizes.front().is_null())
    return Fits;
  for (const isl::pw_aff &Size : Form.Sizes)
    if (constantOf(Size).is_null())
      Fits = Fits.intersect(Size.scale(Scale).lt_set(Limit));
  return Fits;
}

DeclaredShape polycover::declaredShape(const std::optional<Storage> &Declared,
                                       ArrayRef<isl::pw_aff> Extent,
                                       const Shape &Seen, polly::Scop &S,
                                       ScopSizes &Sizes) {
  isl::ctx Ctx = S.getIslCtx();
  DeclaredShape Result{Seen, allSizes(Ctx), allSizes(Ctx)};
  Shape &Form = Result.Form;
  if (Declared && Declared->ElementSize) {
    SizeReader Reader(*Declared, S, Sizes);
    Shape Read{Reader.outerSizes(Seen, Declared->ElementSize),
               Declared->ElementSize};
    bool IsReadable = true;
    for (const Product &Inner : Declared->InnerSizes) {
      isl::pw_aff Size = Reader.valueOf(Inner);
      Read.Sizes.push_back(Size);
      IsReadable &= !Size.is_null();
      if (!Size.is_null())
        Result.WellTyped =
            Result.WellTyped.intersect(Size.ge_set(constant(Ctx, 0)));
    }
    bool SaysNothing = Read.Sizes.size() == 1 && Read.Sizes.front().is_null();
    bool SeenSaysMore = Seen.Sizes.size() > 1 || !Seen.Sizes.front().is_null();
    if (IsReadable && !(SaysNothing && SeenSaysMore))
      Form = Read;
  }
  if (!Extent.empty() && Form.Sizes.front().is_null()) {
    // One size is that of the open dimension, if the others were declared.
    if (Extent.size() == 1 && Declared && !Declared->InnerSizes.empty())
      Form.Sizes.front() = Extent.front();
    else
      Form.Sizes = Extent;
  }
  Result.Allocatable = fitsInMemory(
      Form, S.getFunction().getDataLayout().getPointerSizeInBits(), Ctx);
  return Result;
}

/// The number of dimensions in the head.
static unsigned headLength(const Shape &Form) {
  unsigned Length = Form.Sizes.size();
  while (Length > 1 && !constantOf(Form.Sizes[Length - 1]).is_null())
    --Length;
  return Length;
}

/// The bytes from one index to the next, in the dimension \p Dim.
static isl::val strideOf(const Shape &Form, unsigned Dim, isl::ctx Ctx) {
  isl::val Stride = integer(Ctx, Form.ElementSize);
  for (const isl::pw_aff &Size : drop_begin(Form.Sizes, Dim + 1))
    Stride = Stride.mul(constantOf(Size));
  return Stride;
}

/// { [Element..., byte] -> [Head without its last..., offset] }
static isl::map flattenTail(const Shape &Form, isl::ctx Ctx) {
  unsigned Rank = Form.Sizes.size(), Head = headLength(Form);
  isl::space Cells(Ctx, 0, Rank + 1);
  auto Index = [&](unsigned Dim) {
    return isl::aff::var_on_domain(isl::local_space(Cells), isl::dim::set, Dim);
  };
  isl::aff Offset = Index(Rank);
  for (unsigned Dim = Head - 1; Dim < Rank; ++Dim)
    Offset = Offset.add(Index(Dim).scale(strideOf(Form, Dim, Ctx)));
  isl::map Flat = isl::map::from_aff(Offset);
  for (unsigned Dim = Head - 1; Dim-- > 0;)
    Flat = isl::map::from_aff(Index(Dim)).flat_range_product(Flat);
  return Flat;
}

static isl::set limitTo(isl::set Cells, unsigned Dim, const isl::val &Size) {
  Cells = Cells.lower_bound_si(isl::dim::set, Dim, 0);
  return Cells.upper_bound_val(isl::dim::set, Dim, Size.sub(1));
}

isl::map polycover::reshape(const Shape &From, const Shape &To,
                            const isl::set &Where) {
  isl::ctx Ctx = Where.ctx();
  unsigned Head = headLength(From);
  if (Head != headLength(To))
    return {};
  for (unsigned Dim = 1; Dim < Head; ++Dim) {
    auto Span = [&](const Shape &Form) {
      return Dim + 1 < Head ? Form.Sizes[Dim]
                            : Form.Sizes[Dim].scale(strideOf(Form, Dim, Ctx));
    };
    if (!isEmpty(Span(From).ne_set(Span(To)).intersect(Where)))
      return {};
  }

  auto Flatten = [&](const Shape &Form, unsigned FirstLimited) {
    isl::map Flat = flattenTail(Form, Ctx);
    unsigned Rank = Form.Sizes.size();
    isl::set Cells = limitTo(isl::set::universe(Flat.get_space().domain()),
                             Rank, integer(Ctx, Form.ElementSize));
    for (unsigned Dim = FirstLimited; Dim < Rank; ++Dim)
      Cells = limitTo(Cells, Dim, constantOf(Form.Sizes[Dim]));
    return Flat.intersect_domain(Cells);
  };
  // A subscript of Polly's that runs over its dimension lands in the next row.
  unsigned Rank = From.Sizes.size();
  return Flatten(From, Rank)
      .project_out(isl::dim::in, Rank, 1)
      .apply_range(Flatten(To, Head).reverse());
}

bool polycover::hasSoundSubscripts(const polly::MemoryAccess &Acc) {
  const polly::ScopArrayInfo &Info = *Acc.getLatestScopArrayInfo();
  if (Info.getNumberOfDimensions() < 2 || Acc.hasNewAccessRelation())
    return true;
  Value *Pointer = getLoadStorePointerOperand(Acc.getAccessInstruction());
  if (!Pointer || Acc.getElementType() != Info.getElementType())
    return false;
  // LLVM divides by a size as if the address were a polynomial in it, and so
  // loses a term such as 2 * (m / 2).
  auto IsSize = [&](const SCEV *Part) {
    return isa<SCEVUnknown>(Part) &&
           any_of(seq(1U, Info.getNumberOfDimensions()), [&](unsigned Dim) {
             return Info.getDimensionSize(Dim) == Part;
           });
  };
  auto HidesSize = [&](const SCEV *Part) {
    return !isa<SCEVAddExpr, SCEVMulExpr, SCEVAddRecExpr, SCEVUnknown>(Part) &&
           SCEVExprContains(Part, IsSize);
  };
  const polly::ScopStmt &Stmt = *Acc.getStatement();
  ScalarEvolution &Evolution = *Stmt.getParent()->getSE();
  return !SCEVExprContains(
      Evolution.getSCEVAtScope(Pointer, Stmt.getSurroundingLoop()), HidesSize);
}
