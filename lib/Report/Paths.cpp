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

  // After a link, `..` does not lead back to where the link is.
  auto [Before, After] = Result.str().rsplit("/../");
  if (SmallString<256> Real;
      !After.empty() && !sys::fs::real_path(Before + "/..", Real)) {
    sys::path::append(Real, After);
    Result = Real;
  }
  sys::path::remove_dots(Result, /*remove_dot_dot=*/true);
  return std::string(Result);
}

std::string polycover::realPath(StringRef Path) {
  SmallString<256> Real;
  return sys::fs::real_path(Path, Real) ? absolutePath(Path)
                                        : std::string(Real);
}

std::string polycover::relativePath(StringRef Path) {
  using std::filesystem::path;
  path Relative =
      path(absolutePath(Path)).lexically_relative(absolutePath("."));
  // The two may only seem apart, because one is spelled through a link.
  if (!Relative.empty() && *Relative.begin() == "..")
    Relative = path(realPath(Path)).lexically_relative(realPath("."));
  return Relative;
}

std::string polycover::shortPath(StringRef Path, StringRef Directory) {
  std::string Absolute = absolutePath(Path, Directory);
  std::string Relative = relativePath(Absolute);
  return Relative.empty() || StringRef(Relative).starts_with("../") ? Absolute
                                                                    : Relative;
}
