//===- polycover-mlir.cpp - The front end for MLIR ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Parser/Parser.h"
#include "polycover/Driver/FrontEnd.h"
#include "polycover/MLIR/Importer.h"
#include "polycover/Support/Files.h"
#include "llvm/Support/ThreadPool.h"

using namespace llvm;
using namespace polycover;

/// MLIR's parser recurses on brackets, and has no limit of its own.
static constexpr unsigned MaxNesting = 1000;

static Error checkNesting(StringRef Text, StringRef File) {
  unsigned Depth = 0;
  for (size_t At = 0; At < Text.size(); ++At) {
    char Letter = Text[At];
    if (Letter == '"')
      for (++At; At < Text.size() && Text[At] != '"' && Text[At] != '\n'; ++At)
        At += Text[At] == '\\';
    else if (Letter == '/' && Text.substr(At).starts_with("//"))
      At = std::min(Text.find('\n', At), Text.size());
    else if (Letter == ')' || Letter == ']' || Letter == '}')
      Depth -= Depth > 0;
    else if ((Letter == '(' || Letter == '[' || Letter == '{') &&
             ++Depth > MaxNesting)
      return createStringError(
          File + ":" + Twine(Text.take_front(At).count('\n') + 1) +
          ": error: brackets are nested deeper than the limit of " +
          Twine(MaxNesting));
  }
  return Error::success();
}

static Expected<mlir::OwningOpRef<mlir::ModuleOp>>
parse(MemoryBufferRef Text, mlir::MLIRContext &Context, SourceNames &Names) {
  StringRef File = Text.getBufferIdentifier();
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(Text), {});
  std::string Diagnostics;
  raw_string_ostream OS(Diagnostics);
  mlir::SourceMgrDiagnosticHandler Handler(Sources, &Context, OS);
  Context.printOpOnDiagnostic(false);

  bool IsText = !mlir::isBytecode(Text);
  if (IsText) {
    if (Error Failure = checkNesting(Text.getBuffer(), File))
      return Failure;
    Names.addFile(File, Text);
  }
  mlir::Block Parsed;
  mlir::ParserConfig Config(&Context);
  mlir::AsmParserState State;
  bool HasLocations = IsText && Text.getBuffer().contains("loc(");
  mlir::OwningOpRef<mlir::ModuleOp> Module;
  if (succeeded(HasLocations
                    ? mlir::parseAsmSourceFile(Sources, &Parsed, Config, &State)
                    : mlir::parseSourceFile(Sources, &Parsed, Config))) {
    Names.addParsed(State);
    Module =
        mlir::detail::constructContainerOpForParserIfNecessary<mlir::ModuleOp>(
            &Parsed, &Context, mlir::FileLineColLoc::get(&Context, File, 0, 0));
  }
  if (Module)
    return Module;
  // With locations of its own, or as bytecode, the file may go unnamed.
  StringRef Message = StringRef(Diagnostics).rtrim();
  return createStringError(Message.starts_with(File)
                               ? Message.str()
                               : (File + ": invalid MLIR: " + Message).str());
}

static Expected<std::vector<UnitResult>>
check(const Input &File, const Request &Asked,
      const mlir::DialectRegistry &Registry) {
  auto Buffer = MemoryBuffer::getFile(File.Path);
  if (!Buffer)
    return createStringError(
        File.Name + ": error: cannot read it: " + Buffer.getError().message());
  StringRef Text = withoutByteOrderMark((*Buffer)->getBuffer());

  DefaultThreadPool Threads(hardware_concurrency(Asked.Threads));
  mlir::MLIRContext Context(Registry, mlir::MLIRContext::Threading::DISABLED);
  mlir::DialectRegistry Needed;
  addImporterDialects(Needed);
  for (StringRef Name : Needed.getDialectNames())
    Context.getOrLoadDialect(Name);
  if (Asked.Threads > 1)
    Context.setThreadPool(Threads);

  ModuleFacts Facts;
  auto Module = parse({Text, File.Name}, Context, Facts.Names);
  if (!Module)
    return Module.takeError();
  return attributeTo(File, checkFunctions(Module->get(), Facts, Asked.Check));
}

int main(int Argc, char **Argv) {
  mlir::DialectRegistry Registry;
  mlir::registerAllDialects(Registry);
  mlir::registerAllExtensions(Registry);
  return serveFrontEnd(Argc, Argv,
                       [&](const Input &File, const Request &Asked) {
                         return check(File, Asked, Registry);
                       });
}
