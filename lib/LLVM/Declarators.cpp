//===- Declarators.cpp - The bounds in a parameter such as `out[16]` ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Declarators.h"
#include "Variables.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MD5.h"

using namespace llvm;
using namespace polycover;

static constexpr unsigned MaxMacroDepth = 8;

Declarators::Source &Declarators::sourceOf(const DIFile &File) {
  auto [Entry, IsNew] = Sources.try_emplace(&File);
  Source &Found = Entry->second;
  std::string Path = IsNew ? pathOf(&File, nullptr) : "";
  if (IsNew && File.getChecksum() && sys::fs::is_regular_file(Path))
    if (auto Text = MemoryBuffer::getFile(Path)) {
      Found.Text = std::move(*Text);
      Found.Text->getBuffer().split(Found.Lines, '\n');
    }
  return Found;
}

static void findMacros(DIMacroNodeArray Nodes, StringRef Name,
                       SmallVectorImpl<StringRef> &Definitions) {
  for (const DIMacroNode *Node : Nodes)
    if (const auto *File = dyn_cast<DIMacroFile>(Node))
      findMacros(File->getElements(), Name, Definitions);
    else if (cast<DIMacro>(Node)->getName() == Name)
      Definitions.push_back(cast<DIMacro>(Node)->getValue());
}

/// The values of all enumerators and constant variables that are called \p
/// Name.
static SmallVector<uint64_t> constantsNamed(const DICompileUnit &Unit,
                                            StringRef Name) {
  SmallVector<uint64_t> Values;
  for (const DICompositeType *Enum : Unit.getEnumTypes())
    for (const DINode *Node : Enum->getElements())
      if (const auto *Each = dyn_cast<DIEnumerator>(Node);
          Each && Each->getName() == Name)
        Values.push_back(Each->getValue().getLimitedValue());
  for (const DIGlobalVariableExpression *Each : Unit.getGlobalVariables())
    if (Each->getVariable()->getName() == Name &&
        Each->getExpression()->isConstant())
      Values.push_back(Each->getExpression()->getElement(1));
  return Values;
}

bool Declarators::multiply(Product &Count, StringRef Bound, const Function &F,
                           unsigned Depth) {
  const DICompileUnit &Unit = *F.getSubprogram()->getUnit();
  auto ByConstant = [&](uint64_t Value) {
    Count.Scale = SaturatingMultiply(Count.Scale, Value);
    return Value > 0 && Count.Scale <= UINT32_MAX;
  };
  return all_of(split(Bound, '*'), [&](StringRef Word) {
    // Parentheses make no difference to a product.
    Word = Word.trim(" \t()");
    if (uint64_t Value = 0; !Word.rtrim("uUlL").getAsInteger(0, Value))
      return ByConstant(Value);
    for (const Argument &Other : F.args())
      if (Other.getType()->isIntegerTy() && sourceName(Other) == Word) {
        Count.multiplyBy(Other);
        return true;
      }
    SmallVector<StringRef> Definitions;
    findMacros(Unit.getMacros(), Word, Definitions);
    if (!Definitions.empty())
      return Definitions.size() == 1 && Depth < MaxMacroDepth &&
             multiply(Count, Definitions[0], F, Depth + 1);
    SmallVector<uint64_t> Values = constantsNamed(Unit, Word);
    return Values.size() == 1 && ByConstant(Values[0]);
  });
}

/// What follows the first \p Name in \p Line, if that comes before any body.
static StringRef textAfter(StringRef Line, StringRef Name) {
  Line = Line.take_until(
      [](char Letter) { return Letter == '{' || Letter == '/'; });
  auto IsInName = [](char Letter) { return isAlnum(Letter) || Letter == '_'; };
  while (!Line.empty()) {
    StringRef Word = Line.drop_until(IsInName).take_while(IsInName);
    Line = Line.drop_until(IsInName).drop_front(Word.size());
    if (Word == Name)
      break;
  }
  return Line.ltrim();
}

std::optional<Product> Declarators::elementsOf(const Argument &Arg) {
  const DISubprogram *Info = Arg.getParent()->getSubprogram();
  if (!Arg.getType()->isPointerTy() || !Info || !Info->getUnit() ||
      !Info->getFile())
    return std::nullopt;
  std::optional<Variable> Var = variableHolding(Arg);
  if (!Var || Var->Loc.File != pathOf(Info->getFile(), Info->getUnit()))
    return std::nullopt;
  Source &File = sourceOf(*Info->getFile());
  if (Var->Loc.Line == 0 || Var->Loc.Line > File.Lines.size())
    return std::nullopt;
  StringRef Rest = textAfter(File.Lines[Var->Loc.Line - 1], Var->Name);
  if (!Rest.starts_with("["))
    return std::nullopt;
  if (!File.IsCurrent)
    File.IsCurrent =
        MD5::hash(arrayRefFromStringRef(File.Text->getBuffer())).digest() ==
        Info->getFile()->getChecksum()->Value;

  Product Count;
  while (*File.IsCurrent && Rest.consume_front("[") && Rest.contains(']')) {
    StringRef Bound;
    std::tie(Bound, Rest) = Rest.split(']');
    Bound = Bound.ltrim();
    while (Bound.consume_front("static ") || Bound.consume_front("const ") ||
           Bound.consume_front("restrict ") ||
           Bound.consume_front("__restrict "))
      Bound = Bound.ltrim();
    if (!multiply(Count, Bound, *Arg.getParent(), 0))
      return std::nullopt;
    Rest = Rest.ltrim();
    if (Rest.starts_with(",") || Rest.starts_with(")"))
      return Count;
  }
  return std::nullopt;
}
