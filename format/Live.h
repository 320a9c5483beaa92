//===- Live.h - How a tool talks to a running process -----------*- C++ -*-===//
//
// Every runtime has an ELF note that leads to its Service. A tool that may
// trace the process reads that, and has one of the process's threads call
// Serve. So the runtime needs no thread, socket or signal for it, and the
// kernel decides who may ask.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_FORMAT_LIVE_H
#define HEAPPROF_FORMAT_LIVE_H

#include <cstdint>

namespace heapprof::live {

/// The note's owner is "heapprof". Its value is the distance from itself to the
/// Service, in 32 bits.
constexpr uint32_t NoteType = 2;
constexpr uint32_t Version = 1;

/// Only a runtime that can Attach exports this.
#define HEAPPROF_SERVE_UNDER_LOCK "__heapprof_serve_under_lock"

/// A raw profile in the process's memory.
struct Dump {
  uint64_t Address;
  uint64_t Size;
};

// NOLINTBEGIN(performance-enum-size)
enum class State : uint32_t {
  /// This runtime does not track allocations.
  Off,
  /// It has done so since the program started.
  Profiling,
  /// It has done so since an Attach.
  Attached,
};

enum class Action : uint32_t {
  // These two may be asked wherever a signal could arrive.
  Dump,    ///< Sets Request::Profile.
  Release, ///< Frees Request::Profile.
  // These two need a thread that is in neither the allocator nor the loader.
  // They take the loader's lock before they change anything.
  Attach, ///< Begins a new run, even if the state is Attached.
  Detach,
};
// NOLINTEND(performance-enum-size)

struct Request {
  Action What;
  /// An errno value, or 0. After EAGAIN, another thread or moment may do.
  int32_t Error = 0;
  Dump Profile = {};
  /// For Attach. If an earlier one chose otherwise, the error is EINVAL and
  /// this is set to that choice.
  uint64_t SampleBytes = 0;
};

struct Service {
  uint32_t Version;
  State Now;
  void (*Serve)(Request *);
  /// Left to the tool that has attached, for its pid.
  uint64_t Recorder;
  /// An attached process that is about to end or to be replaced puts its
  /// profile here, and waits a few seconds for the tool to clear HasLastDump.
  Dump LastDump;
  uint64_t HasLastDump;
  /// A Dump clears this, and the next tracked allocation or free sets it.
  uint64_t HasChanged;
};

} // namespace heapprof::live

#endif // HEAPPROF_FORMAT_LIVE_H
