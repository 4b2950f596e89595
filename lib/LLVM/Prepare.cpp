//===- Prepare.cpp - A copy of a function that is fit to evaluate ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Prepare.h"
#include "Inliner.h"
#include "OpenMP.h"
#include "Rewrites.h"
#include "Uses.h"
#include "Variables.h"
#include "polycover/Support/Isl.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

using namespace llvm;
using namespace polycover;

static constexpr size_t RoomForUnrolling = 30000;
static constexpr unsigned MaxRounds = 8;

/// The global variables that \p F names, in the order of their first use.
static SetVector<const GlobalVariable *> globalsOf(const Function &F) {
  SetVector<const GlobalVariable *> Globals;
  for (const Instruction &I : instructions(F))
    for (const Value *Operand : I.operands())
      if (isa<GlobalVariable, ConstantExpr>(Operand))
        if (const auto *G =
                dyn_cast<GlobalVariable>(getUnderlyingObject(Operand)))
          Globals.insert(G);
  return Globals;
}

/// Whether the user would call \p Alloca an array, unlike a temporary or a
/// `va_list`.
static bool isUsersArray(const AllocaInst &Alloca, bool HasVariables) {
  Type *Ty = Alloca.getAllocatedType();
  if (Alloca.isArrayAllocation())
    return true;
  if (!Ty->isAggregateType() || !describeStorage(Alloca)->IsArray)
    return false;
  const auto *Element = Ty->isArrayTy()
                            ? dyn_cast<StructType>(Ty->getArrayElementType())
                            : nullptr;
  if (Element && Element->hasName() && Element->getName().contains("__va_list"))
    return false;
  return !HasVariables || variableAt(Alloca);
}

/// String literals and the like are no arrays of the user's.
static bool isUsersArray(const GlobalVariable &G) {
  return !(G.hasPrivateLinkage() && G.isConstant()) &&
         G.getValueType()->isAggregateType() &&
         !G.getName().starts_with("_ZT") && !G.getName().starts_with(".") &&
         describeStorage(G)->IsArray;
}

static bool hasVariables(const Function &F) {
  const DISubprogram *Info = F.getSubprogram();
  return Info && Info->getUnit() &&
         Info->getUnit()->getEmissionKind() == DICompileUnit::FullDebug;
}

PreparedFunction::PreparedFunction(Workspace &Space, const Function &Original,
                                   const Preparation &How)
    : Space(Space), Original(Original), How(How) {
  Workspace::CopyMap Copies;
  Copy = &Space.copy(Original, Copies);
  for (const Argument &Arg : Original.args())
    Originals[Copies.lookup(&Arg)] = &Arg;
  for (const Instruction &I : instructions(Original)) {
    const Value *Address = getLoadStorePointerOperand(&I);
    if (isa<AllocaInst, CallBase>(I) || (Address && !isa<AllocaInst>(Address)))
      Originals[Copies.lookup(&I)] = &I;
  }
  Space.simplify(*Copy);

  for (Instruction &I : instructions(*Copy))
    if (auto *Alloca = dyn_cast<AllocaInst>(&I))
      if (isUsersArray(*Alloca, hasVariables(Original)))
        LocalArrays.push_back(Alloca);
  for (const GlobalVariable *G : globalsOf(*Copy))
    if (isUsersArray(Space.originalOf(*G)))
      GlobalArrays.push_back(G);
  for (const Argument &Arg : Copy->args())
    if (Storage Given = describeArgument(Arg);
        Given.IsArray &&
        (Given.Bytes || is_contained(How.Described, Given.Name)))
      SizedArguments.push_back(&Arg);
  markLifetimes();
  simplify();

  if (How.Expands)
    expand();
  findLoops();
  Loopy Code{*Copy, Dominators, Loops, Space};
  Phantoms = forwardLoads(Code);
  forwardRows(Code);
  forwardLengths(Code);
  findRoots();
}

PreparedFunction::~PreparedFunction() {
  Originals.clear();
  Loops.releaseMemory();
  Copy->eraseFromParent();
}

Storage PreparedFunction::describeArgument(const Argument &Arg) {
  // What a parallel region captures belongs to the function around it.
  if (!Arg.getType()->isPointerTy() || isParallelRegion(Original))
    return {};
  Storage Given = *describeStorage(Arg);
  Given.Name = nameOf(Arg);
  if (Given.Bytes || !Given.IsArray || Given.ElementSize == 0)
    return Given;
  Given.Bytes =
      Space.declarators().elementsOf(*Original.getArg(Arg.getArgNo()));
  if (Given.Bytes) {
    Given.Bytes->Scale *= Given.ElementSize;
    for (const Value *&Factor : Given.Bytes->Factors)
      Factor = Copy->getArg(cast<Argument>(Factor)->getArgNo());
  }
  return Given;
}

/// Unoptimized code has no lifetime markers, but its variables say where each
/// array is declared.
void PreparedFunction::markLifetimes() {
  for (AllocaInst *Alloca : LocalArrays) {
    auto Declarations = findDVRDeclares(Alloca);
    if (Declarations.size() == 1 && Alloca->isStaticAlloca() &&
        Original.hasOptNone() &&
        none_of(Alloca->users(), IsaPred<LifetimeIntrinsic>))
      IRBuilder<>(Declarations.front()->getMarker()->MarkedInstr)
          .CreateLifetimeStart(Alloca);
  }
}

/// Turns `posix_memalign`, which succeeds, into a call that returns the memory.
static bool exposeAlignedAllocations(Function &F) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || !isCallTo(*Call, "posix_memalign") || Call->arg_size() != 3 ||
        !Call->getType()->isIntegerTy() ||
        !Call->getArgOperand(0)->getType()->isPointerTy())
      continue;
    IRBuilder<> Builder(Call);
    Value *Alignment = Call->getArgOperand(1), *Size = Call->getArgOperand(2);
    CallInst *Memory =
        Builder.CreateCall(F.getParent()->getOrInsertFunction(
                               "aligned_alloc", Builder.getPtrTy(),
                               Alignment->getType(), Size->getType()),
                           {Alignment, Size});
    Memory->addRetAttr(Attribute::NoAlias);
    Builder.CreateStore(Memory, Call->getArgOperand(0));
    Call->replaceAllUsesWith(Constant::getNullValue(Call->getType()));
    Call->eraseFromParent();
    Changed = true;
  }
  return Changed;
}

namespace {
/// Whether a load from a constant table goes too, which is an access to it.
enum class Folding { KeepsLoads, All };
} // namespace

/// Removes the detours that copying leaves, and the code that it makes dead.
static void foldTrivialities(Function &F, Folding What = Folding::KeepsLoads) {
  auto IsTrivial = [&](const Instruction &I) {
    if (isa<PHINode>(I))
      return I.getNumOperands() == 1;
    return isa<ExtractValueInst>(I) ||
           ((What == Folding::All ? !isa<CallBase>(I)
                                  : isa<CastInst, ICmpInst>(I)) &&
            all_of(I.operands(), IsaPred<Constant>));
  };
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F)) {
    for (Instruction &I : make_early_inc_range(*Block))
      if (Value *Same = IsTrivial(I)
                            ? simplifyInstruction(&I, F.getDataLayout())
                            : nullptr;
          Same && !isa<UndefValue>(Same)) {
        I.replaceAllUsesWith(Same);
        I.eraseFromParent();
      }
    ConstantFoldTerminator(Block);
  }
  EliminateUnreachableBlocks(F);
  for (BasicBlock &Block : make_early_inc_range(F))
    MergeBlockIntoPredecessor(&Block);
}

void PreparedFunction::simplify() {
  SmallPtrSet<const Value *, 8> Arrays(llvm::from_range, LocalArrays);
  Arrays.insert_range(SizedArguments);
  for (const GlobalVariable *G : GlobalArrays)
    if (!G->isConstant())
      Arrays.insert(G);
  Inliner Calls(Space, Original, *Copy, How, Arrays);
  for (unsigned Round = 0; Round < MaxRounds; ++Round) {
    bool Changed = Calls.inlineNext();
    Changed |= exposeAlignedAllocations(*Copy);
    if (!Changed && Round > 0)
      break;
    if (Changed)
      foldTrivialities(*Copy);
    // A small struct is returned in registers, by way of memory.
    if (splitWrappers() && Changed)
      foldTrivialities(*Copy);
  }
}

template <typename Pass> static void runPass(Pass Change, Function &F) {
  FunctionAnalysisManager Analyses;
  Analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  Analyses.registerPass([] { return DominatorTreeAnalysis(); });
  Analyses.registerPass([] { return AssumptionAnalysis(); });
  Analyses.registerPass([] { return TargetIRAnalysis(); });
  Change.run(F, Analyses);
}

void PreparedFunction::expand() {
  IsExpanded = splitLoopEntries(*Copy);
  bypassLocalTables(*Copy);
  size_t Room = RoomForUnrolling;
  // An inner loop may have fixed bounds once the outer one is unrolled.
  for (unsigned Round = 0; Round < MaxRounds; ++Round) {
    foldTrivialities(*Copy, Folding::All);
    findLoops();
    if (!unrollFixedLoops({*Copy, Dominators, Loops, Space}, Room))
      break;
    IsExpanded = true;
  }
  foldTrivialities(*Copy, Folding::All);
}

void PreparedFunction::findLoops() {
  Loops.releaseMemory();
  Dominators.recalculate(*Copy);
  Loops.analyze(Dominators);
  for (Loop *Outermost : SmallVector<Loop *>(Loops.begin(), Loops.end()))
    simplifyLoop(Outermost, &Dominators, &Loops, nullptr, nullptr, nullptr,
                 /*PreserveLCSSA=*/false);
}

/// Moves objects such as iterators, closures and smart pointers to registers.
bool PreparedFunction::splitWrappers() {
  if (none_of(Copy->getEntryBlock(), [&](Instruction &I) {
        return isa<AllocaInst>(I) && !is_contained(LocalArrays, &I);
      }))
    return false;
  SmallVector<Instruction *> Pins;
  for (AllocaInst *Alloca : LocalArrays) {
    IRBuilder<> Builder(Alloca->getNextNode());
    Pins.push_back(pinInMemory(*Alloca, Builder));
  }
  runPass(SROAPass(SROAOptions::ModifyCFG), *Copy);
  for (Instruction *Pin : Pins)
    Pin->eraseFromParent();
  return true;
}

const Value *PreparedFunction::originalOf(const Value &V) const {
  return Originals.lookup(&V);
}

std::string PreparedFunction::nameOf(const Value &V) const {
  std::optional<Variable> Var = variableAt(V);
  if (!Var)
    Var = variableHolding(V);
  if (Var)
    return Var->Name;
  // The IR's names mean nothing to one who has written source.
  if (const auto *Call = dyn_cast<CallBase>(&V); Call && hasVariables(Original))
    return allocationBy(V) ? "allocation" : statementName(*Call);
  const Value *Source = originalOf(V);
  return Source ? irName(*Source) : "";
}

std::string PreparedFunction::parameterNameOf(const Value &V) const {
  std::string Name = StringRef(nameOf(V)).ltrim('*').str();
  for (size_t Arrow = 0; (Arrow = Name.find("->")) != std::string::npos;)
    Name.replace(Arrow, 2, "_");
  return Name.empty() ? Name : spellForIsl(Name);
}

/// Whether the function's own code, rather than a callee's, writes to \p
/// Memory.
bool PreparedFunction::isFilledHere(const Value &Memory) const {
  return any_of(UseFinder(Space, Trust::OnlyIR).usesOf(Memory, *Copy).Touches,
                [&](const Touch &Each) {
                  return Each.Kind == AccessKind::Write && Each.Pointer &&
                         originalOf(*Each.At);
                });
}

/// A callee's scratch memory belongs to the callee's unit, and the capacity of
/// a library's container is not meant to be covered.
bool PreparedFunction::isUsersAllocation(const Instruction &Call) const {
  const DILocation *Loc = Call.getDebugLoc();
  bool IsSingle =
      cast<CallBase>(Call).getCalledFunction()->getName().starts_with("_Znw");
  if (IsSingle && Loc && Loc->getInlinedAt() &&
      locationOf(Call).Line != Loc->getLine())
    return false;
  if (originalOf(Call) || (Loc && !Loc->getInlinedAt()))
    return true;
  return !IsSingle &&
         (hasVariables(Original) ? variableHolding(Call).has_value()
                                 : isFilledHere(Call));
}

void PreparedFunction::findRoots() {
  auto Add = [&](const Value &Pointer, const Value &Described) {
    std::optional<Storage> Declared = describeStorage(Described);
    if (!Declared || !Declared->IsArray)
      return;
    if (&Pointer == &Described)
      if (std::string Name = nameOf(Pointer); !Name.empty())
        Declared->Name = std::move(Name);
    Roots.push_back({&Pointer, std::move(*Declared)});
  };
  for (const Argument &Arg : Copy->args())
    if (Storage Given = describeArgument(Arg); Given.IsArray)
      Roots.push_back({&Arg, std::move(Given)});
  for (const GlobalVariable *G : GlobalArrays)
    Add(*G, Space.originalOf(*G));
  for (const Instruction &I : instructions(*Copy))
    if (isa<AllocaInst>(I) ? is_contained(LocalArrays, &I)
                           : allocationBy(I) && isUsersAllocation(I))
      Add(I, I);
}
