//===- UserSizes.h - What the user says of sizes --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_MODEL_USERSIZES_H
#define POLYCOVER_MODEL_USERSIZES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include "isl/isl-noexceptions.h"
#include <string>
#include <vector>

namespace polycover {

/// The values of --extent, --assume and --region, as they were typed.
struct SizeOptions {
  std::vector<std::string> Extents;
  std::vector<std::string> Assumptions;
  std::vector<std::string> Regions;
};

/// SizeOptions, parsed in one isl context. Importers apply the extents and
/// substitute fixed values; the analysis applies the rest.
class UserSizes {
public:
  /// Nothing is said.
  UserSizes() = default;

  static llvm::Expected<UserSizes> parse(isl::ctx Ctx,
                                         const SizeOptions &Options);

  /// { [size] } for each dimension of \p Array; empty if none was given.
  llvm::ArrayRef<isl::pw_aff> extentOf(llvm::StringRef Array) const;

  /// { Element[] }: the part of \p Array that has to be covered, or null.
  isl::set regionOf(llvm::StringRef Array) const;

  /// { : }: the assumed sizes, or null.
  const isl::set &assumed() const { return Assumed; }

  /// The one value that the assumptions leave to \p Parameter, or null.
  isl::val fixedValue(llvm::StringRef Parameter) const;

  /// The arrays that the options name, sorted.
  std::vector<std::string> arrayNames() const;

private:
  llvm::StringMap<std::vector<isl::pw_aff>> Extents;
  llvm::StringMap<isl::set> Regions;
  isl::set Assumed;
};

} // namespace polycover

#endif // POLYCOVER_MODEL_USERSIZES_H
