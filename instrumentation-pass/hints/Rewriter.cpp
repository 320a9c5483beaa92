//===- Rewriter.cpp - Puts a plan into the code ---------------------------===//

#include "instrumentation-pass/hints/Rewriter.h"
#include "instrumentation-pass/counting/CallSites.h"
#include "instrumentation-pass/hints/HintWord.h"
#include "instrumentation-pass/hints/SiteMatcher.h"
#include "profile/model/Plan.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace heapprof::hints {

namespace {

class Rewriter {
public:
  Rewriter(Module &M, ArrayRef<CallSite> Sites, ArrayRef<Decision> Decisions,
           const SiteMatcher &Matcher, std::optional<HotColdValues> HotColdNew)
      : Sites(Sites), Machine(Sites, Decisions), Matcher(Matcher),
        HotColdNew(HotColdNew), Word(M, /*Define=*/HotColdNew.has_value()) {
    for (const Decision &D : Decisions)
      if (D.Where.isHint())
        HintedAllocations.insert(D.Path.front());
  }

  void run(Function &F);

private:
  bool mayLeadToAllocation(const CallBase &Call) const;
  void setAround(CallBase &Call, const Transition &Next);
  void restoreAfterJumps(Function &F, ArrayRef<CallBase *> ResumePoints);
  Value *hotColdArgument(CallBase &Call, const Transition &Next,
                         HotColdValues For);

  ArrayRef<CallSite> Sites;
  Automaton Machine;
  const SiteMatcher &Matcher;
  std::optional<HotColdValues> HotColdNew;
  HintWord Word;
  DenseSet<SiteId> HintedAllocations;
};

} // namespace

void Rewriter::setAround(CallBase &Call, const Transition &Next) {
  IRBuilder<> B(&Call);
  Value *Saved = Word.load(B);
  Word.store(B, Word.apply(B, Next, Saved));
  B.SetInsertPoint(&*afterReturn(Call));
  Word.store(B, Saved);
}

static bool calls(const Instruction &I, StringRef Name) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && Call->getCalledOperand()->getName() == Name;
}

/// Whether the program resumes at \p Call after an exception or a longjmp.
static bool isResumePoint(const CallBase &Call) {
  if (Call.hasFnAttr(Attribute::ReturnsTwice))
    return true;
  if (!calls(Call, "__cxa_begin_catch"))
    return false;
  // Containers catch only to clean up. Their handlers run straight to a
  // rethrow.
  SmallPtrSet<const BasicBlock *, 8> Seen;
  SmallVector<const BasicBlock *> Work = {Call.getParent()};
  while (!Work.empty()) {
    const BasicBlock *Block = Work.pop_back_val();
    if (!Seen.insert(Block).second)
      continue;
    if (any_of(*Block, [](auto &I) { return calls(I, "__cxa_end_catch"); }))
      return true;
    if (const auto *Invoke = dyn_cast<InvokeInst>(Block->getTerminator()))
      Work.push_back(Invoke->getNormalDest());
    else
      append_range(Work, successors(Block));
  }
  return false;
}

/// An exception or a longjmp skips restores, which would leave its hint in
/// force for the rest of the thread's life.
void Rewriter::restoreAfterJumps(Function &F,
                                 ArrayRef<CallBase *> ResumePoints) {
  if (ResumePoints.empty() || F.isPresplitCoroutine())
    return;
  IRBuilder<> B(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  // A register may not survive the second return of setjmp.
  AllocaInst *OnEntry = B.CreateAlloca(B.getInt32Ty());
  B.CreateStore(Word.load(B), OnEntry, /*isVolatile=*/true);
  for (CallBase *Point : ResumePoints) {
    B.SetInsertPoint(&*afterReturn(*Point));
    Word.store(B, B.CreateLoad(B.getInt32Ty(), OnEntry, /*isVolatile=*/true));
  }
}

/// Returns the __hot_cold_t for \p Call, or null if it never has a hint.
Value *Rewriter::hotColdArgument(CallBase &Call, const Transition &Next,
                                 HotColdValues For) {
  // One byte for each value of Heat, and for the one that is not in use.
  const uint32_t Values = For.Ordinary * 0x01000001U |
                          For.Hot << (8 * to_underlying(Heat::Hot)) |
                          For.Cold << (8 * to_underlying(Heat::Cold));
  const auto HeatOf = [](State S) { return Placement::fromState(S).heat(); };

  IRBuilder<> B(&Call);
  Value *Current;
  if (Next.empty())
    Current = Word.load(B);
  else if (!all_equal(map_range(Next, HeatOf)))
    Current = Word.apply(B, Next, Word.load(B));
  else if (HeatOf(Next.front()) != Heat::Ordinary)
    Current = B.getInt32(Next.front());
  else
    return nullptr;
  Value *Shift = B.CreateShl(B.CreateAnd(Current, Placement::HeatMask), 3);
  return B.CreateTrunc(B.CreateLShr(B.getInt32(Values), Shift), B.getInt8Ty());
}

static void callHotColdNew(CallBase &Call, Value *Hint) {
  SmallVector<Value *> Arguments(Call.args());
  Arguments.push_back(Hint);
  SmallVector<Type *> Types(Call.getFunctionType()->params());
  Types.push_back(Hint->getType());
  const Function &Plain = *Call.getCalledFunction();
  const FunctionCallee Callee = Call.getModule()->getOrInsertFunction(
      (Plain.getName() + "12__hot_cold_t").str(),
      FunctionType::get(Call.getType(), Types, /*isVarArg=*/false),
      Plain.getAttributes());

  IRBuilder<> B(&Call);
  CallBase *New;
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call))
    New = B.CreateInvoke(Callee, Invoke->getNormalDest(),
                         Invoke->getUnwindDest(), Arguments);
  else
    New = B.CreateCall(Callee, Arguments);
  New->setAttributes(Call.getAttributes());
  New->addParamAttr(Call.arg_size(), Attribute::ZExt);
  New->copyMetadata(Call);
  New->takeName(&Call);
  Call.replaceAllUsesWith(New);
  Call.eraseFromParent();
}

/// Of the calls that were inlined at a marked site, most never allocate.
bool Rewriter::mayLeadToAllocation(const CallBase &Call) const {
  const SmallVector<SiteId> Chain = Matcher.chainAt(Call.getDebugLoc());
  if (Chain.empty())
    return false;
  if (Matcher.siteAt(Call.getDebugLoc()) != NoSite || callsAllocator(Call))
    return true;
  // The profile says nothing of the calls within a library's inlined code, but
  // operator delete is surely not one.
  return Sites[Chain.back()].Callee.empty() && !Call.doesNotReturn() &&
         !Call.onlyAccessesArgMemory() &&
         !Call.getCalledOperand()->getName().starts_with("_Zd");
}

void Rewriter::run(Function &F) {
  SmallVector<CallBase *> Allocating;
  SmallVector<CallBase *> ResumePoints;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || !isRealCall(*Call) || Call->isMustTailCall())
      continue;
    if (isResumePoint(*Call))
      ResumePoints.push_back(Call);
    else if (mayLeadToAllocation(*Call))
      Allocating.push_back(Call);
  }
  if (Allocating.empty() || !Machine.hasMarkedSites())
    return;

  for (CallBase *Call : Allocating) {
    const SmallVector<SiteId> Chain = Matcher.chainAt(Call->getDebugLoc());
    const Transition Next = Machine.enter(Chain);
    if (!HotColdNew || !callsAllocator(*Call)) {
      if (!Next.empty())
        setAround(*Call, Next);
    } else if (const Function *Callee = Call->getCalledFunction();
               Callee && Callee->isDeclaration() && callsOperatorNew(*Call) &&
               HintedAllocations.contains(Chain.back())) {
      if (Value *Hint = hotColdArgument(*Call, Next, *HotColdNew))
        callHotColdNew(*Call, Hint);
    }
  }
  restoreAfterJumps(F, ResumePoints);
}

void rewriteCalls(Module &M, ArrayRef<CallSite> Sites,
                  ArrayRef<Decision> Decisions, const SiteMatcher &Matcher,
                  std::optional<HotColdValues> HotColdNew) {
  Rewriter Worker(M, Sites, Decisions, Matcher, HotColdNew);
  for (Function &F : M)
    if (!F.isDeclaration())
      Worker.run(F);
}

} // namespace heapprof::hints
