//===- Unwinder.cpp - Walks the stack -------------------------------------===//

#include "runtime/stacks/Unwinder.h"

#include "runtime/os/Modules.h"

#include <cstddef>

namespace heapprof::rt {

std::atomic<uint64_t> Unwinder::Rules[NumRules];

static constexpr UnwindRule PlainRule = {
    UnwindRule::Kind::FromFp, arch::FrameRecordSize, arch::FrameRecordSize};

/// Marks an entry that was moved to its partner place to make room.
static constexpr uint64_t Displaced = uint64_t{1} << 63;

void Unwinder::forgetRules() {
  for (std::atomic<uint64_t> &Entry : Rules)
    if (Entry.load(std::memory_order_relaxed) != 0)
      Entry.store(0, std::memory_order_relaxed);
}

void Unwinder::remember(uintptr_t Pc, UnwindRule Rule) {
  const uint64_t Cfa = Rule.CfaOffset / 8;
  const uint64_t Fp = Rule.FpOffset / 8;
  // walk() relies on the words of a FromSp rule lying within the frame.
  const bool Odd =
      (Rule.CfaOffset | Rule.FpOffset) % 8 != 0 ||
      (Rule.How == UnwindRule::Kind::FromSp && (Cfa == 0 || Fp > Cfa));
  if (Odd || Cfa >> CfaBits != 0 || Fp >> FpBits != 0 || tagOf(Pc) >= Displaced)
    return;
  const uint64_t Packed = Rule == PlainRule
                              ? PlainFrame
                              : (((Cfa << FpBits) | Fp) << KindBits) |
                                    static_cast<uint64_t>(Rule.How);
  const uint64_t Old = Rules[Pc % NumRules].exchange(tagOf(Pc) | Packed,
                                                     std::memory_order_relaxed);
  if (Old != 0 && Old < Displaced)
    Rules[(Pc ^ 1) % NumRules].store(Old | Displaced,
                                     std::memory_order_relaxed);
}

UnwindRule Unwinder::ruleFor(uintptr_t Pc) {
  for (const uint64_t Rule :
       {Rules[Pc % NumRules].load(std::memory_order_relaxed) ^ tagOf(Pc),
        Rules[(Pc ^ 1) % NumRules].load(std::memory_order_relaxed) ^ tagOf(Pc) ^
            Displaced}) {
    if (Rule == PlainFrame)
      return PlainRule;
    if (Rule <= UINT32_MAX)
      return {kindOf(Rule), cfaOffsetOf(Rule), fpOffsetOf(Rule)};
  }
  // A call that does not return may be the last instruction of its function.
  const std::optional<os::LoadedModule> Module =
      os::LoadedModule::containing(Pc - 1);
  if (!Module)
    return {};
  const UnwindRule Rule = decodeUnwindRule(Module->unwindIndex(), Pc - 1);
  remember(Pc, Rule);
  return Rule;
}

Unwinder::Step Unwinder::stepSlowly(Position &At, AddressRange Stack) {
  const Frame Callee = At.Registers;
  bool Faulted = false;
  uintptr_t ProbedPage = 1;
  const auto Read = [&](uintptr_t Address) -> uintptr_t {
    const uintptr_t Page = alignDown(Address, PageSize);
    if (Address % 8 == 0 && ((Address >= Callee.Sp && Address < At.Limit) ||
                             Page == ProbedPage || os::isReadable(Address))) {
      ProbedPage = Page;
      return wordAt(Address);
    }
    Faulted = true;
    return 0;
  };

  Frame Caller = Callee;
  uintptr_t SavedFp = 0;
  bool IsRegular = false;
  const UnwindRule Rule = ruleFor(Callee.ReturnAddress);
  switch (Rule.How) {
    using enum UnwindRule::Kind;
  case Outermost:
    At.IsRegular = true;
    return Step::Finished;
  case Unknown:
    // The dynamic loader's entry point has no rule, but nothing is above it.
    return Callee.Sp - (Stack.End - 16) <= 16 ? Step::Finished : Step::Lost;
  case Signal:
    Caller = arch::interruptedFrame(Callee.Sp, Read);
    Read(Caller.Sp - arch::ReturnAddressOffset);
    break;
  case Realigned:
    Caller.Sp = Read(Callee.Fp - Rule.CfaOffset);
    Caller.Fp = Read(Callee.Fp);
    Caller.ReturnAddress = Read(Caller.Sp - arch::ReturnAddressOffset);
    break;
  case FromFp:
  case FromSp:
    Caller.Sp = (Rule.How == FromFp ? Callee.Fp : Callee.Sp) + Rule.CfaOffset;
    Caller.ReturnAddress = Read(Caller.Sp - arch::ReturnAddressOffset);
    if (Rule.FpOffset != 0) {
      SavedFp = Caller.Sp - Rule.FpOffset;
      Caller.Fp = Read(SavedFp);
    }
    IsRegular = Caller.Sp <= Stack.End && Caller.ReturnAddress != 0 &&
                Caller.Sp >= Callee.Sp + arch::ReturnAddressOffset &&
                Caller.Sp >= Callee.Sp + Rule.FpOffset;
    break;
  }
  if (Faulted)
    return Step::Lost;
  At = {Caller, readableLimit(Caller.Sp, Stack), SavedFp, IsRegular};
  // Some coroutine libraries end their stacks with a null return address.
  return Caller.ReturnAddress == 0 ? Step::Finished : Step::Moved;
}

} // namespace heapprof::rt
