//===- TypePasses.cpp - Tells the runtime about types ---------------------===//
//
// A call is marked twice, in ways that the optimizer carries along but ignores.
// An attribute lasts as long as the call does. A debug record of its result
// outlives it, when a wrapper is inlined or `malloc` becomes `calloc`. Both
// hold the text "SIZE PREFIX FORM LAYOUT".
//
//===----------------------------------------------------------------------===//

#include "instrumentation-pass/types/TypePasses.h"
#include "compat/LLVMVersions.h"
#include "instrumentation-pass/counting/CallSites.h"
#include "instrumentation-pass/counting/Selection.h"
#include "instrumentation-pass/detail/RuntimeCalls.h"
#include "instrumentation-pass/types/DebugTypes.h"
#include "instrumentation-pass/types/Inference.h"
#include "instrumentation-pass/types/Layout.h"
#include "instrumentation-pass/types/Receivers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/BLAKE3.h"

using namespace llvm;

namespace heapprof::types {

/// The attribute's name, and the start of the debug variable's.
constexpr StringLiteral TypeMarkName = "heapprof-type ";

static bool mayReturnNewObject(const CallBase &Call) {
  return Call.getType()->isPointerTy() && Call.getDebugLoc() &&
         isRealCall(Call) && !Call.isMustTailCall() && !Call.onlyReadsMemory();
}

static void markType(CallBase &Call, const std::string &Text) {
  LLVMContext &Context = Call.getContext();
  Call.addFnAttr(Attribute::get(Context, TypeMarkName, Text));

  const std::optional<BasicBlock::iterator> After =
      Call.getInsertionPointAfterDef();
  if (!After)
    return;
  const DILocation *Location = Call.getDebugLoc();
  auto *Variable = DILocalVariable::getDistinct(
      Context, Location->getScope(), (TypeMarkName + Text).str(),
      Location->getFile(), Location->getLine(), /*Type=*/nullptr, /*Arg=*/0,
      DINode::FlagArtificial,
      /*AlignInBits=*/0, /*Annotations=*/nullptr);
  (*After)->getParent()->insertDbgRecordBefore(
      DbgVariableRecord::createDbgVariableRecord(
          &Call, Variable, DIExpression::get(Context, {}), Location),
      *After);
}

PreservedAnalyses MarkTypesPass::run(Module &M, ModuleAnalysisManager &) {
  const Inference Types(M);
  DenseMap<const DIType *, std::string> Layouts;
  for (Function &F : M) {
    compat::dropAllocTokenAttribute(F);
    if (F.isDeclaration() || isCounted(F))
      continue;
    const Receivers InCaller(F);
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call)
        continue;
      const std::optional<AllocatedType> Found =
          mayReturnNewObject(*Call) && !Call->hasFnAttr(TypeMarkName)
              ? Types.infer(*Call, InCaller)
              : std::nullopt;
      Call->setMetadata("alloc_token", nullptr);
      if (!Found)
        continue;
      const auto [Layout, IsNew] = Layouts.try_emplace(Found->Element);
      if (IsNew)
        Layout->second = describeLayout(Found->Element);
      markType(*Call, join_items(' ', utostr(sizeOf(Found->Element)),
                                 utostr(Found->Prefix),
                                 utostr(static_cast<uint32_t>(Found->Form)),
                                 Layout->second));
    }
  }
  return PreservedAnalyses::none();
}

/// The detail::Type for \p Text. The linker keeps one of each.
static Constant *descriptorFor(Module &M, StringRef Text) {
  const std::string Name =
      "__heapprof_type." +
      toHex(BLAKE3::hash<16>(arrayRefFromStringRef(Text)), /*LowerCase=*/true);
  if (GlobalVariable *Known = M.getNamedGlobal(Name))
    return Known;

  IntegerType *Word = Type::getInt32Ty(M.getContext());
  SmallVector<Constant *> Members;
  for (unsigned I = 0; I < 3; ++I) {
    StringRef Number;
    std::tie(Number, Text) = Text.split(' ');
    Members.push_back(ConstantInt::get(Word, Number, /*Radix=*/10));
  }
  Members.push_back(ConstantInt::get(Word, Text.size()));
  Members.push_back(
      ConstantDataArray::getString(M.getContext(), Text, /*AddNull=*/false));

  Constant *Contents = ConstantStruct::getAnon(Members);
  auto *Descriptor =
      new GlobalVariable(M, Contents->getType(), /*isConstant=*/true,
                         GlobalValue::LinkOnceODRLinkage, Contents, Name);
  Descriptor->setVisibility(GlobalValue::HiddenVisibility);
  Descriptor->setComdat(M.getOrInsertComdat(Name));
  Descriptor->setAlignment(Align::Of<detail::Type>());
  return Descriptor;
}

namespace {

/// A call of HEAPPROF_TYPE_FUNCTION that is yet to be made.
struct Announcement {
  Value *Object;
  StringRef Text;
  DebugLoc Location;
  /// Where to announce it. Null means right after Object, which is then a call.
  Instruction *Before;
};

} // namespace

static void announce(Module &M, const Announcement &What) {
  const BasicBlock::iterator Where =
      What.Before ? What.Before->getIterator()
                  : afterReturn(*cast<CallBase>(What.Object));
  IRBuilder<> Builder(Where->getParent(), Where);
  Builder.SetCurrentDebugLocation(What.Location);
  callRuntime(Builder, HEAPPROF_TYPE_FUNCTION,
              {What.Object, descriptorFor(M, What.Text)});
}

/// The object that \p Record is the only mark of, if it still exists.
static Instruction *objectOf(const DbgVariableRecord &Record, StringRef Text) {
  if (Record.isKillLocation() || Record.getExpression()->getNumElements())
    return nullptr;
  auto *Object = dyn_cast<Instruction>(Record.getVariableLocationOp(0));
  if (!Object || !Object->getType()->isPointerTy() || isa<AllocaInst>(Object))
    return nullptr;
  const auto *Call = dyn_cast<CallBase>(Object);
  return Call && (Call->isMustTailCall() ||
                  Call->getFnAttr(TypeMarkName).getValueAsString() == Text)
             ? nullptr
             : Object;
}

/// Removes the marks from \p F, and returns what they said.
static SmallVector<Announcement> takeMarks(Function &F) {
  SmallVector<Announcement> Found;
  std::optional<DominatorTree> Dominators;
  for (Instruction &I : instructions(F)) {
    for (DbgVariableRecord &Record :
         make_early_inc_range(filterDbgVars(I.getDbgRecordRange()))) {
      StringRef Text = Record.getVariable()->getName();
      if (!Text.consume_front(TypeMarkName))
        continue;
      if (Instruction *Object = objectOf(Record, Text);
          Object && !I.isEHPad()) {
        if (!Dominators)
          Dominators.emplace(F);
        // Unlike an instruction, a record may come before its operand.
        if (Dominators->dominates(Object, &I))
          Found.push_back({Object, Text, Record.getDebugLoc(), &I});
      }
      Record.eraseFromParent();
    }
  }
  // Each of these goes right after its call, so before any of the above.
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&I);
    if (!Call || !Call->hasFnAttr(TypeMarkName))
      continue;
    if (Call->getType()->isPointerTy())
      Found.push_back({Call, Call->getFnAttr(TypeMarkName).getValueAsString(),
                       Call->getDebugLoc(), nullptr});
    Call->removeFnAttr(TypeMarkName);
  }
  return Found;
}

PreservedAnalyses AnnounceTypesPass::run(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  for (Function &F : M) {
    for (const Announcement &Each : takeMarks(F)) {
      announce(M, Each);
      Changed = true;
    }
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace heapprof::types
