//===- CountedLibraries.h - Whose accesses `record` counts ------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_OUTPUT_COUNTEDLIBRARIES_H
#define HEAPPROF_RUNTIME_OUTPUT_COUNTEDLIBRARIES_H

#include "runtime/support/Flavor.h"

#include <atomic>
#include <cstdint>
#include <string_view>

namespace heapprof::rt {

/// The instrumented libraries that a program without instrumentation has loaded
/// so far. They change only within run::whileStopped.
class CountedLibraries {
public:
  static void add(std::string_view Path);
  /// Warns of one that cannot be counted.
  static void addUncounted(std::string_view Path, const char *Reason);

  static bool areAny() {
    return IsPreloaded && AreAny.load(std::memory_order_relaxed);
  }
  /// For raw::Run.
  static uint32_t flagsOfRun();
  /// The message of a caveat. Not reentrant.
  static std::string_view describe();

private:
  static inline std::atomic<bool> AreAny;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_OUTPUT_COUNTEDLIBRARIES_H
