//===- JSONWriter.h - JSON for any text -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_REPORT_JSONWRITER_H
#define POLYCOVER_LIB_REPORT_JSONWRITER_H

#include "llvm/Support/JSON.h"

namespace polycover {

/// Takes text from the input, which need not be valid UTF-8.
class JSONWriter : public llvm::json::OStream {
public:
  explicit JSONWriter(llvm::raw_ostream &OS) : OStream(OS, /*IndentSize=*/1) {}

  static std::string valid(llvm::StringRef Text) {
    return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
  }

  void text(llvm::StringRef Key, llvm::StringRef Text) {
    attribute(Key, valid(Text));
  }

  void textIfGiven(llvm::StringRef Key, llvm::StringRef Text) {
    if (!Text.empty())
      text(Key, Text);
  }

  void texts(llvm::StringRef Key, llvm::ArrayRef<std::string> Texts) {
    attributeArray(Key, [&] {
      for (const std::string &Text : Texts)
        value(valid(Text));
    });
  }

  /// \p Digits is an integer of any length.
  void integerIfGiven(llvm::StringRef Key, llvm::StringRef Digits) {
    if (Digits.empty())
      return;
    attributeBegin(valid(Key));
    rawValue(Digits);
    attributeEnd();
  }

  /// An array with one object for each of \p Items.
  template <typename Range, typename Function>
  void objects(llvm::StringRef Key, const Range &Items, Function WriteFields) {
    attributeArray(Key, [&] {
      for (const auto &Item : Items)
        object([&] { WriteFields(Item); });
    });
  }
};

} // namespace polycover

#endif // POLYCOVER_LIB_REPORT_JSONWRITER_H
