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
#include "instrumentation-pass/target/x86_64/X86Target.h"
#include "llvm/IR/InlineAsm.h"

#include <cstddef>

using namespace llvm;

namespace heapprof {

/// Applies \p Operation to the countdown at \p Offset. \p Scratch names a
/// register in a library, and is otherwise empty.
static std::string onCountdown(const Twine &Operation, size_t Offset,
                               StringRef Scratch) {
  if (Scratch.empty())
    return (Operation + ", %fs:" HEAPPROF_COUNTDOWNS "@TPOFF+" + Twine(Offset) +
            "\n")
        .str();
  // Being weak, the reference lets a library link under `-z defs`.
  return (".weak " HEAPPROF_COUNTDOWNS "\nmovq " HEAPPROF_COUNTDOWNS
          "@GOTTPOFF(%rip), " +
          Scratch + "\n" + Operation + ", %fs:" + Twine(Offset) + "(" +
          Scratch + ")\n")
      .str();
}

/// Sets the sign flag in a burst.
static std::string testAssembly(BurstTest Test, StringRef Scratch) {
  return onCountdown(Test == BurstTest::Tick ? "subl $$1" : "cmpl $$0",
                     offsetof(sampling::Countdowns, Ticks), Scratch);
}

/// Without a \p Test, it is a bulk update. The operands are a scratch register
/// if it \p HasScratch, the count and the address.
static std::string assembly(std::optional<BurstTest> Test, bool HasScratch) {
  const StringRef Scratch = HasScratch ? "$0" : "";
  const StringRef Count = HasScratch ? "$1" : "$0";
  const StringRef Address = HasScratch ? "$2" : "$1";
  std::string Text;
  raw_string_ostream OS(Text);
  if (!Test)
    OS << onCountdown("subq " + Count, offsetof(sampling::Countdowns, Accesses),
                      Scratch);
  else if (Test != BurstTest::None)
    OS << testAssembly(*Test, Scratch);
  OS << (Test == BurstTest::None ? "jmp" : "js") << " .Lheapprof_burst${:uid}\n"
     << ".Lheapprof_done${:uid}:\n"
     << ".subsection 1\n"
     << ".Lheapprof_burst${:uid}:\n"
     << "pushq " << Count << "\n"
     << (Test ? "" : "notq (%rsp)\n") << "pushq %rdi\n"
     << "leaq " << Address << ", %rdi\n"
     << ".hidden " HEAPPROF_SAMPLE_FUNCTION "\n"
     << "call " HEAPPROF_SAMPLE_FUNCTION "\n"
     << "jmp .Lheapprof_done${:uid}\n"
     << ".previous";
  return Text;
}

static void emit(Instruction *Before, Value *Address, Value *Count,
                 std::optional<BurstTest> Test) {
  const bool HasScratch =
      Test != BurstTest::None && isForLibrary(*Before->getModule());
  IRBuilder<> Builder(Before);
  std::string Constraints = HasScratch ? "=&r," : "";
  Constraints += isa<ConstantInt>(Count) && Test ? "i" : "r";
  auto *Signature =
      FunctionType::get(HasScratch ? Builder.getInt64Ty() : Builder.getVoidTy(),
                        {Count->getType(), Address->getType()}, false);
  CallInst *Update = Builder.CreateCall(
      InlineAsm::get(Signature, assembly(Test, HasScratch),
                     Constraints + ",*m,~{flags}", /*hasSideEffects=*/true),
      {Count, Address});
  Update->addParamAttr(1, Attribute::get(Builder.getContext(),
                                         Attribute::ElementType,
                                         Builder.getInt8Ty()));
  Update->setDoesNotThrow();
  // The stub pushes below the stack pointer.
  Before->getFunction()->addFnAttr(Attribute::NoRedZone);
}

void X86Target::emitSampledUpdate(Instruction *Before, Value *Address,
                                  Value *Count, BurstTest Test) const {
  emit(Before, Address, Count, Test);
}

void X86Target::emitBulkUpdate(Instruction *Before, Value *Address,
                               Value *Count) const {
  emit(Before, Address, Count, std::nullopt);
}

void X86Target::emitTicks(Instruction *Before, unsigned Count) const {
  const bool HasScratch = isForLibrary(*Before->getModule());
  IRBuilder<> Builder(Before);
  Builder
      .CreateCall(InlineAsm::get(
          FunctionType::get(HasScratch ? Builder.getInt64Ty()
                                       : Builder.getVoidTy(),
                            /*isVarArg=*/false),
          onCountdown("subl $$" + Twine(Count),
                      offsetof(sampling::Countdowns, Ticks),
                      HasScratch ? "$0" : ""),
          HasScratch ? "=r,~{flags}" : "~{flags}", /*hasSideEffects=*/true))
      ->setDoesNotThrow();
}

Value *X86Target::emitBurstTest(Instruction *Before, BurstTest Test) const {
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
