//===- Options.h - What the environment asks of the runtime -----*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_SUPPORT_OPTIONS_H
#define HEAPPROF_RUNTIME_SUPPORT_OPTIONS_H

#include "runtime/support/Text.h"

#include <cstdint>
#include <optional>

namespace heapprof::rt {

/// A number from 1 to Max, or 0 if there is no default and it was not set.
template <uint64_t MaxValue> struct Limit {
  static constexpr uint64_t Max = MaxValue;
  uint64_t Value;

  constexpr operator uint64_t() const { return Value; }
};

using FrameLimit = Limit<uint64_t{1} << 16>;
using ContextLimit = Limit<uint64_t{1} << 22>;

using Milliseconds = Limit<UINT32_MAX>;
using ByteCount = Limit<uint64_t{1} << 40>;
using AccessCount = Limit<uint64_t{1} << 16>;

struct SignalNumber {
  int Value;

  constexpr operator int() const { return Value; }
};

struct Options {
  /// The default of SampleBytes with -fheap-profile=sampled.
  static constexpr uint64_t SampleBytesOfSampledMode = 64 << 10;

  // NOLINTNEXTLINE(*-redundant-member-init): only some defaults are empty.
#define OPTION(Type, Member, Key, Default, Help) Type Member{Default};
#include "runtime/support/Options.def"

  /// The process's rank in its MPI or Slurm job.
  std::optional<uint64_t> Rank;

  /// Reads the program's heapprof_default_options, and then the environment.
  /// Warns about each bad setting, which changes nothing.
  void read(const char *const *Environment);
};

/// Holds the defaults until the runtime starts, and is constant afterwards.
inline constinit Options TheOptions;

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SUPPORT_OPTIONS_H
