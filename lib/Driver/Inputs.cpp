//===- Inputs.cpp - From arguments to the files to check ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Inputs.h"
#include "CompileCommands.h"
#include "InputKinds.h"
#include "polycover/Report/Paths.h"
#include "polycover/Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include <unistd.h>

using namespace llvm;
using namespace polycover;
namespace fs = llvm::sys::fs;

Inputs::Inputs(const CommandLine &Line) : Line(Line) {
  if (!Line.BuildDirectory.empty())
    addFromDatabase();
  else
    for (StringRef Path : Line.Files)
      addArgument(Path);
}

void Inputs::refuse(StringRef Name, const Twine &Cause) {
  Errors.push_back({Name.str(), (Name + ": " + Cause).str()});
}

void Inputs::add(Input File) {
  if (Error Failure = checkReadable(File.Path))
    return refuse(File.Name, toString(std::move(Failure)));
  append_range(File.CompilerFlags, Line.CompilerFlags);
  Files.push_back(std::move(File));
}

void Inputs::addArgument(StringRef Path) {
  if (Path == "-") {
    if (Error Failure = addStream("<stdin>", fs::getStdinHandle()))
      refuse("<stdin>", toString(std::move(Failure)));
    return;
  }

  fs::file_status Status;
  if (std::error_code Failure = fs::status(Path, Status))
    return refuse(Path, Failure.message());
  if (fs::is_directory(Status))
    return addFolder(Path);
  if (fs::is_regular_file(Status) && !Path.starts_with("/dev/"))
    return addFile(Path, Line.Kind ? Line.Kind : kindByName(Path));

  Expected<fs::file_t> Stream = fs::openNativeFileForRead(Path);
  if (!Stream)
    return refuse(Path, toString(Stream.takeError()));
  if (Error Failure = addStream(Path, *Stream))
    refuse(Path, toString(std::move(Failure)));
  close(*Stream);
}

void Inputs::addFile(StringRef Path, std::optional<InputKind> Kind) {
  if (!Kind)
    return refuse(Path, "the suffix is none of .c, .cpp, .ll, .bc, .mlir and "
                        ".jscop; say what the file holds with --input-kind");
  add({*Kind, Path.str(), Path.str()});
}

void Inputs::addFolder(StringRef Path) {
  std::vector<std::string> Found, Folders = {Path.str()};
  while (!Folders.empty()) {
    std::string Folder = std::move(Folders.back());
    Folders.pop_back();
    std::error_code Failure;
    for (fs::directory_iterator At(Folder, Failure, /*follow_symlinks=*/false),
         End;
         !Failure && At != End; At.increment(Failure)) {
      const std::string &Entry = At->path();
      if (sys::path::filename(Entry).starts_with("."))
        continue;
      // A link to a folder is not followed, since it can form a cycle.
      if (At->type() == fs::file_type::directory_file)
        Folders.push_back(Entry);
      else if (kindByName(Entry) && !isHeader(Entry))
        Found.push_back(Entry);
    }
    if (Failure)
      refuse(Folder, Failure.message());
  }
  if (Found.empty())
    refuse(Path, "the folder holds no C, C++, .ll, .bc, .mlir or .jscop file");
  sort(Found);
  for (StringRef File : Found)
    addFile(File, kindByName(File));
}

/// A stream can be read only once, so the front end gets a copy.
Error Inputs::addStream(StringRef Name, fs::file_t Stream) {
  Expected<std::string> Text = readStream(Stream);
  if (!Text)
    return Text.takeError();
  InputKind Kind =
      Line.Kind.value_or(kindByName(Name).value_or(kindByContent(*Text)));

  int Descriptor = -1;
  SmallString<128> Copy;
  if (std::error_code Failure = fs::createTemporaryFile(
          "polycover", suffixOf(Kind), Descriptor, Copy))
    return createStringError("cannot make a temporary copy: " +
                             Failure.message());
  Temporaries.emplace_back(Copy);
  sys::RemoveFileOnSignal(Copy);
  raw_fd_ostream OS(Descriptor, /*shouldClose=*/true);
  OS << *Text;
  OS.close();
  if (std::error_code Failure = OS.error()) {
    OS.clear_error();
    return createStringError("cannot make a temporary copy: " +
                             Failure.message());
  }
  Copies[Name] = Copy.str();
  add({Kind, Name.str(), std::string(Copy), {"-iquote", "."}});
  return Error::success();
}

void Inputs::addFromDatabase() {
  std::string Database = databasePath(Line.BuildDirectory);
  Expected<std::vector<Input>> Sources = readCompileCommands(Database);
  if (!Sources)
    return Errors.push_back({Database, toString(Sources.takeError())});
  if (Line.Files.empty()) {
    if (Sources->empty())
      refuse(Database, "there is no entry for a C or C++ file");
    for (Input &File : *Sources)
      add(std::move(File));
    return;
  }

  std::vector<std::string> RealPaths;
  for (const Input &File : *Sources)
    RealPaths.push_back(realPath(File.Path));
  for (StringRef Path : Line.Files) {
    std::optional<InputKind> Kind = kindByName(Path);
    if (!fs::is_directory(Path) && !(Kind && isSource(*Kind))) {
      addArgument(Path);
      continue;
    }
    std::string Wanted = realPath(Path);
    bool IsFound = false;
    for (auto [File, Real] : zip(*Sources, RealPaths))
      if (Real == Wanted || StringRef(Real).starts_with(Wanted + "/")) {
        add(File);
        IsFound = true;
      }
    if (!IsFound)
      refuse(Path, "there is no entry for it in " + Database);
  }
}
