//===- Memory.cpp - Allocations, loads, stores and copies -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Interpreter.h"

using namespace llvm;
using namespace mlir;

namespace polycover::tracing {

/// The factors of \p Size, or else those of the products that it adds up.
static Exprs factorsIn(const Expr &Size, const Trace &Known) {
  Exprs Factors(Known.factorsOf(Size));
  if (Factors.empty())
    for (auto [Of, Factor] : Size.terms())
      append_range(Factors, Known.factorsOf(Expr(*Of)));
  return Factors;
}

void Interpreter::allocate(Value Result, Exprs Sizes) {
  for (const Expr &Size : Sizes) {
    // Two negative factors make a size that a transformation must allow for.
    if (Goal == Purpose::Check && Size.has(HasProduct))
      for (const Expr &Factor : factorsIn(Size, Out))
        assume(isNonNegative(Factor));
    if (!Size.has(HasProduct))
      assume(isNonNegative(Size));
    if (Size.has(HasUnknown))
      forEachAtom(Size, [&](const Atom &Of) { UnknownSizes.insert(&Of); });
  }
  bind(Result,
       wholeOf(makeRoot(RootKind::Allocation, Result, std::move(Sizes))));
}

void Interpreter::visitGlobal(memref::GetGlobalOp Op) {
  auto Global = Module.Symbols.lookupNearestSymbolFrom<memref::GlobalOp>(
      CallStack.back(), Op.getNameAttr());
  if (!Global)
    return bindUnknown(Op);
  Root *&Storage = Globals[Global];
  if (!Storage) {
    Storage =
        &makeRoot(RootKind::Global, Op, sizesFrom(Op.getType(), ValueRange()));
    Storage->Symbol = Global.getSymName();
    Storage->IsConstant = Global.getConstant();
  }
  bind(Op, wholeOf(*Storage));
}

Event Interpreter::makeEvent(AccessKind Kind, ArrayRef<Expr> Subscripts) {
  Event New;
  New.Kind = Kind;
  New.Op = Current;
  New.Site = OutermostCall ? OutermostCall : Current;
  New.Where = Here;
  New.Tick = Tick;
  New.Subscripts.assign(Subscripts.begin(), Subscripts.end());
  return New;
}

void Interpreter::record(Event Touch, const Choice &Target) {
  const Root *Storage = Target.Through->Storage;
  if (Storage && Storage->Kind == RootKind::Foreign && !Storage->IsReported)
    return;
  Touch.Where = Out.guard(Touch.Where, Target.When);
  Touch.Through = Target.Through;
  // Only a buffer without a rank has too few.
  Touch.IsUncertain |=
      Touch.Subscripts.size() != Target.Through->Sizes.size() ||
      (Storage && !Storage->HasRank);
  Touch.Subscripts.resize(Target.Through->Sizes.size(), Expr::lost());
  (Storage ? Out.Events : Out.Strays).push_back(std::move(Touch));
}

void Interpreter::read(const Shaped &Source, const Event &Touch) {
  for (const Choice &Each : Source) {
    Event Read = Touch;
    Read.Sees = Each.State;
    record(std::move(Read), Each);
  }
}

void Interpreter::read(Value Source, ArrayRef<Expr> Subscripts) {
  read(shaped(Source), makeEvent(AccessKind::Read, Subscripts));
}

Shaped Interpreter::update(Shaped Target, ArrayRef<Event> Touches) {
  for (Choice &Each : Target) {
    if (Each.State)
      Each.State = &makeVersion(Each, Around);
    for (Event Touch : Touches) {
      Touch.Makes = Each.State;
      record(std::move(Touch), Each);
    }
  }
  return Target;
}

Shaped Interpreter::write(const Shaped &Target, ArrayRef<Expr> Subscripts) {
  return update(Target, makeEvent(AccessKind::Write, Subscripts));
}

Event Interpreter::everywhere(AccessKind Kind, ArrayRef<Expr> Sizes) {
  Restore Lanes(Here);
  Exprs Subscripts = Out.addLanes(Here, Sizes);
  return makeEvent(Kind, Subscripts);
}

void Interpreter::readAll(Value Source) {
  Shaped Choices = shaped(Source);
  for (const Choice &Each : Choices)
    if (const Root *Storage = Each.Through->Storage;
        !Storage || Storage->Kind != RootKind::Foreign || Storage->IsReported)
      read({Each}, everywhere(AccessKind::Read, Each.Through->Sizes));
}

void Interpreter::mayRead(const Shaped &Source) {
  for (const Choice &Each : Source) {
    Event Read = everywhere(AccessKind::Read, Each.Through->Sizes);
    Read.IsUncertain = true;
    read({Each}, Read);
  }
}

Shaped Interpreter::mayWrite(Shaped Target) {
  for (Choice &Each : Target) {
    Event Write = everywhere(AccessKind::Write, Each.Through->Sizes);
    Write.IsUncertain = true;
    Each = update({Each}, Write).front();
  }
  return Target;
}

/// Copying a view onto itself, as bufferization leaves behind, does nothing.
Shaped Interpreter::copy(Value Source, Shaped Target) {
  Shaped From = shaped(Source);
  if (From.size() == 1 && Target.size() == 1 && !From[0].State &&
      isSameView(From[0].Through, Target[0].Through))
    return Target;
  Exprs Sizes = sizesOf(From, Source);
  readAll(Source);
  for (Choice &Each : Target) {
    {
      Restore Chosen(Here, Out.guard(Here, Each.When));
      for (auto [Mine, Theirs] : zip(Each.Through->Sizes, Sizes))
        assumeEqual(Mine, Theirs);
    }
    Each = update({Each}, everywhere(AccessKind::Write, Each.Through->Sizes))
               .front();
  }
  return Target;
}

void Interpreter::visitLoad(Value Source, const Exprs &Subscripts,
                            Value Result) {
  read(Source, Subscripts);
  bindData(Result);
}

void Interpreter::visitStore(Value Stored, Value Target,
                             const Exprs &Subscripts) {
  Shaped Choices = shaped(Target);
  write(Choices, Subscripts);
  noteUpdate(Stored, Target, Subscripts);
  if (!isBuffer(Stored.getType()))
    return;
  escape(shaped(Stored), AccessKind::Write);
  if (all_of(Choices, [](const Choice &Each) {
        const Root *Holder = Each.Through->Storage;
        return Holder && Holder->Kind != RootKind::Allocation;
      }))
    handOn(shaped(Stored), Exit::Other);
}

/// The new buffer starts with as much of the old one as fits.
void Interpreter::visitRealloc(memref::ReallocOp Op) {
  Expr OldSize = sizesOf(Op.getSource()).front();
  mayRead(shaped(Op.getSource()));
  Exprs Sizes = sizesFrom(Op.getType(), Op->getOperands().drop_front());
  allocate(Op, Sizes);
  update(shaped(Op), everywhere(AccessKind::Write, minOf(OldSize, Sizes[0])));
}

bool Interpreter::visitMemory(Operation *Op) {
  auto SubscriptsOf = [&](auto Affine) {
    return evaluate(Affine.getAffineMap(), numbers(Affine.getMapOperands()));
  };
  bool Known = true;
  llvm::TypeSwitch<Operation *>(Op)
      .Case<memref::AllocOp, memref::AllocaOp>([&](auto Alloc) {
        allocate(Alloc, sizesFrom(Alloc.getType(), Alloc.getDynamicSizes()));
      })
      .Case([&](memref::LoadOp Load) {
        visitLoad(Load.getMemRef(), numbers(Load.getIndices()), Load);
      })
      .Case([&](affine::AffineLoadOp Load) {
        visitLoad(Load.getMemRef(), SubscriptsOf(Load), Load);
      })
      .Case([&](memref::StoreOp Store) {
        visitStore(Store.getValueToStore(), Store.getMemRef(),
                   numbers(Store.getIndices()));
      })
      .Case([&](affine::AffineStoreOp Store) {
        visitStore(Store.getValueToStore(), Store.getMemRef(),
                   SubscriptsOf(Store));
      })
      .Case([&](affine::AffineVectorLoadOp Load) {
        accessLanes(AccessKind::Read, Load.getMemRef(), SubscriptsOf(Load),
                    Load, {});
      })
      .Case([&](affine::AffineVectorStoreOp Store) {
        accessLanes(AccessKind::Write, Store.getMemRef(), SubscriptsOf(Store),
                    Store.getValueToStore(), {});
      })
      .Case([&](memref::CopyOp Copy) {
        copy(Copy.getSource(), shaped(Copy.getTarget()));
      })
      .Case<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>([&](auto Atomic) {
        Exprs Subscripts = numbers(Atomic.getIndices());
        Event Read = makeEvent(AccessKind::Read, Subscripts);
        Event Write = makeEvent(AccessKind::Write, Subscripts);
        Read.IsAtomic = Write.IsAtomic = true;
        // An exchange whose result is dropped is only a store.
        auto Plain = dyn_cast<memref::AtomicRMWOp>(Op);
        Read.IsUncertain = Plain && Op->use_empty() &&
                           Plain.getKind() == arith::AtomicRMWKind::assign;
        update(shaped(Atomic.getMemref()), {Read, Write});
        for (Region &Body : Op->getRegions())
          visitUnknownRegion(Body);
        bindData(Atomic.getResult());
      })
      .Case([&](memref::GetGlobalOp Global) { visitGlobal(Global); })
      .Case([&](memref::ReallocOp Realloc) { visitRealloc(Realloc); })
      .Case([&](bufferization::CloneOp Clone) {
        if (!isa<MemRefType>(Clone.getType()))
          return visitUnknown(Op);
        // A clone may be made by reference.
        if (Goal == Purpose::Transform)
          return visitUnknownAlias(Clone.getInput(), Clone);
        allocate(Clone, sizesOf(Clone.getInput()));
        copy(Clone.getInput(), shaped(Clone));
      })
      .Case<memref::DeallocOp, bufferization::DeallocOp,
            bufferization::DeallocTensorOp, memref::PrefetchOp,
            affine::AffinePrefetchOp, vector::PrintOp>([&](auto) {
        for (Value Result : Op->getResults())
          bindData(Result);
      })
      .Default([&](auto) { Known = false; });
  return Known;
}

} // namespace polycover::tracing
