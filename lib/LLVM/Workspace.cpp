//===- Workspace.cpp - A scratch module for copies of functions -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Workspace.h"

#include "OpenMP.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"
#include "llvm/Transforms/Utils/GlobalStatus.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;
using namespace polycover;

Workspace::Workspace(const Module &Source, Threads Parallel)
    : Parallel(Parallel), LibraryTables(Source.getTargetTriple()),
      Library(LibraryTables), Scratch("polycover", Source.getContext()) {
  Scratch.setDataLayout(Source.getDataLayout());
  Scratch.setTargetTriple(Source.getTargetTriple());
}

bool Workspace::canCopy(const Function &F) {
  return !F.isPresplitCoroutine() && none_of(F, [](const BasicBlock &Block) {
    return Block.hasAddressTaken() || isa<CallBrInst>(Block.getTerminator()) ||
           (Block.isEHPad() && !Block.isLandingPad());
  });
}

Function &Workspace::declare(const Function &F) {
  Function *Copy =
      Function::Create(F.getFunctionType(), GlobalValue::ExternalLinkage,
                       F.getAddressSpace(), F.getName(), &Scratch);
  Copy->setAttributes(F.getAttributes());
  Copy->setSubprogram(F.getSubprogram());
  if (!F.isDeclaration() && !F.isInterposable() && canCopy(F))
    Definitions[Copy] = &F;
  LibFunc Known;
  if (!F.isDeclarationForLinker()) {
    Copy->addFnAttr(DefinedElsewhere);
  } else if (Library.getLibFunc(*Copy, Known)) {
    inferNonMandatoryLibFuncAttrs(*Copy, Library);
    if (none_of(Copy->args(), [](const Argument &Arg) {
          return Arg.getType()->isPointerTy();
        }))
      Copy->setOnlyAccessesInaccessibleMemory();
  }
  return *Copy;
}

/// A `static` table is often not declared `const`.
static bool neverChanges(const GlobalVariable &G) {
  GlobalStatus Status;
  return G.isConstant() ||
         (G.hasLocalLinkage() && !G.isExternallyInitialized() &&
          !GlobalStatus::analyzeGlobal(&G, Status) &&
          Status.StoredType == GlobalStatus::NotStored);
}

Value *Workspace::materialize(Value *V) {
  const auto *Global = dyn_cast<GlobalValue>(V);
  if (!Global)
    return nullptr;
  if (const auto *Alias = dyn_cast<GlobalAlias>(Global))
    return MapValue(Alias->getAliasee(), Constants, RF_None, nullptr, this);
  GlobalValue *Copy = nullptr;
  if (const auto *F = dyn_cast<Function>(Global)) {
    Copy = &declare(*F);
  } else {
    const auto *Variable = dyn_cast<GlobalVariable>(Global);
    bool IsConstant = Variable && neverChanges(*Variable);
    auto *Declared = new GlobalVariable(
        Scratch, Variable ? Global->getValueType() : Global->getType(),
        IsConstant, GlobalValue::ExternalLinkage, nullptr, Global->getName(),
        nullptr, Global->getThreadLocalMode(), Global->getAddressSpace());
    // Data that names no global can be shared, so that strings stay readable.
    if (IsConstant && Variable->hasDefinitiveInitializer() &&
        isa<ConstantData>(Variable->getInitializer()))
      Declared->setInitializer(
          const_cast<Constant *>(Variable->getInitializer()));
    if (Variable)
      Declared->setMetadata(LLVMContext::MD_dbg,
                            Variable->getMetadata(LLVMContext::MD_dbg));
    if (Global->hasExternalWeakLinkage())
      Declared->setLinkage(GlobalValue::ExternalWeakLinkage);
    Copy = Declared;
  }
  Originals[Copy] = Global;
  return Copy;
}

Function &Workspace::copyCode(const Function &F, CopyMap &Copies) {
  ValueMapper Mapper(Constants, RF_None, nullptr, this);
  Function *Copy =
      Function::Create(F.getFunctionType(), GlobalValue::InternalLinkage,
                       F.getAddressSpace(), "", &Scratch);
  Copy->setAttributes(F.getAttributes());
  if (F.hasPersonalityFn())
    Copy->setPersonalityFn(Mapper.mapConstant(*F.getPersonalityFn()));
  Copies.reserve(F.getInstructionCount() + F.size() + F.arg_size());
  for (auto [Arg, ArgCopy] : zip(F.args(), Copy->args()))
    Copies[&Arg] = &ArgCopy;
  for (const BasicBlock &Block : F) {
    BasicBlock *BlockCopy = BasicBlock::Create(F.getContext(), "", Copy);
    Copies[&Block] = BlockCopy;
    for (const Instruction &I : Block) {
      Instruction *New = I.clone();
      if (New->hasMetadataOtherThanDebugLoc()) {
        New->dropUnknownNonDebugMetadata(LLVMContext::MD_tbaa);
        New->setMetadata(LLVMContext::MD_DIAssignID, nullptr);
      }
      New->insertInto(BlockCopy, BlockCopy->end());
      Copies[&I] = New;
    }
  }
  for (Instruction &I : instructions(*Copy)) {
    for (Use &Operand : I.operands())
      if (isa<Instruction, Argument, BasicBlock>(Operand))
        Operand = Copies.lookup(Operand);
      else if (isa<Constant>(Operand) && !isa<ConstantData>(Operand))
        Operand = Mapper.mapConstant(*cast<Constant>(Operand));
    if (auto *Phi = dyn_cast<PHINode>(&I))
      for (auto [Index, From] : enumerate(Phi->blocks()))
        Phi->setIncomingBlock(Index, cast<BasicBlock>(Copies.lookup(From)));
  }
  return *Copy;
}

/// A record that says of the copies what \p Record says; null if it is of no
/// use in naming a value.
static DbgVariableRecord *copyRecord(const DbgVariableRecord &Record,
                                     const Workspace::CopyMap &Copies) {
  if (Record.hasArgList() || Record.getDebugLoc().getInlinedAt())
    return nullptr;
  bool IsAssign = Record.isDbgAssign();
  Value *Copy =
      Copies.lookup(IsAssign ? Record.getAddress() : Record.getValue());
  if (!Copy || (IsAssign && (Record.getExpression()->getNumElements() ||
                             Record.getAddressExpression()->getNumElements())))
    return nullptr;
  return Record.isDbgValue()
             ? DbgVariableRecord::createDbgVariableRecord(
                   Copy, Record.getVariable(), Record.getExpression(),
                   Record.getDebugLoc())
             : DbgVariableRecord::createDVRDeclare(Copy, Record.getVariable(),
                                                   Record.getExpression(),
                                                   Record.getDebugLoc());
}

Function &Workspace::copy(const Function &F, CopyMap &Copies) {
  Function &Copy = copyCode(F, Copies);
  for (auto [I, New] : zip(instructions(F), instructions(Copy)))
    for (const DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      if (DbgVariableRecord *RecordCopy = copyRecord(Record, Copies))
        New.getParent()->insertDbgRecordBefore(RecordCopy, New.getIterator());
  return Copy;
}

void polycover::moveScalarsToRegisters(Function &F) {
  EliminateUnreachableBlocks(F);
  SmallVector<AllocaInst *> Scalars;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Alloca = dyn_cast<AllocaInst>(&I))
      if (Alloca->getAllocatedType()->isSingleValueType() &&
          !Alloca->isArrayAllocation() && isAllocaPromotable(Alloca))
        Scalars.push_back(Alloca);
  if (Scalars.empty())
    return;
  DominatorTree Dominators(F);
  PromoteMemToReg(Scalars, Dominators);
}

CallInst *polycover::pinInMemory(AllocaInst &Variable, IRBuilderBase &Builder) {
  return Builder.CreateCall(
      FunctionType::get(Builder.getVoidTy(), Variable.getType(), false),
      PoisonValue::get(Builder.getPtrTy()), &Variable);
}

void Workspace::simplify(Function &Copy) {
  if (Parallel == Threads::AsOne)
    callRegions(Copy, *this);
  moveScalarsToRegisters(Copy);
}

Function &Workspace::bodyOf(const Function &F) {
  if (Function *Known = Bodies.lookup(&F))
    return *Known;
  CopyMap Copies;
  Function &Body = copyCode(F, Copies);
  // Inlining would spend time on turning these into metadata.
  for (Argument &Arg : Body.args())
    Arg.removeAttr(Attribute::NoAlias);
  if (Parallel == Threads::AsOne && isParallelRegion(F))
    takeAllIterations(Body);
  simplify(Body);
  Bodies[&F] = &Body;
  return Body;
}

size_t Workspace::sizeOf(const Function &F) {
  size_t &Size = Sizes[&F];
  if (Size == 0)
    Size = bodyOf(F).getInstructionCount();
  return Size;
}

const Function *Workspace::definitionOf(const CallBase &Call) const {
  const Function *F = Definitions.lookup(Call.getCalledFunction());
  return F && F->isDeclarationForLinker() && knownTouches(Call) ? nullptr : F;
}

const GlobalVariable &Workspace::originalOf(const GlobalVariable &G) const {
  // The declaration of an indirect function stands for itself.
  const auto *Original = dyn_cast<GlobalVariable>(Originals.lookup(&G));
  return *(Original ? Original : &G);
}

SmallVector<Touch, 2> Workspace::possibleTouches(const Instruction &I) {
  if (auto Known = knownTouches(I))
    return std::move(*Known);
  const auto *Call = dyn_cast<CallBase>(&I);
  MemoryEffects Effects =
      Call ? Call->getMemoryEffects() : MemoryEffects::unknown();
  if (const Function *Callee = Call ? definitionOf(*Call) : nullptr)
    Effects &= effectsOf(*Callee);
  SmallVector<Touch, 2> Touches;
  auto Add = [&](ModRefInfo Does, const Value *Pointer) {
    if (isRefSet(Does))
      Touches.push_back({&I, AccessKind::Read, Pointer});
    if (isModSet(Does))
      Touches.push_back({&I, AccessKind::Write, Pointer});
  };
  Add(Effects.getModRef(IRMemLocation::Other), nullptr);
  if (Call)
    for (const Use &Arg : Call->args())
      if (Arg->getType()->isPtrOrPtrVectorTy())
        Add(Call->isByValArgument(Arg.getOperandNo())
                ? ModRefInfo::Ref
                : Effects.getModRef(IRMemLocation::ArgMem),
            Arg->getType()->isPointerTy() ? Arg.get() : nullptr);
  return Touches;
}

/// What \p Each means to the caller of the function that it is in.
static MemoryEffects effectOf(const Touch &Each) {
  ModRefInfo Does =
      Each.Kind == AccessKind::Write ? ModRefInfo::Mod : ModRefInfo::Ref;
  const Value *Object =
      Each.Pointer ? getUnderlyingObjectAggressive(Each.Pointer) : nullptr;
  const auto *Global = dyn_cast_or_null<GlobalVariable>(Object);
  if (isa_and_nonnull<Argument>(Object))
    return MemoryEffects::argMemOnly(Does);
  if (Object && (isa<AllocaInst>(Object) || allocationBy(*Object) ||
                 (Global && Global->isConstant())))
    return MemoryEffects::none();
  return MemoryEffects(Does);
}

MemoryEffects Workspace::effectsOf(const Function &F) {
  // This answer stands while a recursive call is looked at.
  auto [Known, IsNew] = KnownEffects.try_emplace(&F, MemoryEffects::unknown());
  if (!IsNew)
    return Known->second;
  MemoryEffects Effects = MemoryEffects::none();
  for (const Instruction &I : instructions(bodyOf(F))) {
    if (!I.mayReadOrWriteMemory())
      continue;
    for (const Touch &Each : possibleTouches(I))
      Effects |= effectOf(Each);
    // At an atomic access, other threads may have their turn.
    if (I.isAtomic() || isModSet(Effects.getModRef(IRMemLocation::Other)))
      return MemoryEffects::unknown();
  }
  return KnownEffects.at(&F) = Effects;
}

Behaviour Workspace::behaviourOf(const Function &F) {
  auto [Known, IsNew] = Behaviours.try_emplace(&F);
  if (!IsNew)
    return Known->second;
  Behaviour Result;
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || isa<DbgInfoIntrinsic, LifetimeIntrinsic>(I))
      continue;
    Result.MayAbort |= Call->doesNotReturn();
    const auto *Callee = dyn_cast<Function>(
        Call->getCalledOperand()->stripPointerCastsAndAliases());
    if (!Callee || Callee->isDeclaration()) {
      Result.Allocates |= allocationBy(I) || isCallTo(*Call, "posix_memalign");
      continue;
    }
    Behaviour Inner = behaviourOf(*Callee);
    Result.Allocates |= Inner.Allocates;
    Result.MayAbort |= Inner.MayAbort;
  }
  return Behaviours[&F] = Result;
}

bool Workspace::reaches(const Function &F, const GlobalVariable &G) {
  auto [Entry, IsNew] = Reaching.try_emplace(&G);
  DenseSet<const User *> &Users = Entry->second;
  SmallVector<const User *> Work;
  if (IsNew)
    Work.push_back(&G);
  while (!Work.empty())
    for (const User *U : Work.pop_back_val()->users()) {
      if (const auto *I = dyn_cast<Instruction>(U))
        U = I->getFunction();
      if (Users.insert(U).second)
        Work.push_back(U);
    }
  return Users.contains(&F);
}
