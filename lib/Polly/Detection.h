//===- Detection.h - Finds the SCoPs of a function ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_POLLY_DETECTION_H
#define POLYCOVER_LIB_POLLY_DETECTION_H

#include "polly/ScopInfo.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include <memory>

namespace polycover {

/// The value of one of Polly's options that has no variable in its headers.
template <typename T> T &pollyOption(llvm::StringRef Name) {
  return static_cast<llvm::cl::opt<T> *>(
             llvm::cl::getRegisteredOptions().lookup(Name))
      ->getValue();
}

/// Promotes the scalars of \p F to registers, if no one has yet. Other IR stays
/// as it is, so that its SCoPs are the ones that `opt` exports.
void promoteScalars(llvm::Function &F);

/// The choices that change which SCoPs Polly finds, and so their names.
struct DetectionStyle {
  /// Splits the entry block, which cannot be undone.
  bool Prepares = true;
  bool AllowsFullFunction = false;
};

/// The SCoPs of one function, with the analyses that they refer to.
class Detection {
public:
  Detection(llvm::Function &F, DetectionStyle Style);
  ~Detection();

  /// In the order of their entry blocks.
  llvm::ArrayRef<const llvm::Region *> regions() const { return Regions; }

  /// Fails, with the reason, if Polly dismisses the region after all.
  llvm::Expected<polly::Scop &> build(const llvm::Region &R);

  llvm::Function &function() const { return F; }
  const polly::ScopDetection &scops() const;
  llvm::AAResults &aliases() const;

private:
  struct Analyses;
  llvm::Function &F;
  std::unique_ptr<Analyses> Held;
  std::vector<const llvm::Region *> Regions;
};

} // namespace polycover

#endif // POLYCOVER_LIB_POLLY_DETECTION_H
