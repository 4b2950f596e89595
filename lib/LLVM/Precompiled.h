//===- Precompiled.h - Headers that most of the importer needs ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYCOVER_LIB_LLVM_PRECOMPILED_H
#define POLYCOVER_LIB_LLVM_PRECOMPILED_H

#include "polycover/Model/Model.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/DynamicAPInt.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/PatternMatch.h"
#include <map>

#endif // POLYCOVER_LIB_LLVM_PRECOMPILED_H
