//===- ScopSizes.h - A SCoP's parameters in the model's terms -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_POLLY_SCOPSIZES_H
#define POLYCOVER_LIB_POLLY_SCOPSIZES_H

#include "polly/ScopInfo.h"
#include "polycover/Model/Model.h"
#include "llvm/ADT/MapVector.h"

namespace polycover {

/// Gives Polly's parameters their source names. Polly reads each of them as a
/// signed integer.
class ScopSizes {
public:
  explicit ScopSizes(polly::Scop &S);

  /// These also take the names off the tuples.
  isl::set translate(const isl::set &Sizes);
  isl::map translate(const isl::map &Relation);
  isl::pw_aff translate(const isl::pw_aff &Value);

  struct Affine {
    /// { [value] }, computed without wrapping.
    isl::pw_aff Value;
    /// { : }: where the program's value may differ.
    isl::set Wraps;
  };
  /// Nothing if Polly cannot express \p Expression in the SCoP's parameters.
  std::optional<Affine> valueOf(const llvm::SCEV *Expression);

  /// Notes that the program reads \p Expression as unsigned.
  void markUnsigned(const llvm::SCEV *Expression);

  /// { : }: where all that Polly assumes holds, so that its relations are what
  /// the program does. Null if Polly has lost track of its assumptions.
  isl::set trusted();

  /// Turns \p Sizes, in Polly's reading, into the program's values. Unsigned
  /// values past the signed range are overestimated, and are never trusted.
  isl::set inProgramTerms(isl::set Sizes) const;

  /// The parameters that are no arguments of the function.
  std::vector<std::string> opaqueParameters() const;

private:
  struct Parameter {
    std::string Name;
    bool IsUnsigned = false;
  };
  Parameter &parameterFor(const llvm::SCEV *Expression);
  template <typename T, typename Setter> T rename(T Object, Setter SetId);

  polly::Scop &S;
  llvm::MapVector<const llvm::SCEV *, Parameter> Parameters;
};

} // namespace polycover

#endif // POLYCOVER_LIB_POLLY_SCOPSIZES_H
