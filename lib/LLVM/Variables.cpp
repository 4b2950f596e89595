//===- Variables.cpp - Source variables and their types -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Variables.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace polycover;

/// How many loads, stores and merges may lie between a value and its variable.
static constexpr unsigned MaxHops = 4;
static constexpr unsigned MaxTypeNesting = 32;

std::string polycover::pathOf(const DIFile *File, const DICompileUnit *Unit) {
  if (!File)
    return "";
  SmallString<128> Path(File->getFilename());
  if (!File->getDirectory().empty() &&
      (!Unit || Unit->getDirectory() != File->getDirectory()))
    sys::path::make_absolute(File->getDirectory(), Path);
  return Path.str().str();
}

std::string polycover::fileOf(const Function &F) {
  const DISubprogram *Info = F.getSubprogram();
  return Info ? pathOf(Info->getFile(), Info->getUnit())
              : F.getParent()->getSourceFileName();
}

const DIType *polycover::plainType(const DIType *Type) {
  for (unsigned Depth = 0; Depth < MaxTypeNesting; ++Depth) {
    const auto *Derived = dyn_cast_or_null<DIDerivedType>(Type);
    if (!Derived ||
        !is_contained({dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type,
                       dwarf::DW_TAG_volatile_type, dwarf::DW_TAG_restrict_type,
                       dwarf::DW_TAG_atomic_type, dwarf::DW_TAG_template_alias},
                      Derived->getTag()))
      return Type;
    Type = Derived->getBaseType();
  }
  return nullptr;
}

const DIType *polycover::pointeeType(const DIType *Type) {
  const auto *Pointer = dyn_cast_or_null<DIDerivedType>(plainType(Type));
  return Pointer ? plainType(Pointer->getBaseType()) : nullptr;
}

SmallVector<const DIDerivedType *> polycover::fieldsOf(const DIType *Type) {
  SmallVector<const DIDerivedType *> Fields;
  if (const auto *Record = dyn_cast_or_null<DICompositeType>(plainType(Type)))
    for (const DINode *Node : Record->getElements())
      if (const auto *Field = dyn_cast_or_null<DIDerivedType>(Node))
        if (Field->getTag() == dwarf::DW_TAG_inheritance ||
            (Field->getTag() == dwarf::DW_TAG_member &&
             !Field->isStaticMember()))
          Fields.push_back(Field);
  return Fields;
}

/// The scalar type at bit \p Offset of \p Type. The fields on the way are added
/// to \p Path, but not the private ones of library types.
static const DIType *scalarAt(const DIType *Type, uint64_t Offset,
                              std::string &Path, unsigned Depth = 0) {
  Type = plainType(Type);
  if (!Type || Depth > MaxTypeNesting)
    return nullptr;
  if (!isa<DICompositeType>(Type) ||
      Type->getTag() == dwarf::DW_TAG_enumeration_type)
    return Offset == 0 ? Type : nullptr;
  for (const DIDerivedType *Field : fieldsOf(Type)) {
    if (Field->getOffsetInBits() > Offset)
      continue;
    std::string Rest;
    if (const DIType *Found =
            scalarAt(Field->getBaseType(), Offset - Field->getOffsetInBits(),
                     Rest, Depth + 1)) {
      // All bit-fields of a word are loaded together.
      StringRef Name = Field->isBitField() ? "bit_fields" : Field->getName();
      bool IsReserved = Name.size() > 1 && Name[0] == '_' &&
                        (Name[1] == '_' || isUpper(Name[1]));
      if (!Name.empty() && !IsReserved)
        Path += ("." + Name).str();
      Path += Rest;
      return Found;
    }
  }
  return nullptr;
}

static std::optional<Variable> partOf(Variable Whole, uint64_t Offset) {
  Whole.Type = scalarAt(Whole.Type, Offset, Whole.Name);
  return Whole.Type ? std::optional(Whole) : std::nullopt;
}

static Variable toVariable(const DIVariable &Var) {
  const DIScope *Scope = Var.getScope();
  if (const auto *Local = dyn_cast_or_null<DILocalScope>(Scope))
    Scope = Local->getSubprogram()->getUnit();
  return {Var.getName().str(),
          Var.getType(),
          {pathOf(Var.getFile(), dyn_cast_or_null<DICompileUnit>(Scope)),
           Var.getLine(), 0}};
}

static Variable toVariable(const DbgVariableRecord &Record) {
  Variable Result = toVariable(*Record.getVariable());
  if (const DebugLoc &Loc = Record.getDebugLoc())
    if (Loc.getLine() == Result.Loc.Line)
      Result.Loc.Column = Loc.getCol();
  return Result;
}

/// The debug records that mention \p V, the earliest first.
static SmallVector<DbgVariableRecord *> recordsOf(const Value &V) {
  SmallVector<DbgVariableRecord *> Records;
  if (isa<Instruction, Argument>(V))
    findDbgUsers(const_cast<Value *>(&V), Records);
  erase_if(Records, [](const DbgVariableRecord *Record) {
    return Record->hasArgList() || Record->getVariable()->getName().empty();
  });
  if (Records.size() < 2)
    return Records;
  SmallVector<DbgVariableRecord *> Sorted;
  SmallPtrSet<const Instruction *, 8> Marked;
  for (const DbgVariableRecord *Record : Records)
    Marked.insert(Record->getMarker()->MarkedInstr);
  for (BasicBlock &Block : *Records.front()->getFunction())
    for (Instruction &I : Block) {
      if (!Marked.contains(&I))
        continue;
      for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
        if (is_contained(Records, &Record))
          Sorted.push_back(&Record);
      if (Sorted.size() == Records.size())
        return Sorted;
    }
  return Sorted;
}

static bool isDereference(const DIExpression &Expr) {
  return Expr.getNumElements() == 1 && Expr.startsWithDeref();
}

std::optional<Variable> polycover::variableAt(const Value &Address) {
  if (const auto *Global = dyn_cast<GlobalVariable>(&Address)) {
    SmallVector<DIGlobalVariableExpression *> Infos;
    Global->getDebugInfo(Infos);
    for (const DIGlobalVariableExpression *Info : Infos)
      if (Info->getExpression()->getNumElements() == 0)
        return toVariable(*Info->getVariable());
    return std::nullopt;
  }
  for (const DbgVariableRecord *Record : recordsOf(Address)) {
    const DIExpression &Expr = *Record->getExpression();
    if (Record->isDbgValue()
            ? isDereference(Expr)
            : Expr.getNumElements() == 0 && Record->getAddress() == &Address)
      return toVariable(*Record);
  }
  // Before promotion, the address of a returned object is kept in a slot.
  if (isa<Argument>(Address))
    for (const User *U : Address.users())
      if (const auto *Store = dyn_cast<StoreInst>(U))
        for (const DbgVariableRecord *Record :
             recordsOf(*Store->getPointerOperand()))
          if (Store->getValueOperand() == &Address && Record->isDbgDeclare() &&
              isDereference(*Record->getExpression()))
            return toVariable(*Record);
  return std::nullopt;
}

static std::optional<Variable> holder(const Value &V, unsigned Hops);

/// `rows[]`, for any element of the table of pointers at \p Table.
static std::optional<Variable> elementOf(const Value &Table, unsigned Hops) {
  std::optional<Variable> Whole = variableAt(Table);
  if (!Whole)
    Whole = holder(Table, Hops + 1);
  if (!Whole)
    return std::nullopt;
  const auto *Array = dyn_cast_or_null<DICompositeType>(plainType(Whole->Type));
  Whole->Type = Array ? Array->getBaseType() : pointeeType(Whole->Type);
  Whole->Name += "[]";
  return pointeeType(Whole->Type) ? Whole : std::nullopt;
}

/// The variable or field that \p Access loads or stores.
static std::optional<Variable> accessedVariable(const Instruction &Access,
                                                unsigned Hops) {
  const Value *Address = getLoadStorePointerOperand(&Access);
  const DataLayout &Layout = Access.getDataLayout();
  APInt Offset(Layout.getIndexTypeSizeInBits(Address->getType()), 0);
  const Value *Base =
      Address->stripAndAccumulateConstantOffsets(Layout, Offset, true);
  uint64_t Bit = Offset.getLimitedValue(UINT32_MAX) * 8;
  if (std::optional<Variable> Whole = variableAt(*Base))
    return partOf(*Whole, Bit);
  if (const auto *Indexed = dyn_cast<GEPOperator>(Base); Indexed && Bit == 0)
    return elementOf(*Indexed->getPointerOperand(), Hops);
  std::optional<Variable> Pointer = holder(*Base, Hops + 1);
  if (!Pointer)
    return std::nullopt;
  std::string Path;
  Pointer->Type = scalarAt(pointeeType(Pointer->Type), Bit, Path);
  Pointer->Name = Path.empty() ? "*" + Pointer->Name
                               : Pointer->Name + "->" + Path.substr(1);
  return Pointer->Type ? Pointer : std::nullopt;
}

static std::optional<Variable> holder(const Value &V, unsigned Hops) {
  if (Hops > MaxHops || !isa<Instruction, Argument>(V))
    return std::nullopt;
  std::optional<Variable> Best;
  auto IsFinal = [&](std::optional<Variable> Found) {
    bool IsTyped = Found && (isa<Argument>(V) || !V.getType()->isPointerTy() ||
                             pointeeType(Found->Type));
    if (IsTyped || !Best)
      Best = std::move(Found);
    return IsTyped;
  };

  for (const DbgVariableRecord *Record : recordsOf(V)) {
    const DIExpression &Expr = *Record->getExpression();
    if (Record->isDbgDeclare() || Expr.isComplex() || Record->getValue() != &V)
      continue;
    auto Fragment = Expr.getFragmentInfo();
    if (IsFinal(
            partOf(toVariable(*Record), Fragment ? Fragment->OffsetInBits : 0)))
      return Best;
  }
  for (const User *U : V.users())
    if (const auto *Store = dyn_cast<StoreInst>(U))
      if (Store->getValueOperand() == &V &&
          (V.getType()->isPointerTy() ||
           isa<AllocaInst>(Store->getPointerOperand())) &&
          IsFinal(accessedVariable(*Store, Hops)))
        return Best;
  if (const auto *Load = dyn_cast<LoadInst>(&V))
    if (IsFinal(accessedVariable(*Load, Hops)))
      return Best;
  if (V.getType()->isPointerTy() && !isa<Argument, LoadInst>(V))
    for (const User *U : V.users())
      if (isa<PHINode, SelectInst>(U) && IsFinal(holder(*U, Hops + 1)))
        return Best;
  return Best;
}

std::optional<Variable> polycover::variableHolding(const Value &V) {
  return holder(V, 0);
}

std::string polycover::irName(const Value &V) {
  if (V.hasName())
    return V.getName().str();
  const auto *Arg = dyn_cast<Argument>(&V);
  const auto *Inst = dyn_cast<Instruction>(&V);
  if (!Arg && !Inst)
    return V.getNameOrAsOperand().substr(isa<GlobalValue>(V));

  // Printing the value would number all of its module first.
  const Function &F = Arg ? *Arg->getParent() : *Inst->getFunction();
  unsigned Number = 0;
  auto Reaches = [&](const Value &Other) {
    Number += &Other != &V && !Other.hasName() && !Other.getType()->isVoidTy();
    return &Other == &V;
  };
  if (none_of(F.args(), Reaches))
    for (const BasicBlock &Block : F)
      if (Reaches(Block) || any_of(Block, Reaches))
        break;
  return std::to_string(Number);
}
