//===- Library.h - What instructions and known functions do ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_LIBRARY_H
#define POLYCOVER_LIB_LLVM_LIBRARY_H

#include "polycover/LLVM/Source.h"
#include "polycover/Model/Model.h"
#include "llvm/IR/Instructions.h"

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

/// The name of the library function that \p Call calls, or nothing.
llvm::StringRef libraryName(const llvm::CallBase &Call);

/// Whether \p Call is a call to the library function \p Name.
bool isCallTo(const llvm::CallBase &Call, llvm::StringRef Name);

/// Whether \p Call may change what \p Pointer points to by setting `errno`.
bool maySetErrnoAt(const llvm::CallBase &Call, const llvm::Value &Pointer);

/// Whether \p Call is `strlen`, or is `strcpy` or the like.
bool measuresString(const llvm::CallBase &Call);
bool copiesString(const llvm::CallBase &Call);

/// Whether \p Call is `atoi` or the like, and whether it stores what it gets
/// from outside, as `scanf` and `fread` do.
bool parsesNumber(const llvm::CallBase &Call);
bool passesInputOn(const llvm::CallBase &Call);

/// Replaces \p Copy by a call that knows the \p Length of its string.
void setStringLength(llvm::CallBase &Copy, llvm::Value &Length);

/// For a call that can return any count: 0, or -1 if that is how it reports an
/// error.
std::optional<int64_t> lowestResult(const llvm::CallBase &Call);

/// The argument that the result of \p Call cannot exceed, as for `fread`.
const llvm::Value *limitOfResult(const llvm::CallBase &Call);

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
  /// For a store to a bit-field or a lane, the bits after Pointer that it sets.
  /// It is a certain touch of their bytes, and a possible one of all it stores.
  std::optional<BitRange> Bits;
};

/// All that \p I does to memory that the program can name; nothing if \p I is a
/// call whose effects are not known. A known call keeps no pointer, but it may
/// return one into its first argument.
std::optional<llvm::SmallVector<Touch, 2>>
knownTouches(const llvm::Instruction &I);

/// Whether \p Load only fetches the neighbours of a bit-field or of a vector
/// lane in order to put them back, or fetches a whole record with its padding.
bool needsNoValue(const llvm::LoadInst &Load);

/// For a store to a bit-field or to a vector's lane, the bits that it certainly
/// sets.
std::optional<BitRange> replacedPart(const llvm::StoreInst &Store);

/// `store`, `load` or the name of the callee.
std::string statementName(const llvm::Instruction &I);

/// "the call to 'receive' at line 12"
std::string describe(const llvm::Instruction &I);

/// "the call to 'receive' at line 12 may write it"
std::string mayTouch(const llvm::Instruction &I, AccessKind Kind);

} // namespace polycover

#endif // POLYCOVER_LIB_LLVM_LIBRARY_H
