//===- Names.cpp - The user's names for values ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Names.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace polycover;
using namespace polycover::tracing;

static bool isNameLetter(char Letter) {
  return isAlnum(Letter) || StringRef("$._-").contains(Letter);
}

/// Reads `%a, %b:2 =` backwards from the end of \p Text.
/// \returns the name of each result, or nothing.
static SmallVector<std::string, 1> resultNamesBefore(StringRef Text,
                                                     unsigned Results) {
  auto TakeWord = [&] {
    Text = Text.rtrim();
    size_t Start = Text.size();
    while (Start > 0 && isNameLetter(Text[Start - 1]))
      --Start;
    return std::exchange(Text, Text.take_front(Start)).drop_front(Start);
  };
  SmallVector<std::string, 1> Names;
  for (StringRef Separator = "="; Names.size() < Results; Separator = ",") {
    Text = Text.rtrim();
    if (!Text.consume_back(Separator))
      return {};
    StringRef Word = TakeWord();
    unsigned Count = 1;
    if (StringRef Rest = Text.rtrim(); Rest.consume_back(":")) {
      Text = Rest;
      if (Word.getAsInteger(10, Count) || Count > Results - Names.size())
        return {};
      Word = TakeWord();
    }
    if (!Text.consume_back("%"))
      return {};
    for (unsigned Index : reverse(seq(Count)))
      Names.push_back(Count == 1 ? Word.str()
                                 : (Word + "#" + Twine(Index)).str());
  }
  std::reverse(Names.begin(), Names.end());
  return Names;
}

static std::string nameAt(StringRef Text) {
  return Text.consume_front("%") ? Text.take_while(isNameLetter).str() : "";
}

/// The variables of a loop have its location, and follow its name as in
/// `scf.for %i` or `scf.forall (%i, %j)`.
static std::string loopVariableAt(StringRef Text, unsigned Number) {
  Text = Text.drop_while(isNameLetter).ltrim();
  Text.consume_front("(");
  for (; Number > 0; --Number) {
    Text = Text.ltrim().ltrim('%').drop_while(isNameLetter).ltrim();
    if (!Text.consume_front(","))
      return "";
  }
  return nameAt(Text.ltrim());
}

void SourceNames::addFile(StringRef File, MemoryBufferRef Text) {
  Buffers[File] = Sources.AddNewSourceBuffer(
      MemoryBuffer::getMemBuffer(Text, /*RequiresNullTerminator=*/false), {});
}

void SourceNames::addParsed(const mlir::AsmParserState &State) {
  auto Spelling = [](SMRange Range) {
    const char *Start = Range.Start.getPointer();
    return nameAt(StringRef(Start, Range.End.getPointer() - Start));
  };
  for (const auto &Defined : State.getBlockDefs())
    for (auto [Argument, Definition] :
         zip(Defined.block->getArguments(), Defined.arguments))
      Parsed[Argument] = Spelling(Definition.loc);
  for (const auto &Defined : State.getOpDefs()) {
    unsigned End = Defined.op->getNumResults();
    for (const auto &Group : reverse(Defined.resultGroups)) {
      for (unsigned Index : seq(End - Group.startIndex))
        Parsed[Defined.op->getResult(Group.startIndex + Index)] =
            Spelling(Group.definition.loc) +
            (End - Group.startIndex > 1 ? "#" + utostr(Index) : "");
      End = Group.startIndex;
    }
  }
}

std::pair<StringRef, StringRef> SourceNames::textAround(mlir::Location Loc) {
  auto Place = dyn_cast<mlir::FileLineColLoc>(Loc);
  if (!Place)
    return {};
  std::lock_guard<std::mutex> Guard(Lock);
  auto [Entry, IsNew] = Buffers.try_emplace(Place.getFilename().getValue(), 0);
  if (IsNew && sys::fs::is_regular_file(Entry->first()))
    if (auto File = MemoryBuffer::getFile(Entry->first()))
      Entry->second = Sources.AddNewSourceBuffer(std::move(*File), {});
  if (Entry->second == 0)
    return {};
  SMLoc At = Sources.FindLocForLineAndColumn(Entry->second, Place.getLine(),
                                             Place.getColumn());
  if (!At.isValid())
    return {};
  StringRef Text = Sources.getMemoryBuffer(Entry->second)->getBuffer();
  size_t Offset = At.getPointer() - Text.data();
  return {Text.take_front(Offset), Text.substr(Offset)};
}

std::string SourceNames::lookup(mlir::Value Named) {
  if (auto Found = Parsed.find(Named); Found != Parsed.end())
    return Found->second;
  if (auto Loc = dyn_cast<mlir::NameLoc>(Named.getLoc()))
    return Loc.getName().str();
  auto [Before, After] = textAround(Named.getLoc());
  if (auto Argument = dyn_cast<mlir::BlockArgument>(Named))
    return After.starts_with("%")
               ? nameAt(After)
               : loopVariableAt(After, Argument.getArgNumber());
  auto Result = cast<mlir::OpResult>(Named);
  auto Names = resultNamesBefore(Before, Result.getOwner()->getNumResults());
  return Names.empty() ? "" : Names[Result.getResultNumber()];
}

std::string UnitNames::of(mlir::Value Named) {
  Named = originalOf(Named);
  std::string Name = Source.lookup(Named);
  if (!Name.empty())
    return Name;
  mlir::Operation *Function = Named.getParentRegion()->getParentOp();
  while (Function->getParentOp() && !isa<mlir::FunctionOpInterface>(Function))
    Function = Function->getParentOp();
  std::unique_ptr<mlir::AsmState> &Printer = Printers[Function];
  if (!Printer)
    Printer = std::make_unique<mlir::AsmState>(
        Function, mlir::OpPrintingFlags().useLocalScope().assumeVerified());
  raw_string_ostream OS(Name);
  Named.printAsOperand(OS, *Printer);
  return Name.substr(1);
}

std::string UnitNames::makeParameterName(mlir::Value Named, int Dimension) {
  return makeParameterName(of(Named) +
                           (Dimension < 0 ? "" : "_dim" + utostr(Dimension)));
}

std::string UnitNames::makeParameterName(StringRef Wanted) {
  return claimName(Parameters, spellForIsl(Wanted));
}

std::string tracing::claimName(StringSet<> &Taken, StringRef Wanted) {
  std::string Name = Wanted.str();
  for (size_t Suffix = 1; !Taken.insert(Name).second; Suffix += Taken.size())
    Name = (Wanted + "_" + Twine(Suffix)).str();
  return Name;
}

polycover::Location tracing::locationOf(mlir::Location Loc) {
  auto Place = dyn_cast<mlir::FileLineColLoc>(Loc);
  if (!Place)
    Place = Loc->findInstanceOf<mlir::FileLineColLoc>();
  if (!Place)
    return {};
  return {Place.getFilename().str(), Place.getLine(), Place.getColumn()};
}

std::string tracing::describe(mlir::Operation *Op) {
  if (auto Call = dyn_cast<mlir::CallOpInterface>(Op))
    if (auto Callee = dyn_cast_if_present<mlir::SymbolRefAttr>(
            Call.getCallableForCallee()))
      return "the call to '" + Callee.getLeafReference().str() + "'";
  return "'" + Op->getName().getStringRef().str() + "'";
}
