//===- Wording.cpp - Results in plain words -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Report/Wording.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;
using namespace polycover;

std::string polycover::describeVerdict(const ArrayResult &Array) {
  std::string Name = "'" + Array.Name + "'";
  switch (Array.Verdict) {
  case Coverage::Full:
    return Name + " is fully written";
  case Coverage::Partial:
    if (Array.MissedCount.empty())
      return Name + " is only partly written, at every size";
    return Name + " is only partly written: " + Array.MissedCount +
           (Array.MissedCount == "1" ? " element is" : " elements are") +
           " missed";
  case Coverage::Conditional:
    return Name + " is fully written when " + conditionOf(Array.FullWhen) +
           ", but not at every size";
  case Coverage::Unknown:
    return "cannot tell whether " + Name + " is fully written: " + Array.Reason;
  case Coverage::ReadOnly:
    return Name + " is never written here";
  }
  llvm_unreachable("not a verdict");
}

std::string polycover::describeMatmul(const Matmul &Product) {
  return "'" + Product.Statement + "' is the matrix product " + Product.C +
         " += " + Product.A + " * " + Product.B;
}

std::string polycover::describePlace(const Location &Loc,
                                     const UnitResult &Unit) {
  if (Loc.File.empty())
    return Unit.File;
  std::string Place = Loc.File;
  if (Loc.Line != 0)
    Place += ":" + std::to_string(Loc.Line);
  if (Loc.Line != 0 && Loc.Column != 0)
    Place += ":" + std::to_string(Loc.Column);
  return Place;
}

std::string polycover::describeUnmetRequirement(const ArrayResult &Array) {
  return "'" + Array.Name + "' is required to be full, but its coverage is " +
         nameOf(Array.Verdict).str();
}

StringRef polycover::explain(FindingKind Kind) {
  switch (Kind) {
  case FindingKind::Gap:
    return "An element that has to be written is never written.";
  case FindingKind::OutOfBounds:
    return "An access leaves its array, or a view that it goes through.";
  case FindingKind::UninitializedRead:
    return "An element is read before anything writes it.";
  case FindingKind::Race:
    return "Two iterations of a parallel loop write the same element.";
  case FindingKind::Overlap:
    return "An element is written twice, with no read in between.";
  case FindingKind::DeadWrite:
    return "All that a statement stores is overwritten before it can be read.";
  case FindingKind::PartlyDeadWrite:
    return "Only a part of a fill is needed; the rest is overwritten.";
  case FindingKind::MisalignedView:
    return "A view's byte offset is no multiple of its element's alignment.";
  }
  llvm_unreachable("not a kind of finding");
}

std::string polycover::counted(uint64_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

std::string polycover::printable(StringRef Text) {
  std::string Result;
  while (true) {
    StringRef Plain = Text.take_while(isPrint);
    Result += Plain;
    Text = Text.drop_front(Plain.size());
    if (Text.empty())
      return Result;

    const UTF8 *Next = Text.bytes_begin();
    UTF32 Letter = 0;
    size_t Length = 1;
    if (convertUTF8Sequence(&Next, Text.bytes_end(), &Letter,
                            strictConversion) != conversionOK) {
      Result += "<" + toHex(Text.take_front()) + ">";
    } else {
      Length = Next - Text.bytes_begin();
      if (sys::unicode::isPrintable(Letter))
        Result += Text.take_front(Length);
      else
        Result += "<U+" + utohexstr(Letter, /*LowerCase=*/false, 4) + ">";
    }
    Text = Text.drop_front(Length);
  }
}

std::string polycover::printableLines(StringRef Text) {
  std::string Result;
  for (Text = Text.rtrim(); !Text.empty();) {
    size_t End = Text.find_first_of("\n\t");
    Result += printable(Text.take_front(End).rtrim('\r'));
    Result += Text.substr(End, 1);
    Text = Text.substr(End).substr(1);
  }
  return Result;
}
