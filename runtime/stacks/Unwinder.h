//===- Unwinder.h - Walks the stack -----------------------------*- C++ -*-===//
//
// Each step follows the .eh_frame rule for its return address, so the walk
// passes through code without frame pointers. A rule is decoded once and kept
// in a table that all threads share without a lock. The commonest rule, "this
// frame has a frame pointer", costs one load and one comparison that the CPU
// predicts, so such frames are walked at the speed of a plain frame pointer
// chain.
//
// The walk never faults. It reads freely from the thread's own stack, and asks
// the kernel before it reads from a new page anywhere else.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_STACKS_UNWINDER_H
#define HEAPPROF_RUNTIME_STACKS_UNWINDER_H

#include "runtime/os/Memory.h"
#include "runtime/os/Process.h"
#include "runtime/stacks/EhFrame.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <optional>

namespace heapprof::rt {

using arch::Frame;

class Unwinder {
public:
  enum class Ending : uint8_t {
    /// It reached the outermost frame.
    Finished,
    /// It ran out of frames, or found no way on.
    Cut,
    /// The visitor asked it to.
    Stopped
  };

  struct Outcome {
    Ending End;
    /// It stayed on the thread's stack, and depended on no word of it but the
    /// return addresses and saved frame pointers, each in the callee's frame.
    bool IsRegular;
  };

  /// The words that a frame's registers were read from.
  struct Sources {
    /// Null if it is the same register as in the last frame.
    const uintptr_t *Fp = nullptr;
    [[no_unique_address]] arch::ReturnSlot ReturnAddress = {};
  };

  /// Calls \p Visit with up to \p MaxFrames frames and their Sources, from
  /// \p From outwards, until it returns false.
  template <typename Visitor>
  [[gnu::always_inline]] static Outcome
  walk(const Frame &From, AddressRange Stack, size_t MaxFrames, Visitor Visit) {
    auto [Pc, Sp, Fp] = From;
    uintptr_t Limit = readableLimit(Sp, Stack);
    Sources Read;
    uintptr_t Link = 0;
    bool IsRegular = Stack.contains(Sp);
    const auto MoveTo =
        [&](uintptr_t Cfa, arch::SaveOffsets Saved)
            __attribute__((always_inline)) {
              Sp = Cfa;
              Pc = arch::withoutSignature(wordAt(Cfa - Saved.ReturnAddress));
              Read = sourcesOf(Cfa, Saved);
              Fp = Saved.Fp != 0 ? *Read.Fp : Fp;
            };
    for (; MaxFrames != 0; --MaxFrames) {
      if (!Visit(Frame{Pc, Sp, Fp}, Read))
        return {Ending::Stopped, IsRegular};
      // The rule is left in the low half if the entry is the one for Pc.
      const uint64_t Rule =
          Rules[placeOf(Pc)].load(std::memory_order_relaxed) ^ tagOf(Pc);
      // User addresses are positive, so one sign bit tells if Fp is out of
      // bounds.
      const uintptr_t Outside =
          (Fp | (Fp - Sp) | (Limit - arch::FrameRecordSize - Fp)) >> 63;
      if ((Rule | Outside) == PlainFrame) [[likely]] {
        MoveTo(Fp + arch::FrameRecordSize, PlainRule.Saved);
      } else if (kindOf(Rule) == UnwindRule::Kind::FromSp &&
                 Rule <= UINT32_MAX && Sp + cfaOffsetOf(Rule) <= Limit) {
        MoveTo(Sp + cfaOffsetOf(Rule), savedOf(Rule));
      } else if (Rule == OutermostFrame) {
        return {Ending::Finished, IsRegular};
      } else if (arch::HasLinkRegister &&
                 kindOf(Rule) == UnwindRule::Kind::FromFp &&
                 Rule <= UINT32_MAX && Outside == 0 &&
                 Fp + cfaOffsetOf(Rule) <= Limit) {
        // A function that saves its return address may put more above it.
        MoveTo(Fp + cfaOffsetOf(Rule), savedOf(Rule));
      } else {
        Position At = {{Pc, Sp, Fp}, Limit, Link};
        const Step Result = stepSlowly(At, Stack);
        IsRegular &= At.IsRegular;
        if (Result != Step::Moved)
          return {Result == Step::Finished ? Ending::Finished : Ending::Cut,
                  IsRegular};
        Pc = At.Registers.ReturnAddress;
        Sp = At.Registers.Sp;
        Fp = At.Registers.Fp;
        Limit = At.Limit;
        Link = arch::HasLinkRegister ? At.Link : 0;
        Read = At.Read;
      }
    }
    return {Ending::Cut, IsRegular};
  }

  /// Calls \p Depend with each word of \p Stack that decides the result of
  /// walk(), and with null if the frame pointer of \p From does. Fails if \p
  /// Depend does, or if the walk depends on more than that.
  template <typename Visitor>
  static bool trace(Frame From, AddressRange Stack, size_t MaxFrames,
                    Visitor Depend) {
    using enum UnwindRule::Kind;
    const uintptr_t *SavedFp = nullptr;
    for (; MaxFrames != 0 && From.ReturnAddress != 0; --MaxFrames) {
      const UnwindRule Rule = ruleFor(From.ReturnAddress);
      if (Rule.How != FromFp && Rule.How != FromSp)
        return Rule.How == Outermost;
      const uintptr_t Cfa =
          (Rule.How == FromFp ? From.Fp : From.Sp) + Rule.CfaOffset;
      const auto [ReturnOffset, FpOffset] = Rule.Saved;
      if ((Cfa | ReturnOffset | FpOffset) % 8 != 0 || Cfa > Stack.End ||
          Cfa < From.Sp + std::max(ReturnOffset, FpOffset))
        return false;
      const auto *Words = reinterpret_cast<const uintptr_t *>(Cfa);
      const uintptr_t *Return = Words - (ReturnOffset / 8);
      if (!Depend(Return) || (Rule.How == FromFp && !Depend(SavedFp)))
        return false;
      if (FpOffset != 0)
        SavedFp = Words - (FpOffset / 8);
      From = {arch::withoutSignature(*Return), Cfa,
              SavedFp ? *SavedFp : From.Fp};
    }
    return true;
  }

  /// One step of the walk, unless that ends there.
  static std::optional<Frame> callerOf(Frame From, AddressRange Stack) {
    Position At = {From, readableLimit(From.Sp, Stack)};
    if (stepSlowly(At, Stack) != Step::Moved)
      return std::nullopt;
    return At.Registers;
  }

  /// The innermost frame from which callerOf can go on. A leaf is passed over,
  /// as its return address is not in memory.
  static Frame pastLeaf(const arch::Interruption &Stopped, AddressRange Stack);

  /// The part of the frame of \p Callee that holds its caller's registers.
  static AddressRange saveAreaOf(const Frame &Callee, const Frame &Caller);

  /// To be called after code is unloaded.
  static void forgetRules();

private:
  struct Position {
    Frame Registers;
    /// Everything from the stack pointer up to here can be read.
    uintptr_t Limit;
    /// The link register, if a signal has interrupted this frame.
    uintptr_t Link = 0;
    /// These two tell of the step that led here, as in walk().
    Sources Read = {};
    bool IsRegular = false;
  };
  enum class Step : uint8_t { Moved, Finished, Lost };

  // An entry holds the high bits of a return address above a packed rule. It is
  // in the place that the low bits name, or in that place's partner.
  static constexpr size_t NumRules = size_t{1} << 16;
  static constexpr unsigned KindBits = 3;
  static constexpr unsigned SavedBits = arch::SaveOffsets::PackedBits;
  /// That of a frame with a frame pointer.
  static constexpr UnwindRule PlainRule = {UnwindRule::Kind::FromFp,
                                           arch::FrameRecordSize,
                                           {8, arch::FrameRecordSize}};
  /// Replaces its packed form.
  static constexpr uint64_t PlainFrame = 0;
  static constexpr auto OutermostFrame =
      static_cast<uint64_t>(UnwindRule::Kind::Outermost);

  static size_t placeOf(uintptr_t Pc) {
    return (Pc >> arch::InstructionShift) % NumRules;
  }
  /// Never 0, which marks an empty place, nor equal to a partner's entry.
  static uint64_t tagOf(uintptr_t Pc) {
    return (((Pc >> arch::InstructionShift) / NumRules) + 1) << 32;
  }
  static UnwindRule::Kind kindOf(uint64_t Rule) {
    return static_cast<UnwindRule::Kind>(Rule % (1U << KindBits));
  }
  static arch::SaveOffsets savedOf(uint32_t Rule) {
    return arch::SaveOffsets::unpack((Rule >> KindBits) % (1U << SavedBits));
  }
  static uint32_t cfaOffsetOf(uint32_t Rule) {
    return (Rule >> (KindBits + SavedBits)) * arch::StackAlignment;
  }

  static Sources sourcesOf(uintptr_t Cfa, arch::SaveOffsets Saved) {
    return {
        reinterpret_cast<const uintptr_t *>(Saved.Fp != 0 ? Cfa - Saved.Fp : 0),
        arch::ReturnSlot(Cfa - Saved.ReturnAddress)};
  }
  static uintptr_t wordAt(uintptr_t Address) {
    return *reinterpret_cast<const uintptr_t *>(Address);
  }
  /// \p Sp is just above a word that is known to be readable.
  static uintptr_t readableLimit(uintptr_t Sp, AddressRange Stack) {
    return Stack.contains(Sp) ? Stack.End : alignUp(Sp, arch::MinPageSize);
  }

  static UnwindRule ruleFor(uintptr_t Pc);
  static void remember(uintptr_t Pc, UnwindRule Rule);
  static Step stepSlowly(Position &At, AddressRange Stack);

  static std::atomic<uint64_t> Rules[NumRules];
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_STACKS_UNWINDER_H
