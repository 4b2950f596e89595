//===- Text.cpp - The text report -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Report/Report.h"
#include "polycover/Report/Wording.h"

using namespace llvm;
using namespace polycover;

static void writeLine(raw_ostream &OS, const Location &Loc, StringRef Level,
                      StringRef Message) {
  OS << printable(Loc.File);
  if (Loc.Line != 0)
    OS << ':' << Loc.Line << ':' << Loc.Column;
  OS << ": " << Level << ": " << printable(Message) << '\n';
}

void polycover::writeText(const Report &Run, Listing, raw_ostream &OS) {
  for (const UnitResult &Unit : Run.Units)
    for (const ArrayResult &Array : Unit.Arrays) {
      for (const Finding &Found : Array.Findings) {
        writeLine(OS, Found.Loc, "warning",
                  Found.Message + " [" + nameOf(Found.Kind).str() + "]");
        for (const Note &Detail : Found.Notes)
          writeLine(OS, Detail.Loc, "note", Detail.Message);
      }
      if (Array.FailsRequirement)
        writeLine(OS, Array.Loc, "error", describeUnmetRequirement(Array));
      writeLine(OS, Array.Loc, "remark", describeVerdict(Array));
    }
}

void polycover::writeErrors(const Report &Run, raw_ostream &OS) {
  for (const InputError &Error : Run.Errors)
    OS << "polycover: error: " << Error.Message << '\n';
}
