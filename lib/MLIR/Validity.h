//===- Validity.h - The sizes at which an array exists --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_MLIR_VALIDITY_H
#define POLYCOVER_LIB_MLIR_VALIDITY_H

#include "Linearizer.h"
#include "polycover/Model/UserSizes.h"

namespace polycover::tracing {

/// Turns the facts of a trace into sets of sizes. An array gets only the facts
/// that are connected to its own parameters.
class Validity {
public:
  Validity(Workbench &Bench, const UserSizes &UserSays);

  /// The linear bounds that hold in all runs that count.
  const Exprs &known() const { return Known; }

  /// Sets the valid, certain and opaque sizes of \p Result. \p Context has the
  /// bounds under which it exists, and all its parameters.
  void apply(Domain Context, Array &Result);

private:
  struct Condition {
    const Fact *Source = nullptr;
    AtomList Parameters;
    /// Set if it is just these bounds on parameters.
    std::optional<Exprs> Plain;
    bool IsConverted = false;
    /// { : }: the sizes that it rules out, and those that it may. Null for
    /// none.
    isl::set RuledOut, Doubtful;
  };
  void convert(Condition &Each);
  bool onlyDefines(const Condition &Each, const AtomList &Used) const;
  llvm::SmallVector<Condition *> connect(AtomList &Parameters, bool &IsCut);
  isl::pw_aff extentFor(const Atom &Parameter) const;
  isl::set applyExtents(isl::set Valid);

  Workbench &Bench;
  const UserSizes &UserSays;
  bool HasOptions;
  std::vector<Condition> Conditions;
  /// The conditions on each parameter; those on none are under null.
  llvm::DenseMap<const Atom *, llvm::SmallVector<unsigned, 2>> ByParameter;
  /// The parameters that the user's options mention.
  AtomList Assumed;
  Exprs Known;
};

} // namespace polycover::tracing

#endif // POLYCOVER_LIB_MLIR_VALIDITY_H
