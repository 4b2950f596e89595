//===- OpenMP.cpp - Parallel regions, as one thread runs them -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP.h"
#include "Library.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace polycover;

static constexpr StringLiteral SharedBound = "polycover.shared.";

/// `schedule(static, chunk)`, in the runtime's `sched_type`, below its
/// modifiers.
static constexpr uint64_t StaticChunked = 33, ScheduleMask = 0xff;

bool polycover::isParallelRegion(const Function &F) {
  return F.hasLocalLinkage() && F.getName().contains(".omp_outlined");
}

static AllocaInst *addVariable(Function &F, Type *Ty) {
  return IRBuilder<>(&F.getEntryBlock().front()).CreateAlloca(Ty);
}

/// The calls in \p F to the runtime, each with the rest of its name.
static SmallVector<std::pair<CallInst *, StringRef>> runtimeCalls(Function &F) {
  SmallVector<std::pair<CallInst *, StringRef>> Calls;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallInst>(&I))
      if (StringRef Name = libraryName(*Call); Name.consume_front("__kmpc_"))
        Calls.push_back({Call, Name});
  return Calls;
}

void polycover::callRegions(Function &Copy) {
  if (!Copy.getParent()->getFunction("__kmpc_fork_call"))
    return;
  for (auto [Call, Name] : runtimeCalls(Copy)) {
    if (is_contained({"push_num_threads", "push_proc_bind",
                      "serialized_parallel", "end_serialized_parallel"},
                     Name) &&
        Call->use_empty()) {
      Call->eraseFromParent();
      continue;
    }
    // (location, count, region, captured...)
    auto *Region = Name == "fork_call" && Call->arg_size() >= 3
                       ? dyn_cast<Function>(Call->getArgOperand(2))
                       : nullptr;
    if (!Region || !Call->use_empty())
      continue;
    IRBuilder<> Builder(Call);
    SmallVector<Value *> Arguments(2, addVariable(Copy, Builder.getInt32Ty()));
    append_range(Arguments, drop_begin(Call->args(), 3));
    if (!equal(Region->getFunctionType()->params(),
               map_range(Arguments, std::mem_fn(&Value::getType))))
      continue;
    Builder.CreateStore(Builder.getInt32(0), Arguments[0]);
    Builder.CreateCall(Region, Arguments);
    Call->eraseFromParent();
  }
}

/// \p Bound, with a mark that says that threads share the loop.
static Value *markShared(IRBuilder<> &Builder, Value *Bound) {
  Type *Ty = Bound->getType();
  CallInst *Mark = Builder.CreateCall(
      Builder.GetInsertBlock()->getModule()->getOrInsertFunction(
          (SharedBound + Twine(Ty->getIntegerBitWidth())).str(), Ty, Ty),
      Bound);
  Mark->addParamAttr(0, Attribute::Returned);
  Mark->setDoesNotAccessMemory();
  Mark->setDoesNotThrow();
  return Mark;
}

/// Whether \p Call has these arguments: `p` for a pointer, `i` for an integer.
static bool hasArguments(const CallInst &Call, StringRef Kinds) {
  return equal(Kinds, map_range(Call.args(), [](const Value *Arg) {
                 Type *Ty = Arg->getType();
                 return Ty->isPointerTy() ? 'p' : Ty->isIntegerTy() ? 'i' : '?';
               }));
}

/// (location, thread, schedule, &is_last, &first, &last, &stride, step, chunk)
static void startStaticLoop(CallInst &Call) {
  IRBuilder<> Builder(&Call);
  Value *Chunk = Call.getArgOperand(8);
  Value *First = Builder.CreateLoad(Chunk->getType(), Call.getArgOperand(4));
  Builder.CreateStore(Builder.getInt32(1), Call.getArgOperand(3));
  Builder.CreateStore(markShared(Builder, First), Call.getArgOperand(4));
  if ((cast<ConstantInt>(Call.getArgOperand(2))->getLimitedValue() &
       ScheduleMask) != StaticChunked)
    return;
  // Any size of chunk gives the same iterations.
  Builder.CreateStore(markShared(Builder, First), Call.getArgOperand(5));
  Builder.CreateStore(ConstantInt::get(Chunk->getType(), 1),
                      Call.getArgOperand(6));
}

/// \p Start is (location, thread, schedule, first, last, step, chunk), and
/// \p Next is (location, thread, &is_last, &first, &last, &stride).
static void dispatchOnce(CallInst &Start, CallInst &Next) {
  IRBuilder<> Builder(&Start);
  Value *IsPending = addVariable(*Start.getFunction(), Next.getType());
  Builder.CreateStore(ConstantInt::get(Next.getType(), 1), IsPending);
  Builder.SetInsertPoint(&Next);
  Next.replaceAllUsesWith(Builder.CreateLoad(Next.getType(), IsPending));
  Builder.CreateStore(ConstantInt::get(Next.getType(), 0), IsPending);
  Builder.CreateStore(Builder.getInt32(1), Next.getArgOperand(2));
  Builder.CreateStore(markShared(Builder, Start.getArgOperand(3)),
                      Next.getArgOperand(3));
  Builder.CreateStore(Start.getArgOperand(4), Next.getArgOperand(4));
  Builder.CreateStore(Start.getArgOperand(5), Next.getArgOperand(5));
}

void polycover::takeAllIterations(Function &Copy) {
  SmallVector<CallInst *> Done;
  CallInst *Start = nullptr;
  for (auto [Call, Name] : runtimeCalls(Copy)) {
    if (Name.starts_with("for_static_init_") &&
        hasArguments(*Call, "piippppii") &&
        isa<ConstantInt>(Call->getArgOperand(2))) {
      startStaticLoop(*Call);
      Done.push_back(Call);
    } else if (Name.starts_with("dispatch_init_") &&
               hasArguments(*Call, "piiiiii")) {
      Start = Call;
    } else if (Name.starts_with("dispatch_next_") && Start &&
               hasArguments(*Call, "pipppp") &&
               Call->getType()->isIntegerTy() &&
               Start->getParent()->getSingleSuccessor() == Call->getParent()) {
      dispatchOnce(*Start, *Call);
      Done.append({std::exchange(Start, nullptr), Call});
    } else if (is_contained({"for_static_fini", "dispatch_deinit", "barrier"},
                            Name)) {
      Done.push_back(Call);
    }
  }
  for (CallInst *Call : Done)
    if (Call->use_empty())
      Call->eraseFromParent();
}

static bool startsAtSharedBound(const PHINode &Phi) {
  return any_of(Phi.incoming_values(), [](const Value *Input) {
    const auto *Call = dyn_cast<CallBase>(Input);
    return Call && libraryName(*Call).starts_with(SharedBound);
  });
}

bool polycover::isSharedLoop(const BasicBlock &Header) {
  return any_of(Header.phis(), startsAtSharedBound);
}

bool polycover::isCarriedByThread(const PHINode &Phi) {
  return !startsAtSharedBound(Phi) && isSharedLoop(*Phi.getParent());
}
