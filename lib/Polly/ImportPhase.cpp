//===- ImportPhase.cpp - Polly's import-jscop, made safe ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Polly's importer trusts the file's structure, prints its complaints and then
// aborts. So our own reader sees the file first, and Polly gets a clean copy
// with its standard error captured and its abort caught.
//
//===----------------------------------------------------------------------===//

#include "ImportPhase.h"
#include "Detection.h"
#include "polly/JSONExporter.h"
#include "polycover/JSCoP/Importer.h"
#include "polycover/Support/Files.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"
#include "isl/options.h"
#include <unistd.h>

using namespace llvm;
using namespace polycover;

static std::string &importDirectory() {
  return pollyOption<std::string>("polly-import-jscop-dir");
}

static std::string &importPostfix() {
  return pollyOption<std::string>("polly-import-jscop-postfix");
}

/// As Region::getNameStr, but the way Polly spells it in a file's name.
static std::string fileName(const Region &R) {
  std::string Name;
  raw_string_ostream OS(Name);
  OS << R.getEntry()->getParent()->getName() << "___";
  R.getEntry()->printAsOperand(OS, /*PrintType=*/false);
  OS << "---";
  if (R.getExit())
    R.getExit()->printAsOperand(OS, /*PrintType=*/false);
  else
    OS << "FunctionExit";
  return Name + ".jscop";
}

std::string polycover::jscopPath(const Region &R, const PollyOptions &Options) {
  SmallString<128> Path(Options.JSCoPDirectory.empty()
                            ? importDirectory()
                            : Options.JSCoPDirectory);
  sys::path::append(Path, fileName(R));
  StringRef Postfix =
      Options.JSCoPPostfix.empty() ? importPostfix() : Options.JSCoPPostfix;
  return (Path + (Postfix.empty() ? "" : ".") + Postfix).str();
}

static MutableArrayRef<json::Value> listOf(json::Value &Owner, StringRef Key) {
  json::Array *List = Owner.getAsObject()->getArray(Key);
  if (!List)
    return {};
  return {List->data(), List->size()};
}

Expected<JSCoPFile> JSCoPFile::read(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return createStringError("cannot read '" + Path +
                             "': " + File.getError().message());
  IslContext Ctx;
  if (Error Problem = importJSCoP(Ctx, **File, UserSizes()).takeError())
    return Problem;

  StringRef Text = withoutByteOrderMark((*File)->getBuffer());
  Expected<json::Value> Root = json::parse(Text);
  if (!Root)
    return createFileError(Path, Root.takeError());
  for (json::Value &Array : listOf(*Root, "arrays"))
    for (json::Value &Size : listOf(Array, "sizes"))
      if (std::optional<int64_t> Number = Size.getAsInteger())
        Size = std::to_string(*Number);
  return JSCoPFile(Path, std::move(*Root));
}

bool JSCoPFile::usesLLVMNames() const {
  // Arrays that the file adds come last, and may have any name.
  auto FirstStartsWith = [&](StringRef Key, StringRef Prefix) {
    const json::Array *List = Root.getAsObject()->getArray(Key);
    return List && !List->empty() &&
           List->front()
               .getAsObject()
               ->getString("name")
               .value_or("")
               .starts_with(Prefix);
  };
  return FirstStartsWith("arrays", "MemRef_") ||
         FirstStartsWith("statements", "Stmt_");
}

/// Runs \p Work with standard error going to \p Log.
/// \returns false if it aborts or crashes.
static bool survives(function_ref<void()> Work, int Log) {
  int StandardError = dup(STDERR_FILENO);
  dup2(Log, STDERR_FILENO);
  CrashRecoveryContext::Enable();
  bool Survived = CrashRecoveryContext().RunSafely([&] {
    ScopedFatalErrorHandler Leave([](void *, const char *, bool) {
      remove_fatal_error_handler();
      CrashRecoveryContext::GetCurrent()->HandleExit(1);
    });
    Work();
  });
  remove_fatal_error_handler();
  CrashRecoveryContext::Disable();
  dup2(StandardError, STDERR_FILENO);
  close(StandardError);
  return Survived;
}

/// What Polly printed after announcing the file, on one line.
static std::string complaintIn(const Twine &Log) {
  auto Text = MemoryBuffer::getFile(Log);
  SmallVector<StringRef> Lines;
  if (Text)
    (*Text)->getBuffer().split('\n').second.split(Lines, '\n', -1, false);
  return Lines.empty() ? "it does not fit the SCoP"
                       : StringRef(join(Lines, " ")).rtrim('.').str();
}

Error JSCoPFile::applyTo(polly::Scop &S) const {
  SmallString<128> Folder;
  if (std::error_code Code =
          sys::fs::createUniqueDirectory("polycover", Folder))
    return createFileError(Folder, Code);
  scope_exit Remove([&] { std::ignore = sys::fs::remove_directories(Folder); });

  std::string Copy = (Folder + "/" + fileName(S.getRegion())).str();
  if (Error Problem = writeToOutput(Copy, [&](raw_ostream &OS) {
        OS << Root;
        return Error::success();
      }))
    return Problem;
  std::string LogPath = (Folder + "/log").str();
  int Log = -1;
  if (std::error_code Code = sys::fs::openFileForWrite(LogPath, Log))
    return createFileError(LogPath, Code);

  SaveAndRestore Directory(importDirectory(), std::string(Folder));
  SaveAndRestore Postfix(importPostfix(), std::string());
  bool Imported = survives(
      [&] {
        auto Dependences = polly::runDependenceAnalysis(S);
        polly::runImportJSON(S, Dependences);
      },
      Log);
  close(Log);
  if (Imported)
    return Error::success();
  // The objects that were abandoned would make isl abort in the end.
  isl_options_set_on_error(S.getIslCtx().get(), ISL_ON_ERROR_CONTINUE);
  return createStringError("Polly cannot import '" + Path +
                           "': " + complaintIn(LogPath));
}
