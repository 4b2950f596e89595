//===- Source.h - LLVM values in the user's terms -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LLVM_SOURCE_H
#define POLYCOVER_LLVM_SOURCE_H

#include "polycover/Support/Location.h"
#include "llvm/ADT/SmallVector.h"
#include <cstdint>
#include <optional>
#include <string>

namespace llvm {
class CallBase;
class DIType;
class Function;
class Instruction;
class Value;
} // namespace llvm

namespace polycover {

/// The name in the source, without scope or parameter types.
std::string sourceName(const llvm::Function &F);

/// The variable that \p V is or is assigned to; without debug information, its
/// name in the IR, which is a number for an unnamed value.
std::string sourceName(const llvm::Value &V);

/// For code that was inlined from a system header, the place of the call.
Location locationOf(const llvm::Instruction &I);

bool isInSystemHeader(const llvm::Function &F);
bool isInSystemHeader(const llvm::Instruction &I);

/// The least and the greatest enumerator, if \p V is declared as an
/// enumeration.
std::optional<std::pair<int64_t, int64_t>>
declaredEnumerators(const llvm::Value &V);

/// Whether the source reads the integer \p V as unsigned; false if not known.
bool isDeclaredUnsigned(const llvm::Value &V);

/// Whether the callee's declaration makes \p Argument a pointer to const.
bool isDeclaredConst(const llvm::CallBase &Call, unsigned Argument);

/// The size of what the callee declares \p Argument to point to; 1 for `void`.
std::optional<uint64_t> declaredPointeeSize(const llvm::CallBase &Call,
                                            unsigned Argument);

/// Whether the callee declares \p Argument as a pointer to plain `char`.
bool isDeclaredString(const llvm::CallBase &Call, unsigned Argument);

struct ByteRange {
  uint64_t Begin = 0, End = 0;
};

struct BitRange {
  uint64_t Begin = 0, End = 0;
};

/// \p Scale times the product of \p Factors, which are unsigned integers.
struct Product {
  uint64_t Scale = 1;
  llvm::SmallVector<const llvm::Value *, 2> Factors;

  void multiplyBy(const llvm::Value &Factor);
};

enum class StorageKind { Stack, Heap, Global, Argument };

/// What the program declares of the storage that a root pointer points to.
struct Storage {
  StorageKind Kind = StorageKind::Argument;
  std::string Name;
  Location Loc;

  /// Declared as an array or reached through a pointer, so not a scalar or a
  /// struct that merely lives in memory.
  bool IsArray = false;
  /// Allocated here. An allocation that zeroes is fresh, and is also a fill.
  bool IsFresh = false;
  bool IsZeroed = false;

  /// In bytes; 0 if neither a declaration nor an access tells.
  uint64_t ElementSize = 0;
  /// The bytes of an element that belong to no field, sorted.
  llvm::SmallVector<ByteRange, 2> Padding;
  /// The element's type in the source, if known.
  const llvm::DIType *ElementType = nullptr;
  /// If that has bit-fields, the bits that belong to no field, sorted.
  std::optional<llvm::SmallVector<BitRange, 2>> PaddingBits;
  /// Some bytes cannot be told from padding: in a union, or without debug
  /// information.
  bool MayHidePadding = false;
  /// The storage is one struct that ends in a flexible array. Its elements are
  /// then bytes, and Padding is that of the struct.
  bool IsFlexibleStruct = false;

  /// The declared sizes of the inner dimensions, as far as they are known.
  llvm::SmallVector<Product, 2> InnerSizes;
  /// The size of the whole in bytes, if known.
  std::optional<Product> Bytes;
};

/// Describes a global variable, an `alloca`, a call that allocates or a pointer
/// argument; nothing for any other value. Names and types are found both
/// before and after scalars were promoted to registers.
std::optional<Storage> describeStorage(const llvm::Value &Root);

} // namespace polycover

#endif // POLYCOVER_LLVM_SOURCE_H
