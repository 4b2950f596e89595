//===- Output.cpp - Writes the report without doing harm ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Output.h"
#include "CompileCommands.h"
#include "InputKinds.h"
#include "polycover/Report/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace polycover;
namespace fs = llvm::sys::fs;

static Error cannotWrite(StringRef Path, const Twine &Cause) {
  return createStringError(
      "cannot write the report to " +
      (Path == "-" ? "standard output" : "'" + Path.str() + "'") + ": " +
      Cause);
}

static bool isInput(const CommandLine &Line, const Inputs &Found,
                    const fs::file_status &Output) {
  std::vector<std::string> Paths = Line.Files;
  for (const Input &File : Found.Files)
    Paths.push_back(File.Path);
  for (const InputError &Refused : Found.Errors)
    Paths.push_back(Refused.File);
  if (!Line.BuildDirectory.empty())
    Paths.push_back(databasePath(Line.BuildDirectory));
  return any_of(Paths, [&](const std::string &Path) {
    fs::file_status Status;
    std::error_code Failure = Path == "-"
                                  ? fs::status(fs::getStdinHandle(), Status)
                                  : fs::status(Path, Status);
    return !Failure && fs::equivalent(Status, Output);
  });
}

/// Headers and imported JSCoP files are inputs that no argument names.
static bool mayBeReadIndirectly(const CommandLine &Line, StringRef Path) {
  std::string Real = realPath(Path);
  std::optional<InputKind> Kind = kindByName(Real);
  if (Kind != InputKind::JSCoP)
    return Kind.has_value();
  return StringRef(Real).ends_with_insensitive(".jscop") ||
         StringRef(Real).ends_with(".jscop." + Line.Asked.JSCoPPostfix);
}

Error polycover::checkOutput(const CommandLine &Line, const Inputs &Found) {
  StringRef Path = Line.Output;
  if (Path == "-")
    return Error::success();
  fs::file_status Status;
  if (fs::status(Path, Status)) {
    std::string Folder = sys::path::parent_path(absolutePath(Path)).str();
    if (std::error_code Failure = fs::access(Folder, fs::AccessMode::Write))
      return cannotWrite(Path, Failure.message());
    return Error::success();
  }
  if (fs::is_directory(Status))
    return cannotWrite(Path, "it is a folder");
  if (!fs::is_regular_file(Status))
    return Error::success();
  if (isInput(Line, Found, Status))
    return cannotWrite(Path, "it is an input");
  if (mayBeReadIndirectly(Line, Path))
    return cannotWrite(Path, "it exists, and its suffix is that of an input");
  return Error::success();
}

static Error writeAndFlush(raw_fd_ostream &OS,
                           function_ref<void(raw_ostream &)> Write) {
  OS.SetBufferSize(1 << 16);
  Write(OS);
  OS.flush();
  std::error_code Failure = OS.error();
  OS.clear_error();
  return errorCodeToError(Failure);
}

static Error replaceFile(StringRef Path,
                         function_ref<void(raw_ostream &)> Write) {
  // Write through a link rather than over it.
  std::string Real = fs::exists(Path) ? realPath(Path) : Path.str();
  SmallString<256> Model = sys::path::parent_path(Real);
  sys::path::append(Model, ".polycover-%%%%%%%%");
  Expected<fs::TempFile> Draft = fs::TempFile::create(Model);
  if (!Draft)
    return Draft.takeError();
  raw_fd_ostream OS(Draft->FD, /*shouldClose=*/false);
  if (Error Failure = writeAndFlush(OS, Write))
    return joinErrors(std::move(Failure), Draft->discard());
  return Draft->keep(Real);
}

static Error writeInPlace(StringRef Path,
                          function_ref<void(raw_ostream &)> Write) {
  std::error_code Failure;
  raw_fd_ostream OS(Path, Failure, fs::OF_Append);
  return Failure ? errorCodeToError(Failure) : writeAndFlush(OS, Write);
}

Error polycover::writeOutput(StringRef Path,
                             function_ref<void(raw_ostream &)> Write) {
  bool IsStream = Path == "-" || Path == "/dev/stdout" ||
                  Path == "/dev/stderr" ||
                  (fs::exists(Path) && !fs::is_regular_file(Path));
  if (Error Failure =
          IsStream ? writeInPlace(Path, Write) : replaceFile(Path, Write))
    return cannotWrite(Path, toString(std::move(Failure)));
  return Error::success();
}
