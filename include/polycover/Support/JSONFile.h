//===- JSONFile.h - Reads JSON that people saved --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Unlike llvm::json, it knows where each value stands, keeps numbers of any
// length exact, and needs a tenth of the memory. RapidJSON does the parsing.
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_SUPPORT_JSONFILE_H
#define POLYCOVER_SUPPORT_JSONFILE_H

#include "polycover/Support/Location.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <optional>
#include <vector>

namespace polycover {

inline constexpr unsigned MaxJSONNesting = 100;

class JSONFile {
public:
  struct Value {
    /// Numbers are text.
    enum { Null, Boolean, Text, List, Object } Kind = Null;
    /// The number of values from this one to the next that is not inside it.
    unsigned Span = 1;
    /// A slice of the file, which tells its place. Only for text is it whole.
    llvm::StringRef Source;

    /// The elements of a list; the keys and values, in turn, of an object.
    llvm::SmallVector<const Value *, 16> children() const;
  };

  /// Reads UTF-8, or UTF-16 with a byte-order mark.
  static llvm::Expected<std::unique_ptr<JSONFile>>
  parse(llvm::MemoryBufferRef File);

  const Value &root() const { return Values.front(); }

  Location locate(llvm::StringRef Slice) const;

  /// `file:line:column: Field: Cause`, at the place of \p Slice.
  llvm::Error error(llvm::StringRef Slice, const llvm::Twine &Field,
                    const llvm::Twine &Cause) const;

private:
  std::string Name;
  /// Strings are unescaped in place.
  std::string Text;
  std::vector<size_t> LineStarts;
  /// In the order of the file.
  std::vector<Value> Values;
};

/// Takes typed fields out of a file, and remembers the first that is missing or
/// of another type. Such a field reads as empty. A null counts as missing.
class FieldReader {
public:
  using Value = JSONFile::Value;
  enum Presence { Required, Optional };

  /// An object, and its path for messages, such as `statements[3].`
  struct Object {
    const Value &Self;
    const llvm::Twine &Path;
  };

  explicit FieldReader(const JSONFile &File) : File(File) {}

  const Value *find(Object In, llvm::StringRef Key, Presence Needed);
  std::optional<llvm::StringRef> text(Object In, llvm::StringRef Key,
                                      Presence Needed = Required);
  std::optional<llvm::SmallVector<llvm::StringRef>>
  texts(Object In, llvm::StringRef Key, Presence Needed);

  /// Visits the objects in \p List, which may be null.
  void forEachObject(const Value *List, const llvm::Twine &Field,
                     llvm::function_ref<void(Object)> Visit);

  llvm::Error takeError() {
    return Fault ? std::move(*Fault) : llvm::Error::success();
  }

private:
  bool expect(const Value *Found, decltype(Value::Kind) Kind,
              const llvm::Twine &Field);
  void fail(const Value &At, const llvm::Twine &Field,
            const llvm::Twine &Cause);

  const JSONFile &File;
  std::optional<llvm::Error> Fault;
};

} // namespace polycover

#endif // POLYCOVER_SUPPORT_JSONFILE_H
