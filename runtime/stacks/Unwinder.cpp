//===- Unwinder.cpp - Walks the stack -------------------------------------===//

#include "runtime/stacks/Unwinder.h"

#include "runtime/os/Modules.h"

#include <cstddef>

namespace heapprof::rt {

std::atomic<uint64_t> Unwinder::Rules[NumRules];

/// Marks an entry that was moved to its partner place to make room.
static constexpr uint64_t Displaced = uint64_t{1} << 63;

void Unwinder::forgetRules() {
  for (std::atomic<uint64_t> &Entry : Rules)
    if (Entry.load(std::memory_order_relaxed) != 0)
      Entry.store(0, std::memory_order_relaxed);
}

void Unwinder::remember(uintptr_t Pc, UnwindRule Rule) {
  const uint32_t Packed =
      ((((Rule.CfaOffset / arch::StackAlignment) << SavedBits) |
        Rule.Saved.pack())
       << KindBits) |
      static_cast<uint32_t>(Rule.How);
  // walk() relies on the saved words lying within the frame.
  const bool IsOdd =
      (Rule.How == UnwindRule::Kind::FromSp ||
       Rule.How == UnwindRule::Kind::FromFp) &&
      std::max(Rule.Saved.ReturnAddress, Rule.Saved.Fp) > Rule.CfaOffset;
  // A rule that saves nothing can do with any offsets.
  if (IsOdd || cfaOffsetOf(Packed) != Rule.CfaOffset ||
      (Rule.Saved != arch::SaveOffsets() && savedOf(Packed) != Rule.Saved) ||
      tagOf(Pc) >= Displaced)
    return;
  const uint64_t Old = Rules[placeOf(Pc)].exchange(
      tagOf(Pc) | (Rule == PlainRule ? PlainFrame : Packed),
      std::memory_order_relaxed);
  if (Old != 0 && Old < Displaced)
    Rules[placeOf(Pc) ^ 1].store(Old | Displaced, std::memory_order_relaxed);
}

UnwindRule Unwinder::ruleFor(uintptr_t Pc) {
  for (const uint64_t Rule :
       {Rules[placeOf(Pc)].load(std::memory_order_relaxed) ^ tagOf(Pc),
        Rules[placeOf(Pc) ^ 1].load(std::memory_order_relaxed) ^ tagOf(Pc) ^
            Displaced}) {
    if (Rule == PlainFrame)
      return PlainRule;
    if (Rule <= UINT32_MAX)
      return {kindOf(Rule), cfaOffsetOf(Rule), savedOf(Rule)};
  }
  // A call that does not return may be the last instruction of its function.
  const std::optional<os::LoadedModule> Module =
      os::LoadedModule::containing(Pc - 1);
  UnwindRule Rule =
      Module ? decodeUnwindRule(Module->unwindIndex(), Pc - 1) : UnwindRule();
  if (Rule.How == UnwindRule::Kind::Unknown &&
      arch::isBareTrampoline(Pc, [](uintptr_t Address) {
        return os::isReadable(Address) ? wordAt(Address) : 0;
      }))
    Rule = {UnwindRule::Kind::Signal};
  // Code may yet be loaded where there is none.
  if (Module)
    remember(Pc, Rule);
  return Rule;
}

Unwinder::Step Unwinder::stepSlowly(Position &At, AddressRange Stack) {
  const Frame Callee = At.Registers;
  bool Faulted = false;
  uintptr_t ProbedPage = 1;
  const auto Read = [&](uintptr_t Address) -> uintptr_t {
    const uintptr_t Page = alignDown(Address, arch::MinPageSize);
    if (Address % 8 == 0 && ((Address >= Callee.Sp && Address < At.Limit) ||
                             Page == ProbedPage || os::isReadable(Address))) {
      ProbedPage = Page;
      return wordAt(Address);
    }
    Faulted = true;
    return 0;
  };

  Frame Caller = Callee;
  uintptr_t Link = 0;
  bool IsRegular = false;
  const UnwindRule Rule = ruleFor(Callee.ReturnAddress);
  const auto [ReturnOffset, FpOffset] = Rule.Saved;
  switch (Rule.How) {
    using enum UnwindRule::Kind;
  case Outermost:
    At.IsRegular = true;
    return Step::Finished;
  case Unknown:
    // The dynamic loader's entry point has no rule, but nothing is above it.
    return Callee.Sp - (Stack.End - 16) <= 16 ? Step::Finished : Step::Lost;
  case Signal: {
    const arch::Interruption Stopped = arch::interruptionAt(Callee.Sp, Read);
    Caller = Stopped.Innermost;
    Link = Stopped.Link;
    break;
  }
  case Realigned:
    Caller.Sp = Read(Callee.Fp - Rule.CfaOffset);
    Caller.Fp = Read(Callee.Fp);
    Caller.ReturnAddress =
        arch::withoutSignature(Read(Caller.Sp - ReturnOffset));
    break;
  case Leaf:
    if (At.Link == 0)
      return Step::Lost;
    Caller = {At.Link, Callee.Sp + Rule.CfaOffset, Callee.Fp};
    if (FpOffset != 0)
      Caller.Fp = Read(Caller.Sp - FpOffset);
    break;
  case FromFp:
  case FromSp:
    Caller.Sp = (Rule.How == FromFp ? Callee.Fp : Callee.Sp) + Rule.CfaOffset;
    Caller.ReturnAddress =
        arch::withoutSignature(Read(Caller.Sp - ReturnOffset));
    if (FpOffset != 0)
      Caller.Fp = Read(Caller.Sp - FpOffset);
    IsRegular = Caller.Sp <= Stack.End && Caller.ReturnAddress != 0 &&
                Caller.Sp >= Callee.Sp + std::max(ReturnOffset, FpOffset);
    break;
  }
  // readableLimit relies on the word below the stack pointer.
  Read(Caller.Sp - sizeof(uintptr_t));
  if (Faulted)
    return Step::Lost;
  At = {Caller, readableLimit(Caller.Sp, Stack), Link,
        sourcesOf(Caller.Sp, Rule.Saved), IsRegular};
  // Some coroutine libraries end their stacks with a null return address.
  return Caller.ReturnAddress == 0 ? Step::Finished : Step::Moved;
}

Frame Unwinder::pastLeaf(const arch::Interruption &Stopped,
                         AddressRange Stack) {
  const Frame &From = Stopped.Innermost;
  Position At = {From, readableLimit(From.Sp, Stack), Stopped.Link};
  if (ruleFor(From.ReturnAddress).How == UnwindRule::Kind::Leaf)
    stepSlowly(At, Stack);
  return At.Registers;
}

AddressRange Unwinder::saveAreaOf(const Frame &Callee, const Frame &Caller) {
  const uintptr_t Call = Callee.ReturnAddress - 1;
  const std::optional<os::LoadedModule> Module =
      os::LoadedModule::containing(Call);
  return decodeSaveArea(Module ? Module->unwindIndex() : nullptr, Call,
                        Caller.Sp);
}

} // namespace heapprof::rt
