//===- InputKinds.cpp - Tells what a file holds ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "InputKinds.h"
#include "polycover/Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace polycover;

std::optional<InputKind> polycover::kindByName(StringRef Path) {
  if (sys::path::filename(Path).contains_insensitive(".jscop"))
    return InputKind::JSCoP;
  return StringSwitch<std::optional<InputKind>>(
             sys::path::extension(Path).lower())
      .Cases({".ll", ".bc"}, InputKind::LLVMIR)
      .Cases({".mlir", ".mlirbc"}, InputKind::MLIR)
      .Cases({".c", ".i", ".h"}, InputKind::C)
      .Cases({".cpp", ".cc", ".cxx", ".c++", ".ii", ".hpp", ".hh", ".hxx"},
             InputKind::CXX)
      .Default(std::nullopt);
}

bool polycover::isHeader(StringRef Path) {
  return is_contained({".h", ".hpp", ".hh", ".hxx"},
                      sys::path::extension(Path).lower());
}

InputKind polycover::kindByContent(StringRef Text) {
  if (Text.starts_with("BC\xC0\xDE"))
    return InputKind::LLVMIR;
  if (Text.starts_with("ML\xEFR"))
    return InputKind::MLIR;

  Text = withoutByteOrderMark(Text);
  for (Text = Text.ltrim(); Text.starts_with("//"); Text = Text.ltrim())
    Text = Text.split('\n').second;
  if (Text.empty() || is_contained("{[", Text.front()))
    return InputKind::JSCoP;

  StringRef Sigil = Text.take_front(isAlpha(Text.front()) ? 0 : 1);
  StringRef Word = Text.drop_front(Sigil.size()).take_while([](char Letter) {
    return isAlnum(Letter) || Letter == '_' || Letter == '.';
  });
  StringRef Rest = Text.drop_front(Sigil.size() + Word.size()).ltrim();
  if (Sigil.empty()) {
    if (is_contained({"define", "declare", "target", "source_filename"}, Word))
      return InputKind::LLVMIR;
    return Word == "module" || Word.contains('.') ? InputKind::MLIR
                                                  : InputKind::C;
  }
  if (is_contained({";", "@", "%", "$"}, Sigil))
    return InputKind::LLVMIR;
  // A generic operation, or an alias such as `#map =`.
  return Sigil == "\"" || Rest.starts_with("=") ? InputKind::MLIR
                                                : InputKind::C;
}

StringRef polycover::suffixOf(InputKind Kind) {
  switch (Kind) {
  case InputKind::JSCoP:
    return "jscop";
  case InputKind::LLVMIR:
    return "ll";
  case InputKind::C:
    return "c";
  case InputKind::CXX:
    return "cpp";
  case InputKind::MLIR:
    return "mlir";
  }
  llvm_unreachable("not a kind of input");
}
