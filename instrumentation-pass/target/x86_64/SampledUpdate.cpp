//===- SampledUpdate.cpp - The code of an update in sampled mode ----------===//
//
// Outside a burst an update is two instructions, and takes no register:
//
//         subl  $1, %fs:<the countdown>
//         js    burst
//     done:
//
// The rest is in a subsection, as in CounterUpdate.cpp:
//
//     burst:
//         push  $3
//         push  %rdi
//         lea   8(%rbx), %rdi
//         call  <the runtime>
//         jmp   done
//
// Code that only runs in a burst jumps there. The pushes cannot be inline,
// where they would falsify the unwind rules. A shared library first has to load
// the countdown's offset.
//
//===----------------------------------------------------------------------===//

#include "format/Sampling.h"
#include "format/Shadow.h"
#include "instrumentation-pass/target/Target.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace heapprof {

static_assert(sampling::CertainCount <= shadow::InlineLimit,
              "or a bound on the count would not rule it out");

using target::BurstTest;

static bool isForLibrary(const Module &M) {
  return M.getPICLevel() != PICLevel::NotPIC &&
         M.getPIELevel() == PIELevel::Default;
}

/// Sets the sign flag in a burst. \p Scratch names a register in a library, and
/// is otherwise empty.
static std::string testAssembly(BurstTest Test, StringRef Scratch) {
  const StringRef Operation = Test == BurstTest::Tick ? "subl $$1" : "cmpl $$0";
  if (Scratch.empty())
    return (Operation + ", %fs:" HEAPPROF_COUNTDOWN "@TPOFF\n").str();
  // Being weak, the reference lets a library link under `-z defs`.
  return (".weak " HEAPPROF_COUNTDOWN "\nmovq " HEAPPROF_COUNTDOWN
          "@GOTTPOFF(%rip), " +
          Scratch + "\n" + Operation + ", %fs:(" + Scratch + ")\n")
      .str();
}

/// The operands are a scratch register if it \p HasScratch, the count and the
/// address.
static std::string assembly(BurstTest Test, bool HasScratch,
                            bool MayBeCertain) {
  const StringRef Count = HasScratch ? "$1" : "$0";
  const StringRef Address = HasScratch ? "$2" : "$1";
  std::string Text;
  raw_string_ostream OS(Text);
  if (MayBeCertain)
    OS << "cmpq $$" << sampling::CertainCount << ", " << Count << "\n"
       << "jae .Lheapprof_burst${:uid}\n";
  if (Test == BurstTest::None)
    OS << "jmp";
  else
    OS << testAssembly(Test, HasScratch ? "$0" : "") << "js";
  OS << " .Lheapprof_burst${:uid}\n"
     << ".Lheapprof_done${:uid}:\n"
     << ".subsection 1\n"
     << ".Lheapprof_burst${:uid}:\n"
     << "pushq " << Count << "\n"
     << "pushq %rdi\n"
     << "leaq " << Address << ", %rdi\n"
     << ".hidden " HEAPPROF_SAMPLE_FUNCTION "\n"
     << "call " HEAPPROF_SAMPLE_FUNCTION "\n"
     << "jmp .Lheapprof_done${:uid}\n"
     << ".previous";
  return Text;
}

void target::emitSampledUpdate(Instruction *Before, Value *Address,
                               Value *Count, uint64_t Bound, BurstTest Test) {
  const bool HasScratch =
      Test != BurstTest::None && isForLibrary(*Before->getModule());
  const bool MayBeCertain = Bound >= sampling::CertainCount;

  IRBuilder<> Builder(Before);
  std::string Constraints = HasScratch ? "=&r," : "";
  Constraints += isa<ConstantInt>(Count) && !MayBeCertain ? "i" : "r";
  auto *Signature =
      FunctionType::get(HasScratch ? Builder.getInt64Ty() : Builder.getVoidTy(),
                        {Count->getType(), Address->getType()}, false);
  CallInst *Update = Builder.CreateCall(
      InlineAsm::get(Signature, assembly(Test, HasScratch, MayBeCertain),
                     Constraints + ",*m,~{flags}", /*hasSideEffects=*/true),
      {Count, Address});
  Update->addParamAttr(1, Attribute::get(Builder.getContext(),
                                         Attribute::ElementType,
                                         Builder.getInt8Ty()));
  Update->setDoesNotThrow();
  // The stub pushes below the stack pointer.
  Before->getFunction()->addFnAttr(Attribute::NoRedZone);
}

Value *target::emitBurstTest(Instruction *Before, BurstTest Test) {
  const bool HasScratch = isForLibrary(*Before->getModule());
  IRBuilder<> Builder(Before);
  Type *Result = Builder.getInt8Ty();
  if (HasScratch)
    Result = StructType::get(Result, Builder.getInt64Ty());
  CallInst *Call = Builder.CreateCall(
      InlineAsm::get(FunctionType::get(Result, /*isVarArg=*/false),
                     testAssembly(Test, HasScratch ? "$1" : ""),
                     HasScratch ? "={@ccs},=r,~{flags}" : "={@ccs},~{flags}",
                     /*hasSideEffects=*/true));
  Call->setDoesNotThrow();
  return Builder.CreateIsNotNull(
      HasScratch ? Builder.CreateExtractValue(Call, 0) : Call);
}

} // namespace heapprof
