//===- Library.h - What instructions and known functions do ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_LIBRARY_H
#define POLYCOVER_LIB_LLVM_LIBRARY_H

#include "polycover/LLVM/Source.h"
#include "polycover/Model/Model.h"

namespace polycover {

/// Marks a declaration that stands for a function whose body is visible, and
/// which is no library function whatever its name.
inline constexpr const char *DefinedElsewhere = "polycover-defined";

enum class InitialContents {
  Unwritten,
  Zero,
  /// Those of the storage that the first argument points to, as for `realloc`.
  Moved,
  Unknown
};

struct Allocation {
  Product Bytes;
  InitialContents Contents = InitialContents::Unwritten;
};

/// What \p V allocates, if it is a call that does.
std::optional<Allocation> allocationBy(const llvm::Value &V);

/// Whether \p Call ends the life of what its first argument points to.
bool isDeallocation(const llvm::CallBase &Call);

/// Whether \p Call is a call to the library function \p Name.
bool isCallTo(const llvm::CallBase &Call, llvm::StringRef Name);

/// One way in which an instruction touches memory.
struct Touch {
  const llvm::Instruction *At = nullptr;
  AccessKind Kind = AccessKind::Read;
  /// Where it starts; null if it can be anywhere in the array.
  const llvm::Value *Pointer = nullptr;
  /// Its length; nothing if it can go on to the end of the array.
  std::optional<Product> Bytes;
  /// Why it may touch less, or not happen; empty if it is certain.
  std::string Doubt;
  bool IsFill = false;
  /// For a masked vector access, the mask. Bytes is then that of one lane.
  const llvm::Value *Mask = nullptr;
  bool IsByOtherName = false;
  /// The bytes after Pointer that come before its start.
  uint64_t Skipped = 0;
};

/// All that \p I does to memory that the program can name; nothing if \p I is a
/// call whose effects are not known. A known call keeps no pointer, but it may
/// return one into its first argument.
std::optional<llvm::SmallVector<Touch, 2>>
knownTouches(const llvm::Instruction &I);

/// For a store to a bit-field or to a vector's lane, the bytes that certainly
/// get new bits.
std::optional<ByteRange> replacedPart(const llvm::StoreInst &Store);

/// `store`, `load` or the name of the callee.
std::string statementName(const llvm::Instruction &I);

/// "the call to 'receive' at line 12"
std::string describe(const llvm::Instruction &I);

/// "the call to 'receive' at line 12 may write it"
std::string mayTouch(const llvm::Instruction &I, AccessKind Kind);

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_LIBRARY_H
