//===- CompilerFlags.cpp - The user's flags, for our clang ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CompilerFlags.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

/// Flags that are dropped together with the argument that follows them.
static bool isDroppedPair(StringRef Flag) {
  static constexpr StringLiteral Pairs[] = {"-o",
                                            "--output",
                                            "-MF",
                                            "-MT",
                                            "-MQ",
                                            "-MJ",
                                            "--param",
                                            "-mllvm",
                                            "-Xlinker",
                                            "-Xassembler",
                                            "-dumpdir",
                                            "-dumpbase",
                                            "-aux-info",
                                            "-specs",
                                            "-wrapper",
                                            "-include-pch",
                                            "--serialize-diagnostics"};
  return is_contained(Pairs, Flag);
}

/// Flags that are kept with the argument that follows, whatever it looks like.
static bool isKeptPair(StringRef Flag) {
  static constexpr StringLiteral Pairs[] = {"-D",         "-U",
                                            "-I",         "-x",
                                            "-include",   "-imacros",
                                            "-isystem",   "-iquote",
                                            "-iprefix",   "-isysroot",
                                            "-idirafter", "--sysroot",
                                            "-target",    "-Xpreprocessor"};
  return is_contained(Pairs, Flag);
}

static bool isDropped(StringRef Flag) {
  static const Regex Pattern(
      // What is made, and the files that are written on the way.
      "^(-[cSEvw]|-###|-o.+|--output=.*|-M.*|-Wp,-M.*|-emit-.*|-fsyntax-only|"
      "--?save-temps.*|-ftime-.*|-fstack-usage|-fdump-.*|"
      "-f.*optimization-record.*|"
      // Diagnostics.
      "-W([^p].*|p[^,].*)?|-R.*|-pedantic.*|-f(no-)?(color-)?diagnostics.*|"
      // Optimization and debug information, which are ours to choose.
      "-O.*|--param=.*|-mtune=.*|-f(no-)?(fat-)?lto.*|-fwhole-program.*|"
      "-fvirtual-function-elimination|-g.*|-f(debug|file)-prefix-map=.*|"
      "-f(debug|file)-compilation-dir=.*|"
      // Instrumentation, which adds accesses that the source does not have.
      "-f(no-)?sanitize.*|-f(cs-)?profile.*|-f.*coverage.*|--?coverage|-pg?|"
      "-finstrument-.*|-fxray-.*|-ftrivial-auto-var-init.*|-ftrapv|"
      // Plugins and spec files of another compiler run.
      "-f(pass-)?plugin.*|--?specs=.*)$");
  return Pattern.match(Flag);
}

/// The number of arguments after which the `-Xclang` at the start of \p Flags
/// has loaded a precompiled header or a plugin; 0 if it does something else.
static size_t lengthOfLoad(ArrayRef<std::string> Flags) {
  bool Loads = Flags.size() >= 4 &&
               is_contained({"-include-pch", "-load", "-add-plugin", "-mllvm"},
                            Flags[1]);
  return Loads ? 4 : 0;
}

std::vector<std::string>
polycover::flagsForChecking(ArrayRef<std::string> Flags) {
  // What is left of `ccache gcc ...` starts with the compiler.
  Flags = Flags.drop_while([](StringRef Flag) {
    return !Flag.starts_with("-") && !Flag.starts_with("@");
  });

  std::vector<std::string> Kept;
  StringRef Level = "-O0";
  while (!Flags.empty()) {
    StringRef Flag = Flags.front();
    size_t Length = 1;
    bool Keep = false;
    if (Flag == "-Xclang") {
      Keep = lengthOfLoad(Flags) == 0;
      Length = Keep ? 2 : lengthOfLoad(Flags);
    } else if (isKeptPair(Flag) || isDroppedPair(Flag)) {
      Keep = isKeptPair(Flag);
      Length = 2;
    } else {
      Keep = !isDropped(Flag);
      if (Flag.starts_with("-O"))
        Level = Flag;
    }
    ArrayRef<std::string> Option = Flags.take_front(Length);
    if (Keep)
      append_range(Kept, Option);
    Flags = Flags.drop_front(Option.size());
  }

  if (Level == "-O0")
    Kept.insert(Kept.begin(), {"-U__OPTIMIZE__", "-D__NO_INLINE__"});
  else if (Level == "-Os" || Level == "-Oz")
    Kept.insert(Kept.begin(), "-D__OPTIMIZE_SIZE__");
  else if (Level == "-Ofast")
    Kept.insert(Kept.begin(), "-ffast-math");
  return Kept;
}

/// Whether \p Line is the driver's complaint about \p Flag.
static bool refuses(StringRef Line, StringRef Flag) {
  static const Regex Complaint(
      "^[^:]*: error: (unknown argument|unsupported|invalid)");
  if (!Complaint.match(Line))
    return false;
  size_t Equals = Flag.find('=');
  return Line.contains(("'" + Flag + "'").str()) ||
         (Equals != StringRef::npos &&
          Line.contains(("'" + Flag.take_front(Equals + 1) + "'").str()));
}

bool polycover::dropRefusedFlags(std::vector<std::string> &Flags,
                                 StringRef Diagnostics) {
  size_t Before = Flags.size();
  erase_if(Flags, [&](StringRef Flag) {
    return (Flag.starts_with("-f") || Flag.starts_with("-m")) &&
           any_of(split(Diagnostics, '\n'),
                  [&](StringRef Line) { return refuses(Line, Flag); });
  });
  return Flags.size() != Before;
}
