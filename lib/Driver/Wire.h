//===- Wire.h - Requests and results as bytes -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Both ends are built from the same source, so the encoding has no names and no
// version. Each struct's fields are listed once, for both directions, in a
// structured binding: a field that is added to the struct and not to its list
// is a compile error.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_DRIVER_WIRE_H
#define POLYCOVER_LIB_DRIVER_WIRE_H

#include "polycover/Driver/FrontEnd.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/raw_ostream.h"
#include <optional>
#include <type_traits>

namespace polycover {

/// What became of one input: its units, or an error.
struct Outcome {
  std::vector<UnitResult> Units;
  std::optional<std::string> Error;

  static Outcome failure(const llvm::Twine &Message) {
    return {{}, Message.str()};
  }
  static Outcome of(llvm::Expected<std::vector<UnitResult>> Units) {
    if (!Units)
      return failure(llvm::toString(Units.takeError()));
    return {std::move(*Units), std::nullopt};
  }
};

namespace wire {

#define POLYCOVER_FIELDS(Type, ...)                                            \
  template <typename Coder> void fields(Coder &Code, Type &Self) {             \
    auto &[__VA_ARGS__] = Self;                                                \
    Code(__VA_ARGS__);                                                         \
  }

POLYCOVER_FIELDS(Checks, Coverage, Bounds, Reads, Overlap, DeadWrites, Matmul)
POLYCOVER_FIELDS(SizeOptions, Extents, Assumptions, Regions)
POLYCOVER_FIELDS(CheckOptions, Enabled, Sizes, Required, Budget, Sets, Pictures)
POLYCOVER_FIELDS(Request, Check, Phases, JSCoPDirectory, JSCoPPostfix, Threads)
POLYCOVER_FIELDS(Input, Kind, Name, Path, CompilerFlags, Directory)

POLYCOVER_FIELDS(Location, File, Line, Column)
POLYCOVER_FIELDS(Witness::Parameter, Name, Value)
POLYCOVER_FIELDS(Witness, Parameters, Element)
POLYCOVER_FIELDS(Note, Message, Loc)
POLYCOVER_FIELDS(Finding, Kind, Message, Loc, Example, Statements, Notes, Least,
                 Greatest, Needed)
POLYCOVER_FIELDS(Picture::Cell, Is, Writer)
POLYCOVER_FIELDS(Picture::Index, Value, FollowsBreak)
POLYCOVER_FIELDS(Picture::Mark, Row, Column)
POLYCOVER_FIELDS(Picture::Panel, Rows, Columns, Cells, Marks)
POLYCOVER_FIELDS(Picture::Writer, Statement, Loc)
POLYCOVER_FIELDS(Picture, Sizes, Slice, Writers, Detail, Overview)
POLYCOVER_FIELDS(ArrayResult, Name, Loc, Verdict, Reason, ReasonLoc, Extent,
                 Written, Missed, ExtentIsOpen, FullWhen, MissedCount, Example,
                 Findings, Skipped, FailsRequirement, HasNoValidSizes, Maps)
POLYCOVER_FIELDS(Matmul, Statement, C, A, B, Loc)
POLYCOVER_FIELDS(UnitResult, File, Name, Arrays, Matmuls, Parameters,
                 ModifiedWrites)
POLYCOVER_FIELDS(Outcome, Units, Error)

#undef POLYCOVER_FIELDS

class Encoder {
public:
  template <typename... Ts> void operator()(Ts &...Values) {
    (put(Values), ...);
  }
  std::string Bytes;

private:
  void put(std::string &Text) {
    putNumber(Text.size());
    Bytes += Text;
  }
  template <typename T> void put(std::vector<T> &Items) {
    putNumber(Items.size());
    for (T &Item : Items)
      put(Item);
  }
  template <typename T> void put(std::optional<T> &Item) {
    putNumber(Item.has_value());
    if (Item)
      put(*Item);
  }
  template <typename T> void put(T &Value) {
    if constexpr (std::is_class_v<T>)
      fields(*this, Value);
    else
      putNumber(static_cast<uint64_t>(Value));
  }
  void putNumber(uint64_t Number) {
    uint8_t Buffer[10];
    Bytes.append(Buffer, Buffer + llvm::encodeULEB128(Number, Buffer));
  }
};

class Decoder {
public:
  explicit Decoder(llvm::StringRef Bytes) : Rest(Bytes) {}
  template <typename... Ts> void operator()(Ts &...Values) {
    (get(Values), ...);
  }
  bool succeeded() const { return !Problem && Rest.empty(); }

private:
  void get(std::string &Text) {
    size_t Size = getSize();
    Text = Rest.take_front(Size);
    Rest = Rest.drop_front(Size);
  }
  template <typename T> void get(std::vector<T> &Items) {
    Items.resize(getSize());
    for (T &Item : Items)
      get(Item);
  }
  template <typename T> void get(std::optional<T> &Item) {
    if (getNumber())
      get(Item.emplace(T()));
  }
  template <typename T> void get(T &Value) {
    if constexpr (std::is_class_v<T>)
      fields(*this, Value);
    else
      Value = static_cast<T>(getNumber());
  }
  uint64_t getNumber() {
    unsigned Length = 0;
    uint64_t Number = llvm::decodeULEB128(Rest.bytes_begin(), &Length,
                                          Rest.bytes_end(), &Problem);
    Rest = Rest.drop_front(Length);
    return Number;
  }
  /// Each item takes at least one byte.
  size_t getSize() {
    uint64_t Size = getNumber();
    if (Size <= Rest.size())
      return Size;
    Problem = "more items than bytes";
    return 0;
  }

  llvm::StringRef Rest;
  const char *Problem = nullptr;
};

template <typename T> std::string encode(T Value) {
  Encoder Code;
  Code(Value);
  return std::move(Code.Bytes);
}

template <typename T> std::optional<T> decode(llvm::StringRef Bytes) {
  T Value;
  Decoder Code(Bytes);
  Code(Value);
  if (!Code.succeeded())
    return std::nullopt;
  return Value;
}

} // namespace wire
} // namespace polycover

#endif // POLYCOVER_LIB_DRIVER_WIRE_H
