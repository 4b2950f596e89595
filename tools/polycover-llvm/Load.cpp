//===- Load.cpp - An input file as an LLVM module -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Load.h"
#include "CompilerFlags.h"
#include "polycover/Support/Files.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace polycover;

using ModuleOrError = Expected<std::unique_ptr<Module>>;

static Error errorIn(StringRef Name, const Twine &Cause) {
  return createStringError(Name + ": error: " + Cause);
}

/// As in `opt`, a module that names only its target gets that target's layout.
static std::optional<std::string> inferLayout(StringRef Target,
                                              StringRef Layout) {
  if (!Layout.empty() || Target.empty())
    return std::nullopt;
  return Triple(Target).computeDataLayout();
}

static ModuleOrError parse(StringRef Path, StringRef Name,
                           LLVMContext &Context) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return errorIn(Name, File.getError().message());
  StringRef Bytes = withoutByteOrderMark((*File)->getBuffer());
  SMDiagnostic Problem;
  if (std::unique_ptr<Module> M =
          parseIR(MemoryBufferRef(Bytes, Name), Problem, Context,
                  ParserCallbacks(inferLayout)))
    return M;
  std::string Message;
  raw_string_ostream OS(Message);
  Problem.print(nullptr, OS, /*ShowColors=*/false);
  return createStringError(StringRef(Message).rtrim());
}

static Error verify(Module &M, StringRef Name) {
  std::string Cause;
  raw_string_ostream OS(Cause);
  bool BrokenDebugInfo = false;
  if (!verifyModule(M, &OS, &BrokenDebugInfo)) {
    if (BrokenDebugInfo)
      StripDebugInfo(M);
    return Error::success();
  }
  std::string Place;
  for (const Function &F : M)
    if (Place.empty() && !F.isDeclaration() && verifyFunction(F))
      Place = (" in function '" + F.getName() + "'").str();
  return errorIn(Name, "invalid IR" + Place + ": " + StringRef(Cause).rtrim());
}

namespace {
/// Clang writes only the functions that are used, unless it is asked for all.
enum class Functions { Used, All };
} // namespace

static std::vector<std::string> clangCommand(const Input &File,
                                             ArrayRef<std::string> Flags,
                                             Functions Emit, StringRef Output) {
  bool IsC = File.Kind == InputKind::C;
  std::vector<std::string> Command = {POLYCOVER_CLANG, "-x", IsC ? "c" : "c++"};
  append_range(Command, Flags);
  // -O1 without its passes gives lifetimes and the types of callees'
  // parameters. Fortified headers would hide `memset` and its kin behind
  // wrappers.
  append_values(Command, "-c", "-emit-llvm", "-O1", "-Xclang",
                "-disable-llvm-passes", "-g", "-gdwarf-5", "-fstandalone-debug",
                "-fdebug-macro", "-fno-discard-value-names",
                "-Wp,-U_FORTIFY_SOURCE", "-Wno-everything",
                "-fno-crash-diagnostics");
  if (Emit == Functions::All)
    Command.emplace_back("-femit-all-decls");
  if (!File.Directory.empty())
    Command.push_back("-working-directory=" + File.Directory);
  else
    Command.emplace_back("-fdebug-compilation-dir=.");
  append_values(Command, "-o", Output.str(), "--", File.Path);
  return Command;
}

/// \returns clang's diagnostics if it fails.
static std::optional<std::string> run(ArrayRef<std::string> Command) {
  SmallString<128> Log;
  if (std::error_code Code =
          sys::fs::createTemporaryFile("polycover", "log", Log))
    return "cannot create a temporary file: " + Code.message();
  FileRemover RemoveLog(Log);
  std::string Failure;
  int Status = sys::ExecuteAndWait(
      Command.front(), SmallVector<StringRef>(Command), std::nullopt,
      {StringRef(), Log.str(), Log.str()}, 0, 0, &Failure);
  if (Status == 0)
    return std::nullopt;
  if (Status < 0)
    return Command.front() + ": " + Failure;
  auto Text = MemoryBuffer::getFile(Log);
  return Text ? (*Text)->getBuffer().rtrim().str() : Text.getError().message();
}

static bool isInMainFile(const Function &F) {
  const DISubprogram *Source = F.getSubprogram();
  if (!Source || !Source->getFile() || Source->isArtificial())
    return false;
  // The two can be spelled differently.
  return Source->getFile()->getChecksum() ==
         Source->getUnit()->getFile()->getChecksum();
}

/// Removes what the headers define and the file does not use.
static void dropUnusedHeaderCode(Module &M) {
  SmallVector<GlobalValue *> Own;
  for (Function &F : M)
    if (!F.isDeclaration() && isInMainFile(F))
      Own.push_back(&F);
  appendToCompilerUsed(M, Own);
  ModuleAnalysisManager Analyses;
  GlobalDCEPass().run(M, Analyses);
  SmallPtrSet<Constant *, 16> Added(llvm::from_range, Own);
  removeFromUsedLists(M, [&](Constant *C) { return Added.contains(C); });
  for (GlobalValue *F : Own)
    F->removeDeadConstantUsers();
}

static ModuleOrError compile(const Input &File, LLVMContext &Context) {
  SmallString<128> Output;
  if (std::error_code Code =
          sys::fs::createTemporaryFile("polycover", "bc", Output))
    return errorIn(File.Name,
                   "cannot create a temporary file: " + Code.message());
  FileRemover RemoveOutput(Output);

  std::vector<std::string> Flags = flagsForChecking(File.CompilerFlags);
  auto Run = [&](Functions Emit) {
    return run(clangCommand(File, Flags, Emit, Output));
  };
  std::optional<std::string> Errors = Run(Functions::All);
  while (Errors && dropRefusedFlags(Flags, *Errors))
    Errors = Run(Functions::All);
  // A header may hold a function that cannot be compiled for this target.
  if (Errors)
    Errors = Run(Functions::Used);
  if (Errors)
    return errorIn(File.Name, "clang cannot compile it\n" + *Errors);

  ModuleOrError M = parse(Output, File.Name, Context);
  if (M)
    dropUnusedHeaderCode(**M);
  return M;
}

ModuleOrError polycover::loadModule(const Input &File, LLVMContext &Context) {
  if (File.Kind != InputKind::LLVMIR)
    return compile(File, Context);
  ModuleOrError M = parse(File.Path, File.Name, Context);
  if (M)
    if (Error Problem = verify(**M, File.Name))
      return Problem;
  return M;
}
