//===- DumpThread.cpp - Dumps that nothing else would trigger -------------===//

#include "runtime/interpose/DumpThread.h"

#include "runtime/interpose/Threads.h"
#include "runtime/output/Run.h"
#include "runtime/support/Diagnostics.h"
#include "runtime/support/Options.h"
#include "runtime/tracking/Thread.h"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <pthread.h>
#include <utility>

namespace heapprof::rt {

using os::Clock;

static thread_local bool IsDumpThread = false;

/// The process that the thread runs in.
static std::atomic<uint32_t> RunsIn;
static std::atomic<uint32_t> IsRequested;

bool isDumpThread() { return IsDumpThread; }

bool requestDumpFromThread() {
  if (RunsIn != os::processId())
    return false;
  IsRequested = 1;
  os::wake(IsRequested);
  return true;
}

static void *runDumpThread(void *) {
  // A process lives as long as any thread does, so this must end with the last
  // of the program's.
  constexpr uint64_t LongestNapMs = 200;

  IsDumpThread = true;
  pthread_setname_np(pthread_self(), "heapprof");
  if (TheOptions.DumpSignal != 0)
    os::unblockSignals(os::maskOf(TheOptions.DumpSignal));

  const uint64_t Interval = TheOptions.DumpIntervalMs;
  for (Clock::Ticks LastDump = Clock::now(); Thread::anyInUse();) {
    const uint64_t Waited =
        Clock::toNanoseconds(Clock::now() - LastDump) / 1000000;
    if (IsRequested.exchange(0) != 0) {
      run::dump(run::Occasion::Signal);
    } else if (Interval != 0 && Waited >= Interval) {
      run::dump(run::Occasion::Interval);
      LastDump = Clock::now();
    } else {
      const uint64_t Nap = Interval != 0
                               ? std::min(Interval - Waited, LongestNapMs)
                               : LongestNapMs;
      os::waitWhile(IsRequested, 0, static_cast<long>(Nap) * 1000);
    }
  }
  return nullptr;
}

void startDumpThread() {
  static uint32_t StartedIn = 0;
  if ((TheOptions.DumpIntervalMs == 0 && TheOptions.DumpSignal == 0) ||
      std::exchange(StartedIn, os::processId()) == os::processId())
    return;

  // What libc allocates for the thread is not the program's.
  const ThreadScope Untracked;
  const int SavedErrno = errno;
  sigset_t All;
  sigset_t Old;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Old);
  pthread_t Handle;
  IsRequested = 0;
  if (const int Error = createOwnThread(Handle, runDumpThread)) {
    say("warning: cannot start the thread for dumps: ",
        os::describeError(Error));
  } else {
    pthread_detach(Handle);
    RunsIn = StartedIn;
  }
  pthread_sigmask(SIG_SETMASK, &Old, nullptr);
  errno = SavedErrno;
}

} // namespace heapprof::rt
