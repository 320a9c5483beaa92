//===- Diagnostics.h - Messages on standard error ---------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_SUPPORT_DIAGNOSTICS_H
#define HEAPPROF_RUNTIME_SUPPORT_DIAGNOSTICS_H

#include "runtime/platform/File.h"
#include "runtime/platform/Process.h"
#include "runtime/support/Text.h"

namespace heapprof::rt {

/// Prints one line, in one write so that processes do not mix their lines. It
/// needs no libc, so it works while the loader is still relocating.
template <typename... Ts> [[gnu::cold]] void say(const Ts &...Parts) {
  const Text<1024> Line("heapprof: ", Parts..., '\n');
  const std::string_view Bytes = Line;
  const platform::SignalMask Mask = platform::blockAllSignals();
  platform::writeToStandardError(Bytes.data(), Bytes.size());
  if (Line.wasCut())
    platform::writeToStandardError("...\n", 4);
  platform::restoreSignalsAfterWriting(Mask);
}

/// For when the instrumented program cannot go on.
template <typename... Ts> [[noreturn, gnu::cold]] void die(const Ts &...Parts) {
  say("error: ", Parts...);
  platform::exitNow(1);
}

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SUPPORT_DIAGNOSTICS_H
