//===- SampledUpdate.cpp - The code of an update in sampled mode ----------===//
//
// Only the countdown is assembly. The branch on it is the compiler's, which
// thus moves the rare call out of the way, and makes sure that it is in reach:
//
//         mrs   x16, tpidr_el0
//         add   x16, x16, :tprel_hi12:<the countdown>
//         ldr   w17, [x16, :tprel_lo12_nc:<the countdown>]
//         sub   w17, w17, #1
//         str   w17, [x16, :tprel_lo12_nc:<the countdown>]
//         tbnz  w17, #31, burst
//
// A shared library calls a routine for the countdown's address.
//
//===----------------------------------------------------------------------===//

#include "format/AArch64.h"
#include "format/Sampling.h"
#include "instrumentation-pass/target/aarch64/AArch64Target.h"
#include "instrumentation-pass/target/aarch64/Routines.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

#include <cstddef>

using namespace llvm;

namespace heapprof {

using namespace aarch64;
using sampling::Countdowns;

namespace {
struct Countdown {
  size_t Offset;
  unsigned Bits;
};
} // namespace

constexpr Countdown Ticks = {offsetof(Countdowns, Ticks),
                             8 * sizeof(Countdowns::Ticks)};
constexpr Countdown Accesses = {offsetof(Countdowns, Accesses),
                                8 * sizeof(Countdowns::Accesses)};

/// Takes \p Amount off a countdown, unless it is null. Returns an i64 whose low
/// bits are what is left, or 0 if nothing is counted.
static Value *countDown(IRBuilderBase &Builder, Countdown Which,
                        Value *Amount) {
  const bool InLibrary = isForLibrary(*Builder.GetInsertBlock()->getModule());
  std::string Text;
  raw_string_ostream OS(Text);
  std::string Offset = std::to_string(Which.Offset);
  std::string Constraints = "=&{x17},";
  if (const auto *Known = dyn_cast_or_null<ConstantInt>(Amount);
      Known && isUInt<12>(Known->getZExtValue()))
    Constraints += "i,";
  else if (Amount)
    Constraints += "r,";
  Constraints += "~{x16}";
  if (InLibrary) {
    OS << callOf(HEAPPROF_COUNTDOWNS_FUNCTION) << "\n"
       << "cbz x17, .Lheapprof_done${:uid}\n"
       << "mov x16, x17\n";
    Constraints += ",~{lr},~{cc}";
  } else {
    OS << "mrs x16, tpidr_el0\n"
       << "add x16, x16, :tprel_hi12:" HEAPPROF_COUNTDOWNS "+" << Offset
       << "\n";
    Offset = ":tprel_lo12_nc:" HEAPPROF_COUNTDOWNS "+" + Offset;
  }

  const std::string Operands =
      (Which.Bits == 32 ? "w17, [x16, " : "x17, [x16, ") + Offset + "]";
  OS << "ldr " << Operands;
  if (Amount)
    OS << "\nsub x17, x17, $1\nstr " << Operands;
  if (InLibrary)
    OS << "\n.Lheapprof_done${:uid}:";
  return emitAssembly(Builder, Builder.getInt64Ty(), Text, Constraints,
                      ArrayRef(&Amount, Amount ? 1 : 0));
}

/// Does as countDown, and returns whether the countdown is then negative.
static Value *runsOut(Instruction *Before, Countdown Which, Value *Amount) {
  IRBuilder<> Builder(Before);
  return Builder.CreateIsNeg(Builder.CreateTrunc(
      countDown(Builder, Which, Amount), Builder.getIntNTy(Which.Bits)));
}

/// Returns the end of a new block that runs if \p Condition holds.
static Instruction *rarelyIf(Value *Condition, Instruction *Before) {
  return SplitBlockAndInsertIfThen(
      Condition, Before->getIterator(), /*Unreachable=*/false,
      MDBuilder(Before->getContext()).createUnlikelyBranchWeights());
}

void AArch64Target::emitSampledUpdate(Instruction *Before, Value *Address,
                                      Value *Count, BurstTest Test) const {
  IRBuilder<> Builder(Test == BurstTest::None
                          ? Before
                          : rarelyIf(emitBurstTest(Before, Test), Before));
  emitRoutineCall(Builder, HEAPPROF_SAMPLE_FUNCTION, {Address, Count});
}

void AArch64Target::emitBulkUpdate(Instruction *Before, Value *Address,
                                   Value *Count) const {
  IRBuilder<> Builder(rarelyIf(runsOut(Before, Accesses, Count), Before));
  emitRoutineCall(Builder, HEAPPROF_SAMPLE_FUNCTION,
                  {Address, Builder.CreateNot(Count)});
}

void AArch64Target::emitTicks(Instruction *Before, unsigned Count) const {
  IRBuilder<> Builder(Before);
  countDown(Builder, Ticks, Builder.getInt64(Count));
}

Value *AArch64Target::emitBurstTest(Instruction *Before, BurstTest Test) const {
  Value *One = ConstantInt::get(Type::getInt64Ty(Before->getContext()), 1);
  return runsOut(Before, Ticks, Test == BurstTest::Tick ? One : nullptr);
}

} // namespace heapprof
