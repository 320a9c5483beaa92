//===- StackMemo.h - Knows a stack again without walking it -----*- C++ -*-===//
//
// A walk is a chain of dependent loads. But its result follows from the first
// frame and a few words of the stack: the return addresses, and the saved frame
// pointers that it used. A *fingerprint* lists those words, so that the next
// allocation from the same frame only has to see that they are still there.
// Those loads are independent, need no unwind rules, and skip the hash.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_STACKMEMO_H
#define HEAPPROF_RUNTIME_TRACKING_STACKMEMO_H

#include "runtime/stacks/Unwinder.h"

#include <cstddef>
#include <cstdint>

namespace heapprof::rt {

struct Account;

/// Belongs to one thread.
class StackMemo {
public:
  /// Null unless the stack is one that was remembered.
  [[gnu::always_inline]] Account *find(const arch::Frame &Caller) const {
    for (const Fingerprint *Known : Sets[indexOf(Caller)].Ways) {
      if (!Known)
        break;
      if (Known->matches(Caller))
        return Known->Found;
    }
    return nullptr;
  }

  /// Tells it of a stack that it did not find. It remembers only some of those,
  /// which keeps down the cost to a program whose stacks seldom repeat.
  void offer(const arch::Frame &Caller, AddressRange Stack, Account &Found) {
    Random = (Random * 69069) + 1;
    if (Random < UINT32_MAX / 16) [[unlikely]]
      remember(Caller, Stack, Found);
  }

  /// For when the thread's stack has moved, or return addresses have changed
  /// their meaning.
  void forget();

private:
  /// A word's value, above its distance in words from the stack pointer.
  using Check = uint64_t;
  static constexpr unsigned DistanceBits = 16;
  static constexpr size_t ChecksPerStep = 4;

  /// Is followed by its checks.
  struct Fingerprint {
    arch::Frame First;
    /// All ones if the walk used the first frame's frame pointer.
    uintptr_t FpMask;
    Account *Found;
    /// A positive multiple of ChecksPerStep.
    size_t NumChecks;

    [[gnu::always_inline]] bool matches(const arch::Frame &Caller) const {
      if (((First.ReturnAddress ^ Caller.ReturnAddress) |
           (First.Sp ^ Caller.Sp) | ((First.Fp ^ Caller.Fp) & FpMask)) != 0)
        return false;
      const auto *Words = reinterpret_cast<const uintptr_t *>(Caller.Sp);
      const auto *Next = reinterpret_cast<const Check *>(this + 1);
      for (size_t Left = NumChecks; Left != 0;
           Left -= ChecksPerStep, Next += ChecksPerStep) {
        uint64_t Difference = 0;
        for (size_t Index = 0; Index < ChecksPerStep; ++Index)
          Difference |= Words[static_cast<uint16_t>(Next[Index])] ^
                        (Next[Index] >> DistanceBits);
        if ((Difference & arch::UnsignedBits) != 0) [[unlikely]]
          return false;
      }
      return true;
    }
  };

  struct Set {
    /// The newest first.
    const Fingerprint *Ways[4];
  };

  static constexpr unsigned SetBits = 9;
  static constexpr size_t NumSets = size_t{1} << SetBits;

  struct Storage {
    Set Sets[NumSets];
    uint64_t Fingerprints[size_t{30} << 10];
  };

  static size_t indexOf(const arch::Frame &Caller) {
    return (Caller.ReturnAddress ^ (Caller.Sp >> 4)) % NumSets;
  }

  void remember(const arch::Frame &Caller, AddressRange Stack, Account &Found);

  /// Never written.
  static inline Set NoSets[NumSets];

  const Set *Sets = NoSets;
  uint32_t Random = UINT32_MAX;
  /// Mapped on first use.
  Storage *Own = nullptr;
  /// Words of Fingerprints.
  size_t Used = 0;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_STACKMEMO_H
