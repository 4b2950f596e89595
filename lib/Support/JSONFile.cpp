//===- JSONFile.cpp - Reads JSON that people saved ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Support/JSONFile.h"
#include "polycover/Support/Files.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

using namespace llvm;
using namespace polycover;

using Value = JSONFile::Value;

SmallVector<const Value *, 16> Value::children() const {
  SmallVector<const Value *, 16> Children;
  for (const Value *Child = this + 1; Child < this + Span; Child += Child->Span)
    Children.push_back(Child);
  return Children;
}

namespace {
/// Lists the values as RapidJSON meets them. The methods' names are its own.
// NOLINTBEGIN(*-identifier-naming,*-shadowing-base-method)
struct Lister : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Lister> {
  Lister(std::vector<Value> &Values, const char *Start)
      : Values(Values), Last(Start) {}

  bool Null() { return add(Value::Null); }
  bool Bool(bool) { return add(Value::Boolean); }
  /// Keys and numbers arrive here too.
  bool String(const char *Text, unsigned Length, bool) {
    Values.push_back({Value::Text, 1, {Last = Text, Length}});
    return true;
  }
  bool StartObject() { return open(Value::Object); }
  bool StartArray() { return open(Value::List); }
  bool EndObject(unsigned) { return close(); }
  bool EndArray(unsigned) { return close(); }

  /// Only text has a place of its own; the rest take that of the text before.
  bool add(decltype(Value::Kind) Kind) {
    Values.push_back({Kind, 1, {Last, 0}});
    return true;
  }
  bool open(decltype(Value::Kind) Kind) {
    Open.push_back(Values.size());
    return add(Kind) && Open.size() <= MaxJSONNesting;
  }
  bool close() {
    size_t Start = Open.pop_back_val();
    Values[Start].Span = Values.size() - Start;
    if (Values[Start].Span > 1)
      Values[Start].Source = Values[Start + 1].Source;
    return true;
  }

  std::vector<Value> &Values;
  const char *Last;
  SmallVector<size_t> Open;
};
// NOLINTEND(*-identifier-naming,*-shadowing-base-method)
} // namespace

Expected<std::unique_ptr<JSONFile>> JSONFile::parse(MemoryBufferRef File) {
  auto Result = std::make_unique<JSONFile>();
  Result->Name = File.getBufferIdentifier();
  std::string &Text = Result->Text;
  StringRef Bytes = File.getBuffer();
  ArrayRef<char> Raw(Bytes.data(), Bytes.size());
  if (!hasUTF16ByteOrderMark(Raw)) {
    Text = withoutByteOrderMark(Bytes);
  } else if (!convertUTF16ToUTF8String(Raw, Text)) {
    return createStringError(Result->Name + ": not valid UTF-16");
  }
  for (size_t At = 0; At <= Text.size();
       At = std::min(Text.find('\n', At), Text.size()) + 1)
    Result->LineStarts.push_back(At);

  auto FailAt = [&](size_t Offset, const Twine &Cause) {
    return Result->error(StringRef(Text).substr(Offset), "invalid JSON", Cause);
  };
  if (size_t Offset = Text.find('\0'); Offset != std::string::npos)
    return FailAt(Offset, "a null character; save the file as UTF-8");
  if (size_t Offset = 0; !json::isUTF8(Text, &Offset))
    return FailAt(Offset, "not UTF-8; save the file as UTF-8");

  rapidjson::InsituStringStream Stream(Text.data());
  Lister Handler(Result->Values, Text.data());
  rapidjson::ParseResult Parsed =
      rapidjson::Reader()
          .Parse<rapidjson::kParseInsituFlag |
                 rapidjson::kParseNumbersAsStringsFlag>(Stream, Handler);
  if (Parsed.Code() == rapidjson::kParseErrorTermination)
    return FailAt(Parsed.Offset(),
                  "nested deeper than the limit of " + Twine(MaxJSONNesting));
  if (Parsed.IsError())
    return FailAt(Parsed.Offset(),
                  StringRef(rapidjson::GetParseError_En(Parsed.Code()))
                      .rtrim('.')
                      .lower());
  return Result;
}

Location JSONFile::locate(StringRef Slice) const {
  size_t Offset = Slice.data() - Text.data();
  size_t Line = upper_bound(LineStarts, Offset) - LineStarts.begin();
  return {Name, unsigned(Line), unsigned(Offset - LineStarts[Line - 1] + 1)};
}

Error JSONFile::error(StringRef Slice, const Twine &Field,
                      const Twine &Cause) const {
  Location Loc = locate(Slice);
  return createStringError(Name + ":" + Twine(Loc.Line) + ":" +
                           Twine(Loc.Column) + ": " + Field + ": " + Cause);
}

void FieldReader::fail(const Value &At, const Twine &Field,
                       const Twine &Cause) {
  if (!Fault)
    Fault = File.error(At.Source, Field, Cause);
}

bool FieldReader::expect(const Value *Found, decltype(Value::Kind) Kind,
                         const Twine &Field) {
  if (Found && Found->Kind != Kind)
    fail(*Found, Field,
         Kind == Value::Text   ? "expected a string"
         : Kind == Value::List ? "expected a list"
                               : "expected an object");
  return Found && Found->Kind == Kind;
}

const Value *FieldReader::find(Object In, StringRef Key, Presence Needed) {
  if (In.Self.Kind != Value::Object) {
    expect(&In.Self, Value::Object, "top level");
    return nullptr;
  }
  const Value *Found = nullptr;
  const Value *End = &In.Self + In.Self.Span;
  for (const Value *Name = &In.Self + 1; Name < End; Name += 1 + Name[1].Span) {
    if (Name->Source != Key)
      continue;
    if (Found)
      fail(*Name, In.Path + Key, "is given twice");
    Found = Name + 1;
  }
  if (Needed == Required && (!Found || Found->Kind == Value::Null))
    fail(In.Self, In.Path + Key, "is missing");
  return Found && Found->Kind != Value::Null ? Found : nullptr;
}

std::optional<StringRef> FieldReader::text(Object In, StringRef Key,
                                           Presence Needed) {
  const Value *Found = find(In, Key, Needed);
  return expect(Found, Value::Text, In.Path + Key)
             ? std::optional(Found->Source)
             : std::nullopt;
}

std::optional<SmallVector<StringRef>>
FieldReader::texts(Object In, StringRef Key, Presence Needed) {
  const Value *List = find(In, Key, Needed);
  if (!expect(List, Value::List, In.Path + Key))
    return std::nullopt;
  SmallVector<StringRef> Texts;
  for (const Value *Element : List->children())
    if (expect(Element, Value::Text,
               In.Path + Key + "[" + Twine(Texts.size()) + "]"))
      Texts.push_back(Element->Source);
  return Texts;
}

void FieldReader::forEachObject(const Value *List, const Twine &Field,
                                function_ref<void(Object)> Visit) {
  if (!expect(List, Value::List, Field))
    return;
  for (auto [Index, Element] : enumerate(List->children()))
    if (!Fault &&
        expect(Element, Value::Object, Field + "[" + Twine(Index) + "]"))
      Visit({*Element, Field + "[" + Twine(Index) + "]."});
}
