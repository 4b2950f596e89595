//===- Elements.cpp - What lies within an element -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Elements.h"
#include "Variables.h"

using namespace llvm;
using namespace polycover;

static constexpr size_t MaxNamedFields = 64;

/// Adds the fields of \p Record, which starts at the bit \p Start, with their
/// places in units of \p Unit bits. A union or an array counts as one field.
static void addFields(std::vector<Field> &Fields, const DIType &Record,
                      const std::string &Prefix, uint64_t Start,
                      uint64_t Unit) {
  for (const DIDerivedType *Member : fieldsOf(&Record)) {
    const DIType *Type = plainType(Member->getBaseType());
    std::string Name = Prefix + Member->getName().str();
    uint64_t Begin = Start + Member->getOffsetInBits();
    uint64_t End = Begin + Member->getSizeInBits();
    if (!Type || Fields.size() >= MaxNamedFields)
      return;
    if (is_contained({dwarf::DW_TAG_structure_type, dwarf::DW_TAG_class_type},
                     Type->getTag()) &&
        Type != &Record)
      addFields(Fields, *Type, Name == Prefix ? Prefix : Name + ".", Begin,
                Unit);
    else if (Name != Prefix && Begin < End && Begin % Unit == 0 &&
             End % Unit == 0)
      Fields.push_back({Name, Begin / Unit, End / Unit});
  }
}

/// A struct with bytes after it is an array of bytes, but for its padding.
static void excusePadding(Array &Model, const isl::set &Padding) {
  Access Write{AccessKind::Write, Certainty::UnlessAbandoned,
               std::make_shared<Statement>(
                   Statement{"padding", Model.Loc, {}, {INT32_MAX - 2}}),
               isl::map::from_range(Padding)};
  Access Read = Write;
  Read.Kind = AccessKind::Read;
  Read.Sure = Certainty::May;
  Model.Accesses.insert(Model.Accesses.end(), {Read, Write});
}

void polycover::describeElements(Array &Model, const Storage &Declared,
                                 const Layout &Shape, Purpose Aim,
                                 isl::ctx Ctx) {
  isl::set Padding = rangesAsSet(Ctx, Declared.Padding);
  if (Shape.HasBits)
    Model.Bytes = {8 * Shape.ElementSize,
                   rangesAsSet(Ctx, *Declared.PaddingBits),
                   /*CountsBits=*/true};
  else if (Shape.HasBytes)
    Model.Bytes = {Shape.ElementSize, Padding};
  if (Model.Bytes)
    Model.Bytes->MayHidePadding = Declared.MayHidePadding;
  if (Aim == Purpose::Rewrite)
    return;

  Model.IsRawBytes =
      Shape.cellRank() == 1 &&
      (Declared.IsFlexibleStruct || Shape.ElementSize < Declared.ElementSize);
  if (Model.IsRawBytes && !Padding.is_null())
    excusePadding(Model, Padding);
  if (Declared.ElementType && (Model.Bytes || Model.IsRawBytes) &&
      Declared.ElementType->getTag() != dwarf::DW_TAG_union_type)
    addFields(Model.Fields, *Declared.ElementType, "", 0,
              Shape.HasBits ? 1 : 8);
}
