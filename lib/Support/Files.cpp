//===- Files.cpp - Reads files of a bounded size --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Support/Files.h"

using namespace llvm;
using namespace polycover;
namespace fs = llvm::sys::fs;

static Error tooLarge() {
  return createStringError("larger than the limit of " +
                           Twine(MaxFileSize >> 20) + " MiB");
}

Error polycover::checkReadable(StringRef Path) {
  fs::file_status Status;
  if (std::error_code Failure = fs::status(Path, Status))
    return errorCodeToError(Failure);
  if (!fs::is_regular_file(Status))
    return createStringError("not a regular file");
  return Status.getSize() > MaxFileSize ? tooLarge() : Error::success();
}

Expected<std::unique_ptr<MemoryBuffer>> polycover::readFile(StringRef Path) {
  if (Error Failure = checkReadable(Path))
    return Failure;
  return errorOrToExpected(MemoryBuffer::getFile(Path));
}

Expected<std::string> polycover::readStream(fs::file_t Stream) {
  std::string Text;
  char Chunk[1 << 16];
  while (true) {
    Expected<size_t> Size = fs::readNativeFile(Stream, Chunk);
    if (!Size)
      return Size.takeError();
    if (*Size == 0)
      return Text;
    if (Text.size() + *Size > MaxFileSize)
      return tooLarge();
    Text.append(Chunk, *Size);
  }
}

StringRef polycover::withoutByteOrderMark(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  return Text;
}
