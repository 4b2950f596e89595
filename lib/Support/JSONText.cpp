//===- JSONText.cpp - Reads a JSON file -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Support/JSONText.h"

using namespace llvm;
using namespace polycover;

/// LLVM's parser recurses without a limit.
static bool nestsTooDeeply(StringRef Text) {
  int Depth = 0;
  bool InString = false;
  for (size_t At = 0; At < Text.size(); ++At) {
    char Letter = Text[At];
    if (Letter == '"')
      InString = !InString;
    else if (InString)
      At += Letter == '\\';
    else
      Depth +=
          (Letter == '[' || Letter == '{') - (Letter == ']' || Letter == '}');
    if (Depth > int(MaxJSONNesting))
      return true;
  }
  return false;
}

Expected<json::Value> polycover::parseJSONText(MemoryBufferRef File) {
  StringRef Name = File.getBufferIdentifier(), Text = File.getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  if (nestsTooDeeply(Text))
    return createStringError(Name + ": nested deeper than the limit of " +
                             Twine(MaxJSONNesting));
  Expected<json::Value> Document = json::parse(Text);
  if (!Document)
    return createStringError(Name + ": invalid JSON " +
                             toString(Document.takeError()));
  return Document;
}
