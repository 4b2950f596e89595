//===- CommandLine.h - The options of polycover ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_DRIVER_COMMANDLINE_H
#define POLYCOVER_LIB_DRIVER_COMMANDLINE_H

#include "polycover/Driver/FrontEnd.h"
#include "polycover/Report/Report.h"

namespace polycover {

enum class Action { Check, PrintHelp, PrintVersion };
enum class Format { Text, JSON, SARIF, HTML };
enum class ColorChoice { Auto, Always, Never };

struct CommandLine {
  Action Task = Action::Check;

  std::vector<std::string> Files;
  std::string BuildDirectory;
  std::vector<std::string> CompilerFlags;
  std::optional<InputKind> Kind;

  Request Asked;
  std::set<FindingKind> Failing = defaultFailingKinds();
  /// 0 for all cores.
  unsigned Jobs = 0;
  /// In seconds; 0 for no limit.
  unsigned Timeout = 0;

  Format Style = Format::Text;
  std::string Output = "-";
  ColorChoice Color = ColorChoice::Auto;
  Listing Listed = Listing::Notable;
  bool AllSets = false;
  bool Stats = false;
};

/// Refuses every bad value that can be told without reading a file.
llvm::Expected<CommandLine> parseCommandLine(int Argc, char **Argv);

llvm::StringRef helpText();

} // namespace polycover

#endif // POLYCOVER_LIB_DRIVER_COMMANDLINE_H
