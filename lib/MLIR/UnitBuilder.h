//===- UnitBuilder.h - From a function to arrays --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_MLIR_UNITBUILDER_H
#define POLYCOVER_LIB_MLIR_UNITBUILDER_H

#include "AccessBuilder.h"
#include "Validity.h"

namespace polycover::tracing {

/// Builds the model from the trace of one function.
class UnitBuilder {
public:
  UnitBuilder(Workbench &Bench, const UserSizes &UserSays, Purpose Goal,
              uint64_t Operations)
      : Bench(Bench), Goal(Goal), Operations(Operations),
        Lives(Bench.From, Goal), Sizes(Bench, UserSays) {}

  std::vector<Life> livesOf(const Root &Storage) {
    return Lives.livesOf(Storage);
  }

  /// Adds to an array, under its budget.
  using Extension = llvm::function_ref<void(AccessBuilder &, Array &)>;
  Array makeArray(const Life &Subject, Extension Extend = nullptr);

  /// All arrays that get a verdict.
  std::vector<Array> makeArrays();
  std::vector<ProductCandidate> makeProducts();

private:
  std::unique_ptr<AccessBuilder> choosePresentation(const Life &Subject);
  std::vector<Presentation> otherPresentations(const Life &Subject,
                                               const AccessBuilder &Plain);
  void fill(const Life &Subject, Array &Result, Extension Extend);
  void addHandOns(const Life &Subject, AccessBuilder &Builder, Array &Result);
  void addJudgedSizes(const Life &Subject, AccessBuilder &Builder,
                      Array &Result);
  void addPlacements(const Life &Subject, AccessBuilder &Builder,
                     Array &Result);
  bool mayShareMemory(const Root &Storage, AccessBuilder &Builder);
  std::string nameOf(const Root &Storage);

  Workbench &Bench;
  Purpose Goal;
  uint64_t Operations;
  LifeFinder Lives;
  Validity Sizes;
  llvm::DenseMap<const Root *, std::string> Names;
};

} // namespace polycover::tracing

#endif // POLYCOVER_LIB_MLIR_UNITBUILDER_H
