//===- CounterUpdate.cpp - The code that updates a counter ----------------===//
//
// An update is inline assembly. That makes the addition a single instruction,
// which a signal handler cannot come between, and hides the rare call from the
// optimizer and the register allocator:
//
//         lea   8(%rdi), %rax
//         shr   $4, %rax
//         addw  $3, %gs:(%rax,%rax)
//         jns   arm
//     done:
//
// The stub goes into a subsection. It is thus out of the way, after all the
// code of the function's section, yet is kept or discarded with that section.
//
//     arm:
//         push  %rax
//         call  <the runtime>
//         jmp   done
//
// That is 33 bytes or so. A function that is optimized for size takes 9:
//
//         lea   8(%rdi), %r11
//         call  <the function that counts 3>
//
// runtime/arch/x86_64/Updates.h knows the `addw` and its stub by their bytes.
//
//===----------------------------------------------------------------------===//

#include "format/Shadow.h"
#include "instrumentation-pass/target/x86_64/X86Target.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace heapprof {

static_assert(sizeof(shadow::Counter) == 2, "the assembly says addw");

/// A 16-bit immediate stalls the decoder, so a larger count takes a register.
constexpr uint64_t MaxImmediate = INT8_MAX;

/// A stub that passes the granule and \p Count, if any, to the runtime.
static std::string stub(StringRef Label, StringRef Callee,
                        StringRef Count = "") {
  std::string Text = (Label + ":\npushq $0\n").str();
  if (!Count.empty())
    Text += ("pushq " + Count + "\n").str();
  // Being hidden, the entry point cannot be left for the loader to find.
  return Text + (".hidden " + Callee + "\ncall " + Callee +
                 "\njmp .Lheapprof_done${:uid}\n")
                    .str();
}

static uint64_t inlineLimit(bool Atomic) {
  return Atomic ? shadow::AtomicInlineLimit : shadow::InlineLimit;
}

/// Operand 0 is a scratch register, 1 the count and 2 the address.
static std::string assembly(bool AddressInMemory, bool CountMayBeWide,
                            bool CountInRegister, bool Atomic) {
  std::string Text;
  raw_string_ostream OS(Text);
  if (AddressInMemory)
    OS << "leaq $2, $0\n";
  OS << "shrq $$" << shadow::GranuleShift << ", $0\n";
  if (CountMayBeWide)
    OS << "cmpq $$" << inlineLimit(Atomic) << ", $1\n"
       << "jae .Lheapprof_wide${:uid}\n";
  OS << (Atomic ? "lock " : "") << "addw "
     << (CountInRegister ? "${1:w}" : "$1") << ", %gs:($0,$0)\n"
     << "jns .Lheapprof_arm${:uid}\n"
     << ".Lheapprof_done${:uid}:\n"
     << ".subsection 1\n"
     << stub(".Lheapprof_arm${:uid}",
             Atomic ? HEAPPROF_ARM_ATOMIC_FUNCTION : HEAPPROF_ARM_FUNCTION);
  if (CountMayBeWide)
    OS << stub(".Lheapprof_wide${:uid}", HEAPPROF_ADD_FUNCTION, "$1");
  OS << ".previous";
  return Text;
}

static std::string callAssembly(bool AddressInMemory, uint64_t Count) {
  const std::string Callee = HEAPPROF_COUNT_FUNCTION + std::to_string(Count);
  return (AddressInMemory ? "leaq $2, $0\n.hidden " : ".hidden ") + Callee +
         "\ncall " + Callee;
}

void X86Target::emitCounterUpdate(Instruction *Before, Value *Address,
                                  Value *Count, uint64_t Bound,
                                  bool Atomic) const {
  const bool CountInRegister = !isa<ConstantInt>(Count) || Bound > MaxImmediate;
  // As a memory operand, a field's address takes no register until it is used.
  const bool AddressInMemory = isa<GetElementPtrInst>(Address);

  const bool AsCall = Before->getFunction()->hasOptSize() && !Atomic &&
                      !CountInRegister && Bound != 0 &&
                      Bound <= shadow::MaxCalledCount;

  IRBuilder<> Builder(Before);
  std::string Constraints = CountInRegister ? "=&r,r" : "=r,i";
  if (AsCall)
    Constraints = "={r11},i";
  Constraints += AddressInMemory ? ",*m,~{flags}" : ",0,~{flags}";
  auto *Signature = FunctionType::get(
      Address->getType(), {Count->getType(), Address->getType()}, false);
  CallInst *Update = Builder.CreateCall(
      InlineAsm::get(Signature,
                     AsCall ? callAssembly(AddressInMemory, Bound)
                            : assembly(AddressInMemory,
                                       Bound >= inlineLimit(Atomic),
                                       CountInRegister, Atomic),
                     Constraints, /*hasSideEffects=*/true),
      {Count, Address});
  if (AddressInMemory)
    Update->addParamAttr(1, Attribute::get(Builder.getContext(),
                                           Attribute::ElementType,
                                           Builder.getInt8Ty()));
  Update->setDoesNotThrow();
  // The stub pushes below the stack pointer.
  Before->getFunction()->addFnAttr(Attribute::NoRedZone);
}

} // namespace heapprof
