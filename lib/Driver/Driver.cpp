//===- Driver.cpp - The polycover command ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Driver/Driver.h"
#include "JSCoPFrontEnd.h"
#include "Output.h"
#include "Run.h"
#include "polycover/Report/Counters.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"

using namespace llvm;
using namespace polycover;

namespace {
enum ExitStatus { NothingFailed = 0, CheckFailed = 1, BadInput = 2 };
} // namespace

static void chooseColors(raw_ostream &OS, ColorChoice Choice) {
  bool IsUnwanted = !sys::Process::GetEnv("NO_COLOR").value_or("").empty();
  OS.enable_colors(
      Choice == ColorChoice::Always ||
      (Choice == ColorChoice::Auto && !IsUnwanted && OS.has_colors()));
}

static int refuse(Error Failure) {
  Report Run;
  Run.Errors.push_back({"", toString(std::move(Failure))});
  writeErrors(Run, errs());
  return BadInput;
}

static void quitForLackOfMemory(void *, const char *, bool) {
  errs() << "polycover: error: out of memory\n";
  sys::RunInterruptHandlers();
  std::_Exit(BadInput);
}

static void writeReport(const CommandLine &Line, const Report &Run,
                        raw_ostream &OS) {
  switch (Line.Style) {
  case Format::Text:
    chooseColors(OS, Line.Color);
    return writeText(Run, Line.Listed, OS);
  case Format::JSON:
    return writeJSON(Run, OS);
  case Format::SARIF:
    return writeSARIF(Run, OS);
  case Format::HTML:
    return writeHTML(Run, OS);
  }
}

static int check(const CommandLine &Line, StringRef Driver) {
  chooseColors(errs(), Line.Color);
  Inputs Found(Line);
  if (Error Failure = checkOutput(Line, Found))
    return refuse(std::move(Failure));

  Report Run = checkInputs(Line, Found, Driver);
  writeErrors(Run, errs());
  if (Error Failure = writeOutput(
          Line.Output, [&](raw_ostream &OS) { writeReport(Line, Run, OS); }))
    return refuse(std::move(Failure));

  if (Line.Stats) {
    Counters Totals;
    for (const UnitResult &Unit : Run.Units)
      Totals.add(Unit);
    Totals.print(errs());
  }
  if (!Run.Errors.empty())
    return BadInput;
  return Run.fails() ? CheckFailed : NothingFailed;
}

int polycover::runDriver(int Argc, char **Argv) {
  install_bad_alloc_error_handler(quitForLackOfMemory);
  install_out_of_memory_new_handler();
  if (Argc == 2 && StringRef(Argv[1]).starts_with("--serve="))
    return serveFrontEnd(Argc, Argv, checkJSCoP);

  chooseColors(errs(), ColorChoice::Auto);
  Expected<CommandLine> Line = parseCommandLine(Argc, Argv);
  if (!Line)
    return refuse(Line.takeError());
  if (Line->Task == Action::Check)
    return check(*Line, sys::fs::getMainExecutable(Argv[0], nullptr));
  if (Line->Task == Action::PrintHelp)
    outs() << helpText();
  else
    outs() << "polycover " POLYCOVER_VERSION " (LLVM " LLVM_VERSION_STRING
              ")\n";
  return NothingFailed;
}
