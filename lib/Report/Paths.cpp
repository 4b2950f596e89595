//===- Paths.cpp - Paths as reports show them -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polycover/Report/Paths.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using namespace llvm;

std::string polycover::absolutePath(StringRef Path, StringRef Directory) {
  SmallString<256> Result(sys::path::is_absolute(Path) ? "" : Directory);
  sys::path::append(Result, Path);
  // It stays relative if the working directory is gone.
  std::ignore = sys::fs::make_absolute(Result);
  sys::path::remove_dots(Result, /*remove_dot_dot=*/true);
  return std::string(Result);
}

std::string polycover::shortPath(StringRef Path, StringRef Directory) {
  std::string Absolute = absolutePath(Path, Directory);
  StringRef Inside = Absolute;
  if (Inside.consume_front(absolutePath(".")) && Inside.consume_front("/"))
    return Inside.str();
  return Absolute;
}

std::string polycover::relativePath(StringRef Path) {
  return std::filesystem::path(absolutePath(Path))
      .lexically_relative(absolutePath("."));
}

std::string polycover::realPath(StringRef Path) {
  SmallString<256> Real;
  return sys::fs::real_path(Path, Real) ? absolutePath(Path)
                                        : std::string(Real);
}
