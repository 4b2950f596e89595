//===- CompileCommands.cpp - Reads a compilation database -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CompileCommands.h"
#include "InputKinds.h"
#include "polycover/Report/Paths.h"
#include "polycover/Support/Files.h"
#include "polycover/Support/JSONText.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"
#include <set>

using namespace llvm;
using namespace polycover;

namespace {

struct Entry {
  std::string Directory, File;
  std::vector<std::string> Arguments;
};

bool fromJSON(const json::Value &Value, Entry &Result, json::Path Where) {
  json::ObjectMapper Fields(Value, Where);
  std::string Command;
  if (!Fields || !Fields.map("directory", Result.Directory) ||
      !Fields.map("file", Result.File) ||
      !Fields.mapOptional("arguments", Result.Arguments) ||
      !Fields.mapOptional("command", Command))
    return false;

  if (Result.Arguments.empty()) {
    BumpPtrAllocator Memory;
    StringSaver Saver(Memory);
    SmallVector<const char *> Words;
    cl::TokenizeGNUCommandLine(Command, Saver, Words);
    Result.Arguments.assign(Words.begin(), Words.end());
  }
  if (Result.Arguments.empty())
    Where.report("expected \"command\" or \"arguments\"");
  return !Result.Arguments.empty();
}

} // namespace

/// \returns nothing for another language, such as assembly.
static std::optional<Input> inputOf(const Entry &Command, StringRef Folder) {
  std::optional<InputKind> Kind = kindByName(Command.File);
  if (!Kind || !isSource(*Kind))
    return std::nullopt;

  Input File;
  File.Directory = absolutePath(Command.Directory, Folder);
  File.Path = absolutePath(Command.File, File.Directory);
  File.Name = shortPath(File.Path);

  ArrayRef<std::string> Words = Command.Arguments;
  while (Words.size() > 1 && is_contained({"ccache", "sccache", "distcc"},
                                          sys::path::filename(Words.front())))
    Words = Words.drop_front();
  File.Kind = sys::path::filename(Words.front()).contains("++") ? InputKind::CXX
                                                                : *Kind;
  StringRef Name = sys::path::filename(File.Path);
  for (StringRef Word : Words.drop_front())
    if (Word != "--" && !(Word.ends_with(Name) &&
                          absolutePath(Word, File.Directory) == File.Path))
      File.CompilerFlags.push_back(Word.str());
  return File;
}

std::string polycover::databasePath(StringRef BuildDirectory) {
  SmallString<256> Path(BuildDirectory);
  if (!sys::fs::is_regular_file(Path))
    sys::path::append(Path, "compile_commands.json");
  return std::string(Path);
}

Expected<std::vector<Input>> polycover::readCompileCommands(StringRef Path) {
  Expected<std::unique_ptr<MemoryBuffer>> Text = readFile(Path);
  if (!Text)
    return createStringError(Path + ": " + toString(Text.takeError()));
  Expected<json::Value> Document = parseJSONText((*Text)->getMemBufferRef());
  if (!Document)
    return Document.takeError();
  std::vector<Entry> Entries;
  json::Path::Root Root("entries");
  if (!fromJSON(*Document, Entries, Root))
    return createStringError(Path + ": " + toString(Root.getError()));

  std::vector<Input> Sources;
  for (const Entry &Command : Entries)
    if (auto File = inputOf(Command, sys::path::parent_path(Path)))
      Sources.push_back(std::move(*File));
  stable_sort(Sources,
              [](const Input &A, const Input &B) { return A.Name < B.Name; });
  return Sources;
}
