//===- Inputs.h - From arguments to the files to check --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_DRIVER_INPUTS_H
#define POLYCOVER_LIB_DRIVER_INPUTS_H

#include "CommandLine.h"
#include "llvm/Support/FileUtilities.h"
#include <list>

namespace polycover {

/// The files that a command line names, in its order; folders are sorted.
class Inputs {
public:
  explicit Inputs(const CommandLine &Line);

  std::vector<Input> Files;
  std::vector<InputError> Errors;
  /// For standard input and pipes: the file that holds what was read, by name.
  llvm::StringMap<std::string> Copies;

private:
  void addArgument(llvm::StringRef Path);
  void addFolder(llvm::StringRef Path);
  void addFile(llvm::StringRef Path, std::optional<InputKind> Kind);
  llvm::Error addStream(llvm::StringRef Name, llvm::sys::fs::file_t Stream);
  void addFromDatabase();
  void add(Input File);
  void refuse(llvm::StringRef Name, const llvm::Twine &Cause);

  const CommandLine &Line;
  std::list<llvm::FileRemover> Temporaries;
};

} // namespace polycover

#endif // POLYCOVER_LIB_DRIVER_INPUTS_H
