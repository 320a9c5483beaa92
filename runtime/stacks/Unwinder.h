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

  /// Calls \p Visit with up to \p MaxFrames frames, from \p From outwards,
  /// until it returns false. It also gets the word that the frame pointer was
  /// read from, or null if that is the same register as in the last frame.
  template <typename Visitor>
  [[gnu::always_inline]] static Outcome
  walk(const Frame &From, AddressRange Stack, size_t MaxFrames, Visitor Visit) {
    auto [Pc, Sp, Fp] = From;
    uintptr_t Limit = readableLimit(Sp, Stack);
    uintptr_t SavedFp = 0;
    bool IsRegular = Stack.contains(Sp);
    for (; MaxFrames != 0; --MaxFrames) {
      if (!Visit(Frame{Pc, Sp, Fp},
                 reinterpret_cast<const uintptr_t *>(SavedFp)))
        return {Ending::Stopped, IsRegular};
      // The rule is left in the low half if the entry is the one for Pc.
      const uint64_t Rule =
          Rules[Pc % NumRules].load(std::memory_order_relaxed) ^ tagOf(Pc);
      // User addresses are positive, so one sign bit tells if Fp is out of
      // bounds.
      const uintptr_t Outside =
          (Fp | (Fp - Sp) | (Limit - arch::FrameRecordSize - Fp)) >> 63;
      if ((Rule | Outside) == PlainFrame) [[likely]] {
        Sp = Fp + arch::FrameRecordSize;
        Pc = wordAt(Sp - arch::ReturnAddressOffset);
        SavedFp = Fp;
        Fp = wordAt(Fp);
      } else if (const uintptr_t Cfa = Sp + cfaOffsetOf(Rule);
                 kindOf(Rule) == UnwindRule::Kind::FromSp &&
                 Rule <= UINT32_MAX && Cfa <= Limit) {
        Sp = Cfa;
        Pc = wordAt(Cfa - arch::ReturnAddressOffset);
        SavedFp = fpOffsetOf(Rule) != 0 ? Cfa - fpOffsetOf(Rule) : 0;
        Fp = SavedFp != 0 ? wordAt(SavedFp) : Fp;
      } else if (Rule == OutermostFrame) {
        return {Ending::Finished, IsRegular};
      } else {
        Position At = {{Pc, Sp, Fp}, Limit};
        const Step Result = stepSlowly(At, Stack);
        IsRegular &= At.IsRegular;
        if (Result != Step::Moved)
          return {Result == Step::Finished ? Ending::Finished : Ending::Cut,
                  IsRegular};
        Pc = At.Registers.ReturnAddress;
        Sp = At.Registers.Sp;
        Fp = At.Registers.Fp;
        Limit = At.Limit;
        SavedFp = At.SavedFp;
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
      if ((Cfa | Rule.FpOffset) % 8 != 0 || Cfa > Stack.End ||
          Cfa < From.Sp + arch::ReturnAddressOffset ||
          Cfa < From.Sp + Rule.FpOffset)
        return false;
      const auto *Words = reinterpret_cast<const uintptr_t *>(Cfa);
      const uintptr_t *Return = Words - (arch::ReturnAddressOffset / 8);
      if (!Depend(Return) || (Rule.How == FromFp && !Depend(SavedFp)))
        return false;
      if (Rule.FpOffset != 0)
        SavedFp = Words - (Rule.FpOffset / 8);
      From = {*Return, Cfa, SavedFp ? *SavedFp : From.Fp};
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

  /// To be called after code is unloaded.
  static void forgetRules();

private:
  struct Position {
    Frame Registers;
    /// Everything from the stack pointer up to here can be read.
    uintptr_t Limit;
    /// These two tell of the step that led here, as in walk().
    uintptr_t SavedFp = 0;
    bool IsRegular = false;
  };
  enum class Step : uint8_t { Moved, Finished, Lost };

  // An entry holds the high bits of a return address above a packed rule. It is
  // in the place that the low bits name, or in that place's partner.
  static constexpr size_t NumRules = size_t{1} << 16;
  static constexpr unsigned KindBits = 3;
  static constexpr unsigned FpBits = 10;
  static constexpr unsigned CfaBits = 32 - KindBits - FpBits;
  /// Replaces the packed rule of a frame with a frame pointer.
  static constexpr uint64_t PlainFrame = 0;
  static constexpr auto OutermostFrame =
      static_cast<uint64_t>(UnwindRule::Kind::Outermost);

  /// Never 0, which marks an empty place, nor equal to a partner's entry.
  static uint64_t tagOf(uintptr_t Pc) { return ((Pc / NumRules) + 1) << 32; }
  static UnwindRule::Kind kindOf(uint64_t Rule) {
    return static_cast<UnwindRule::Kind>(Rule % (1U << KindBits));
  }
  static uint32_t fpOffsetOf(uint32_t Rule) {
    return (Rule >> KindBits) % (1U << FpBits) * 8;
  }
  static uint32_t cfaOffsetOf(uint32_t Rule) {
    return (Rule >> (KindBits + FpBits)) * 8;
  }

  static uintptr_t wordAt(uintptr_t Address) {
    return *reinterpret_cast<const uintptr_t *>(Address);
  }
  /// \p Sp is just above a word that is known to be readable.
  static uintptr_t readableLimit(uintptr_t Sp, AddressRange Stack) {
    return Stack.contains(Sp) ? Stack.End : alignUp(Sp, PageSize);
  }

  static UnwindRule ruleFor(uintptr_t Pc);
  static void remember(uintptr_t Pc, UnwindRule Rule);
  static Step stepSlowly(Position &At, AddressRange Stack);

  static std::atomic<uint64_t> Rules[NumRules];
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_STACKS_UNWINDER_H
