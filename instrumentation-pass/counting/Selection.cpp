//===- Selection.cpp - Which code is counted, kept in the IR --------------===//

#include "instrumentation-pass/counting/Selection.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace heapprof {

constexpr StringLiteral CountAttribute = "heapprof-count";
constexpr StringLiteral CountedAttribute = "heapprof-counted";
constexpr StringLiteral DetailAttribute = "heapprof-detail";
constexpr StringLiteral ExemptMetadata = "heapprof.exempt";
/// The values of CountAttribute, in the order of UpdateMode.
constexpr StringLiteral ModeNames[] = {"single", "atomic", "sampled"};

/// The inliner keeps functions apart that differ in a sanitizer attribute, and
/// a plugin cannot add to that list. So we borrow one with no other effect.
constexpr Attribute::AttrKind InliningFence =
    Attribute::SanitizeNumericalStability;

void selectForCounting(Function &F, UpdateMode Mode) {
  F.addFnAttr(CountAttribute, ModeNames[static_cast<size_t>(Mode)]);
  F.addFnAttr(InliningFence);
}

std::optional<UpdateMode> requestedMode(const Function &F) {
  const Attribute Request = F.getFnAttribute(CountAttribute);
  if (!Request.isValid() || F.isDeclarationForLinker())
    return std::nullopt;
  for (const UpdateMode Mode : {UpdateMode::Atomic, UpdateMode::Sampled})
    if (Request.getValueAsString() == ModeNames[static_cast<size_t>(Mode)])
      return Mode;
  return UpdateMode::Single;
}

void selectForDetail(Function &F) { F.addFnAttr(DetailAttribute); }

bool wantsDetail(const Function &F) {
  return F.hasFnAttribute(DetailAttribute);
}

void setCounted(Function &F) {
  F.removeFnAttr(CountAttribute);
  F.addFnAttr(CountedAttribute);
  // Should the module be optimized again, a caller must not take over this
  // body: it might count it again, or use the red zone.
  F.removeFnAttr(InliningFence);
  F.removeFnAttr(Attribute::AlwaysInline);
  F.addFnAttr(Attribute::NoInline);
}

bool isCounted(const Function &F) { return F.hasFnAttribute(CountedAttribute); }

// The exemption is recorded twice, since hoisting loses an instruction's
// location, and vectorizing loses its metadata.
void exemptBody(Function &F) {
  for (Instruction &I : instructions(F))
    if (I.mayReadOrWriteMemory())
      I.setNoSanitizeMetadata();
  if (DISubprogram *Subprogram = F.getSubprogram())
    F.getParent()
        ->getOrInsertNamedMetadata(ExemptMetadata)
        ->addOperand(Subprogram);
}

Exemptions::Exemptions(const Module &M) {
  if (const NamedMDNode *List = M.getNamedMetadata(ExemptMetadata))
    Subprograms.insert(List->op_begin(), List->op_end());
}

bool Exemptions::contains(const Instruction &I) const {
  if (I.hasMetadata(LLVMContext::MD_nosanitize))
    return true;
  const DILocation *Location = I.getDebugLoc();
  return Location && !Subprograms.empty() &&
         Subprograms.contains(Location->getScope()->getSubprogram());
}

} // namespace heapprof
