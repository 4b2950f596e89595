//===- Sources.cpp - Source lines for reports -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Sources.h"
#include "polycover/Report/Wording.h"
#include "polycover/Support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;
using namespace polycover;

/// The bytes of a long line that are shown on each side of the caret.
static constexpr size_t MaxSide = 100;
static constexpr unsigned TabStop = 8;

static bool continuesCharacter(char Byte) { return (Byte & 0xC0) == 0x80; }

unsigned Sources::open(StringRef Name) {
  auto [Known, IsNew] = Buffers.try_emplace(Name, 0);
  if (!IsNew)
    return Known->second;
  auto Copy = Run.Copies.find(Name);
  // A report is complete without source lines.
  if (auto Text = expectedToOptional(
          readFile(Copy == Run.Copies.end() ? Name : Copy->second)))
    Known->second = Files.AddNewSourceBuffer(std::move(*Text), SMLoc());
  return Known->second;
}

std::optional<std::pair<StringRef, StringRef>>
Sources::splitLine(const Location &Loc) {
  unsigned Buffer = Loc.Line == 0 ? 0 : open(Loc.File);
  if (Buffer == 0)
    return std::nullopt;
  const char *Start =
      Files.FindLocForLineAndColumn(Buffer, Loc.Line, 0).getPointer();
  if (!Start)
    return std::nullopt;

  StringRef Line(Start, Files.getMemoryBuffer(Buffer)->getBufferEnd() - Start);
  Line = Line.split('\n').first.rtrim();
  size_t Split = std::min<size_t>(std::max(Loc.Column, 1U) - 1, Line.size());
  StringRef Before = Line.take_front(Split), After = Line.drop_front(Split);
  StringRef &First = Before.empty() ? After : Before;
  First = withoutByteOrderMark(First);
  return std::pair(Before, After);
}

/// Makes \p Text printable. \p Column is where it starts, and then its end.
static std::string layOut(StringRef Text, unsigned &Column) {
  std::string Result;
  while (true) {
    size_t Tab = Text.find('\t');
    std::string Part = printable(Text.take_front(Tab));
    Column += sys::unicode::columnWidthUTF8(Part);
    Result += Part;
    if (Tab == StringRef::npos)
      return Result;
    unsigned Spaces = TabStop - Column % TabStop;
    Result.append(Spaces, ' ');
    Column += Spaces;
    Text = Text.drop_front(Tab + 1);
  }
}

std::optional<Excerpt> Sources::nextExcerpt(const Location &Loc) {
  if (std::tie(Loc.Line, Loc.Column, Loc.File) ==
      std::tie(LastShown.Line, LastShown.Column, LastShown.File))
    return std::nullopt;
  LastShown = Loc;
  auto Line = splitLine(Loc);
  if (!Line)
    return std::nullopt;
  auto [Before, After] = *Line;

  std::string Head = Before.size() <= MaxSide
                         ? Before.str()
                         : "..." + Before.take_back(MaxSide / 2)
                                       .drop_while(continuesCharacter)
                                       .str();
  StringRef Cut = After.substr(MaxSide).drop_while(continuesCharacter);
  std::string Tail =
      After.drop_back(Cut.size()).str() + (Cut.empty() ? "" : "...");

  Excerpt Result;
  Result.Before = layOut(Head, Result.Indent);
  unsigned End = Result.Indent;
  Result.After = layOut(Tail, End);
  return Result;
}

unsigned Sources::characterColumn(const Location &Loc) {
  auto Line = splitLine(Loc);
  if (!Line || Line->second.empty())
    return Loc.Column;
  return 1 + Line->first.size() - count_if(Line->first, continuesCharacter);
}
