//===- OpenMP.cpp - Parallel regions, as one thread runs them -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMP.h"
#include "Workspace.h"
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

bool polycover::hasParallelRegions(const Module &M) {
  return M.getFunction("__kmpc_fork_call");
}

/// Clang starts by storing each argument in a variable.
static bool isAsClangWroteIt(const Function &Region) {
  return isParallelRegion(Region) && !Region.arg_empty() &&
         Region.getArg(0)->hasOneUse() &&
         isa<StoreInst>(Region.getArg(0)->user_back());
}

/// Whether \p Region does nothing but load from its argument \p Place.
static bool onlyLoads(const Function &Region, unsigned Place,
                      Workspace &Space) {
  return all_of(Space.bodyOf(Region).getArg(Place)->uses(), [&](const Use &U) {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    const Function *Inner = Call ? Space.definitionOf(*Call) : nullptr;
    return isa<LoadInst>(U.getUser()) ||
           (Inner && Inner != &Region && isParallelRegion(*Inner) &&
            onlyLoads(*Inner, U.getOperandNo(), Space));
  });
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

/// \p Fork is (location, count, region, captured...).
static void callRegion(CallInst &Fork, Workspace &Space) {
  enum { RegionPlace = 2, FirstCaptured };
  auto *Declared = Fork.arg_size() >= FirstCaptured
                       ? dyn_cast<Function>(Fork.getArgOperand(RegionPlace))
                       : nullptr;
  const Function *Region = Declared ? Space.definitionOf(*Declared) : nullptr;
  if (!Region || !isAsClangWroteIt(*Region))
    return;
  IRBuilder<> Builder(&Fork);
  Value *Thread = addVariable(*Fork.getFunction(), Builder.getInt32Ty());
  SmallVector<Value *> Arguments{Thread, Thread};
  append_range(Arguments, drop_begin(Fork.args(), FirstCaptured));
  if (!equal(Declared->getFunctionType()->params(),
             map_range(Arguments, std::mem_fn(&Value::getType))))
    return;
  Builder.CreateStore(Builder.getInt32(0), Thread);
  Builder.CreateCall(Declared, Arguments);
  // What threads change must stay in memory, where a lock makes it unknown.
  for (auto [Place, Captured] : drop_begin(enumerate(Arguments), 2))
    if (auto *Variable = dyn_cast<AllocaInst>(Captured);
        Variable && !Variable->isArrayAllocation() &&
        !Variable->getAllocatedType()->isArrayTy() &&
        !onlyLoads(*Region, Place, Space))
      pinInMemory(*Variable, Builder)->setOnlyAccessesArgMemory();
  Fork.eraseFromParent();
}

void polycover::callRegions(Function &Copy, Workspace &Space) {
  if (!hasParallelRegions(*Copy.getParent()))
    return;
  for (auto [Call, Name] : runtimeCalls(Copy)) {
    if (!Call->use_empty())
      continue;
    if (Name == "fork_call")
      callRegion(*Call, Space);
    else if (is_contained({"push_num_threads", "push_proc_bind",
                           "serialized_parallel", "end_serialized_parallel"},
                          Name))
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

namespace {
/// The places of the arguments of `for_static_init`, `dispatch_init` and
/// `dispatch_next`. Those that end in `At` are addresses.
struct Static {
  enum { Schedule = 2, IsLastAt, FirstAt, LastAt, StrideAt, Step, Chunk };
};
struct Dispatch {
  enum { First = 3, Last, Step };
  enum { IsLastAt = 2, FirstAt, LastAt, StrideAt };
};
} // namespace

static void startStaticLoop(CallInst &Call) {
  IRBuilder<> Builder(&Call);
  auto Set = [&](unsigned Place, Value *To) {
    Builder.CreateStore(To, Call.getArgOperand(Place));
  };
  Type *Counter = Call.getArgOperand(Static::Chunk)->getType();
  Value *First =
      Builder.CreateLoad(Counter, Call.getArgOperand(Static::FirstAt));
  Set(Static::IsLastAt, Builder.getInt32(1));
  Set(Static::FirstAt, markShared(Builder, First));
  const auto *Schedule =
      cast<ConstantInt>(Call.getArgOperand(Static::Schedule));
  if ((Schedule->getLimitedValue() & ScheduleMask) != StaticChunked)
    return;
  // Any size of chunk gives the same iterations.
  Set(Static::LastAt, markShared(Builder, First));
  Set(Static::StrideAt, ConstantInt::get(Counter, 1));
}

static void dispatchOnce(CallInst &Start, CallInst &Next) {
  IRBuilder<> Builder(&Start);
  auto Set = [&](unsigned Place, Value *To) {
    Builder.CreateStore(To, Next.getArgOperand(Place));
  };
  Value *IsPending = addVariable(*Start.getFunction(), Next.getType());
  Builder.CreateStore(ConstantInt::get(Next.getType(), 1), IsPending);
  Builder.SetInsertPoint(&Next);
  Next.replaceAllUsesWith(Builder.CreateLoad(Next.getType(), IsPending));
  Builder.CreateStore(ConstantInt::get(Next.getType(), 0), IsPending);
  Set(Dispatch::IsLastAt, Builder.getInt32(1));
  Set(Dispatch::FirstAt,
      markShared(Builder, Start.getArgOperand(Dispatch::First)));
  Set(Dispatch::LastAt, Start.getArgOperand(Dispatch::Last));
  Set(Dispatch::StrideAt, Start.getArgOperand(Dispatch::Step));
}

void polycover::takeAllIterations(Function &Copy) {
  SmallVector<CallInst *> Done;
  CallInst *Start = nullptr;
  for (auto [Call, Name] : runtimeCalls(Copy)) {
    if (Name.starts_with("for_static_init_") &&
        hasArguments(*Call, "piippppii") &&
        isa<ConstantInt>(Call->getArgOperand(Static::Schedule))) {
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
