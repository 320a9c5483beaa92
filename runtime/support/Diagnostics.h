//===- Diagnostics.h - Messages on standard error ---------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_SUPPORT_DIAGNOSTICS_H
#define HEAPPROF_RUNTIME_SUPPORT_DIAGNOSTICS_H

#include "runtime/os/File.h"
#include "runtime/os/Process.h"
#include "runtime/support/Text.h"

namespace heapprof::rt {

/// Prints one line, in one write so that processes do not mix their
/// lines. It needs no libc, so it works while the loader is still relocating.
template <typename... Ts> [[gnu::cold]] void say(const Ts &...Parts) {
  const Text<1024> Line("heapprof: ", Parts..., '\n');
  const std::string_view Bytes = Line;
  const os::SignalMask Mask = os::blockAllSignals();
  os::writeToStandardError(Bytes.data(), Bytes.size());
  if (Line.wasCut())
    os::writeToStandardError("...\n", 4);
  os::restoreSignalsAfterWriting(Mask);
}

/// For when the instrumented program cannot go on.
template <typename... Ts> [[noreturn, gnu::cold]] void die(const Ts &...Parts) {
  say("error: ", Parts...);
  os::exitNow(1);
}

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_SUPPORT_DIAGNOSTICS_H
