//===- CompileCommands.cpp - Reads a compilation database -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CompileCommands.h"
#include "InputKinds.h"
#include "polycover/Report/Paths.h"
#include "polycover/Support/Files.h"
#include "polycover/Support/JSONFile.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace polycover;

namespace {
struct Entry {
  StringRef Directory, File;
  SmallVector<StringRef> Arguments;
};
} // namespace

static Entry readEntry(FieldReader &Fields, FieldReader::Object In,
                       StringSaver &Saver) {
  Entry Command = {Fields.text(In, "directory").value_or(""),
                   Fields.text(In, "file").value_or("")};
  if (auto Arguments = Fields.texts(In, "arguments", FieldReader::Optional)) {
    Command.Arguments = std::move(*Arguments);
  } else {
    SmallVector<const char *> Words;
    cl::TokenizeGNUCommandLine(Fields.text(In, "command").value_or(""), Saver,
                               Words);
    Command.Arguments.assign(Words.begin(), Words.end());
  }
  return Command;
}

/// \returns nothing for another language, such as assembly.
static std::optional<Input> inputOf(const Entry &Command, StringRef Folder) {
  std::optional<InputKind> Kind = kindByName(Command.File);
  if (!Kind || !isSource(*Kind) || Command.Arguments.empty())
    return std::nullopt;

  Input File;
  File.Directory = absolutePath(Command.Directory, Folder);
  File.Path = absolutePath(Command.File, File.Directory);
  File.Name = shortPath(File.Path);

  ArrayRef<StringRef> Words = Command.Arguments;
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
  Expected<std::unique_ptr<JSONFile>> Database = JSONFile::parse(**Text);
  if (!Database)
    return Database.takeError();

  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  FieldReader Fields(**Database);
  std::vector<Input> Sources;
  Fields.forEachObject(&(*Database)->root(), "entries",
                       [&](FieldReader::Object In) {
                         if (auto File = inputOf(readEntry(Fields, In, Saver),
                                                 sys::path::parent_path(Path)))
                           Sources.push_back(std::move(*File));
                       });
  if (Error Failure = Fields.takeError())
    return Failure;
  stable_sort(Sources,
              [](const Input &A, const Input &B) { return A.Name < B.Name; });
  return Sources;
}
