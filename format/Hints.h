//===- Hints.h - How a hint reaches the allocator ---------------*- C++ -*-===//
//
// Hinted code changes no call. Around the few calls that decide a placement, it
// sets a thread-local word and restores it afterwards:
//
//     Saved = State;  State = next(Saved);  call;  State = Saved;
//
// The allocator reads the word's low byte, a Placement, on every allocation. So
// a hint passes through wrappers, function pointers and libraries that were not
// rebuilt. The other bytes are the compiler's own.
//
// An exception or a longjmp can skip a restore, and code built with another
// profile can set any value. The allocator must work with all of them.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_FORMAT_HINTS_H
#define HEAPPROF_FORMAT_HINTS_H

#include <cstdint>

/// A `uint32_t` that the allocator library defines, in the initial-exec model.
#define HEAPPROF_HINT_STATE "__heapprof_hint_v1"
/// A program that defines this lets placed blocks be aligned to 8 bytes only.
#define HEAPPROF_ALIGN_8 "__heapprof_align_8"

namespace heapprof::hints {

/// The allocator library leaves larger blocks to the allocator behind it.
constexpr unsigned MaxPlacedSize = 1024;

enum class Heat : uint8_t { Ordinary, Hot, Cold };
enum class Lifetime : uint8_t { Ordinary, Short, Long };
using Span = Lifetime;

/// Where an object should go: a Heat and a Lifetime of two bits each, which
/// make up its *class*, and a group of four bits. The default, all zeros, is no
/// hint.
class Placement {
  /// Reads the low two bits, of which 3 means Ordinary. Constant expressions
  /// need this to be defined before its callers.
  template <typename T> static constexpr T field(unsigned Bits) {
    return static_cast<T>(Bits % 4 % 3);
  }

public:
  /// Each group of a class has slabs of its own. Most objects are in group 0.
  static constexpr unsigned NumGroups = 16;
  /// The bits that hold the Heat.
  static constexpr unsigned HeatMask = 3;

  constexpr Placement() = default;
  constexpr Placement(Heat H, Lifetime L, unsigned Group = 0)
      : Bits(static_cast<unsigned>(H) | static_cast<unsigned>(L) << 2 |
             Group << 4) {}

  static constexpr Placement fromState(uint32_t State) {
    Placement P;
    P.Bits = static_cast<uint8_t>(State);
    return P;
  }

  /// The objects that have neither a Heat nor a Lifetime to speak of are placed
  /// too. Their group says why they are together.
  static constexpr Placement mediumLived() { return {{}, {}, 1}; }
  static constexpr Placement lasting() { return {{}, {}, 2}; }
  static constexpr Placement mixed() { return {{}, {}, 3}; }

  constexpr uint8_t bits() const { return Bits; }
  constexpr Heat heat() const { return field<Heat>(Bits); }
  constexpr Lifetime lifetime() const { return field<Lifetime>(Bits >> 2); }
  constexpr Span span() const { return lifetime(); }
  constexpr unsigned group() const { return Bits >> 4; }
  constexpr bool isHint() const { return Bits != 0; }

  /// The classes as remarks and statistics name them.
  static constexpr const char *ClassNames[] = {
      "unhinted",        "short-lived",    "long-lived", "hot",
      "hot short-lived", "hot long-lived", "cold",       "cold short-lived",
      "cold long-lived", "medium-lived",   "lasting",    "mixed"};

  constexpr unsigned classIndex() const {
    const unsigned Index =
        (3 * static_cast<unsigned>(heat())) + static_cast<unsigned>(lifetime());
    if (Index != 0 || !isHint())
      return Index;
    return *this == mediumLived() || *this == lasting() ? 8 + group() : 11;
  }
  constexpr const char *name() const { return ClassNames[classIndex()]; }

  constexpr bool operator==(const Placement &) const = default;

private:
  uint8_t Bits = 0;
};

} // namespace heapprof::hints

#endif // HEAPPROF_FORMAT_HINTS_H
