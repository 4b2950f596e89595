//===- Source.cpp - Names and places in the source ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/LLVM/Source.h"
#include "Variables.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;
using namespace polycover;

std::string polycover::sourceName(const Function &F) {
  if (const DISubprogram *Info = F.getSubprogram())
    if (!Info->getName().empty())
      return Info->getName().str();
  std::string Name = irName(F);
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Name.c_str()))
    return Name;
  std::unique_ptr<char, void (*)(void *)> Base(
      Demangler.getFunctionBaseName(nullptr, nullptr), std::free);
  return Base && *Base ? Base.get() : Name;
}

std::string polycover::sourceName(const Value &V) {
  std::optional<Variable> Var = variableAt(V);
  if (!Var)
    Var = variableHolding(V);
  return Var && !Var->Name.empty() ? Var->Name : irName(V);
}

/// Debug information does not say which headers are the system's, so this goes
/// by the folders in which toolchains install them.
static bool isSystemFile(StringRef File) {
  return File.starts_with("/usr/include/") || File.starts_with("/usr/lib") ||
         File.starts_with("/usr/local/include/") ||
         File.contains("/include/c++/") || File.contains("/lib/clang/") ||
         File.contains("/usr/include/");
}

static bool isInSystemFile(const DILocalScope &Scope) {
  const DICompileUnit *Unit = Scope.getSubprogram()->getUnit();
  return isSystemFile(pathOf(Scope.getFile(), nullptr)) &&
         !(Unit && pathOf(Unit->getFile(), nullptr) ==
                       pathOf(Scope.getFile(), nullptr));
}

Location polycover::locationOf(const Instruction &I) {
  const DILocation *Loc = I.getDebugLoc();
  while (Loc && Loc->getInlinedAt() && isInSystemFile(*Loc->getScope()))
    Loc = Loc->getInlinedAt();
  if (!Loc)
    return {};
  return {pathOf(Loc->getFile(), Loc->getScope()->getSubprogram()->getUnit()),
          Loc->getLine(), Loc->getColumn()};
}

bool polycover::isInSystemHeader(const Function &F) {
  if (const DISubprogram *Info = F.getSubprogram())
    return isInSystemFile(*Info);
  StringRef Name = F.getName();
  return (F.isDiscardableIfUnused() || F.isDeclaration()) &&
         any_of(std::array{"_ZSt", "_ZNSt", "_ZNKSt", "_ZNSa", "_ZNSi",
                           "_ZNKSi", "_ZN9__gnu_cxx", "_ZNK9__gnu_cxx", "__"},
                [&](StringRef Prefix) { return Name.starts_with(Prefix); });
}

bool polycover::isInSystemHeader(const Instruction &I) {
  return I.getDebugLoc() && isInSystemFile(*I.getDebugLoc()->getScope());
}

std::optional<std::pair<int64_t, int64_t>>
polycover::declaredEnumerators(const Value &V) {
  std::optional<Variable> Var = variableHolding(V);
  const auto *Enum =
      dyn_cast_or_null<DICompositeType>(Var ? plainType(Var->Type) : nullptr);
  std::optional<std::pair<int64_t, int64_t>> Range;
  for (const DINode *Node : Enum ? Enum->getElements() : DINodeArray())
    if (const auto *Each = dyn_cast<DIEnumerator>(Node)) {
      int64_t Value = Each->isUnsigned()
                          ? Each->getValue().getLimitedValue(INT64_MAX)
                          : Each->getValue().trySExtValue().value_or(0);
      auto [Least, Greatest] = Range.value_or(std::pair(Value, Value));
      Range = {std::min(Least, Value), std::max(Greatest, Value)};
    }
  return Range;
}

bool polycover::isDeclaredUnsigned(const Value &V) {
  if (const auto *Arg = dyn_cast<Argument>(&V))
    if (Arg->hasZExtAttr())
      return true;
  std::optional<Variable> Var = variableHolding(V);
  const DIType *Type = Var ? plainType(Var->Type) : nullptr;
  if (const auto *Enum = dyn_cast_or_null<DICompositeType>(Type))
    Type = plainType(Enum->getBaseType());
  const auto *Basic = dyn_cast_or_null<DIBasicType>(Type);
  return Basic && Basic->getSignedness() != DIBasicType::Signedness::Signed;
}

static bool isConst(const DIType *Type) {
  while (Type && Type->getTag() != dwarf::DW_TAG_const_type) {
    if (Type->getTag() == dwarf::DW_TAG_array_type)
      Type = cast<DICompositeType>(Type)->getBaseType();
    else if (plainType(Type) && plainType(Type) != Type)
      Type = cast<DIDerivedType>(Type)->getBaseType();
    else
      return false;
  }
  return Type;
}

/// Reads the parameter types from a C++ name, for want of debug information.
static bool isMangledConst(const Function &Callee, unsigned Index,
                           unsigned Count) {
  std::string Name = Callee.getName().str();
  ItaniumPartialDemangler Demangler;
  if (Demangler.partialDemangle(Name.c_str()))
    return false;
  std::unique_ptr<char, void (*)(void *)> Text(
      Demangler.getFunctionParameters(nullptr, nullptr), std::free);
  if (!Text)
    return false;
  SmallVector<StringRef> Types;
  StringRef(Text.get()).drop_front().drop_back().split(Types, ", ");
  auto IsPlain = [](StringRef Type) { return !Type.contains('<'); };
  return Types.size() == Count && all_of(Types, IsPlain) &&
         (Types[Index].ends_with(" const*") ||
          Types[Index].ends_with(" const&"));
}

/// The type that the callee's debug information gives the pointer \p Place.
static const DIDerivedType *declaredPointer(const CallBase &Call,
                                            unsigned Place) {
  const Function *Callee = Call.getCalledFunction();
  const DISubprogram *Info = Callee ? Callee->getSubprogram() : nullptr;
  if (!Info || !Info->getType())
    return nullptr;
  // A struct that is passed by value can take up any number of arguments, so
  // the declared pointers are matched with the IR's pointers alone.
  SmallVector<const DIDerivedType *> Pointers;
  auto Types = Info->getType()->getTypeArray();
  for (unsigned At = 1; At < Types.size(); ++At)
    if (const auto *Pointer =
            dyn_cast_or_null<DIDerivedType>(plainType(Types[At])))
      Pointers.push_back(Pointer);
  SmallVector<unsigned> Places;
  for (const Argument &Arg : Callee->args())
    if (Arg.getType()->isPointerTy() && !Arg.hasStructRetAttr() &&
        !Arg.hasByValAttr())
      Places.push_back(Arg.getArgNo());
  const auto *Found = find(Places, Place);
  return Places.size() == Pointers.size() && Found != Places.end()
             ? Pointers[Found - Places.begin()]
             : nullptr;
}

bool polycover::isDeclaredConst(const CallBase &Call, unsigned Argument) {
  if (const DIDerivedType *Pointer = declaredPointer(Call, Argument))
    return isConst(Pointer->getBaseType());
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Argument >= Callee->arg_size() || Callee->hasStructRetAttr())
    return false;
  return isMangledConst(*Callee, Argument, Callee->arg_size());
}

std::optional<uint64_t> polycover::declaredPointeeSize(const CallBase &Call,
                                                       unsigned Argument) {
  const DIDerivedType *Pointer = declaredPointer(Call, Argument);
  if (!Pointer)
    return std::nullopt;
  const DIType *Pointee = pointeeType(Pointer);
  return std::max<uint64_t>(Pointee ? Pointee->getSizeInBits() / 8 : 0, 1);
}

bool polycover::isDeclaredString(const CallBase &Call, unsigned Argument) {
  const DIType *Pointee = pointeeType(declaredPointer(Call, Argument));
  return Pointee && Pointee->getName() == "char";
}
