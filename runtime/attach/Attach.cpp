//===- Attach.cpp - The runtime in a process that is already running ------===//
//
// This takes the place of Startup.cpp in the library that `record --pid` loads.
// Loading it does nothing. Each Attach begins a run, whose profile goes to the
// tool through memory, so the process writes no file and prints nothing.
//
// A block from before the run is unknown to the tracker, which passes it on to
// the allocator as it is.
//
//===----------------------------------------------------------------------===//

#include "runtime/attach/EarlierThreads.h"
#include "runtime/attach/Redirection.h"
#include "runtime/interpose/Malloc.h"
#include "runtime/interpose/Signals.h"
#include "runtime/os/File.h"
#include "runtime/os/Modules.h"
#include "runtime/output/Caveats.h"
#include "runtime/output/Run.h"
#include "runtime/output/Service.h"
#include "runtime/stacks/KnownStacks.h"
#include "runtime/support/Options.h"
#include "runtime/tracking/FastPaths.h"

#include <cerrno>
#include <dlfcn.h>
#include <pthread.h>
#include <tuple>
#include <utility>

// NOLINTBEGIN(*-identifier-naming)
extern "C" int __cxa_atexit(void (*Handler)(void *), void *Argument, void *Dso);
extern "C" int __cxa_at_quick_exit(void (*Handler)(void *), void *Dso);
// NOLINTEND(*-identifier-naming)

namespace heapprof::rt {

using live::State;

static void handOver(live::Dump Profile) {
  constexpr long PollMicroseconds = 1000;
  const std::atomic_ref IsWaiting(TheService.HasLastDump);
  TheService.LastDump = Profile;
  IsWaiting = 1;
  for (long Waited = 0; IsWaiting != 0 && Waited < World::TimeoutMicroseconds;
       Waited += PollMicroseconds)
    os::sleepMicroseconds(PollMicroseconds);
  IsWaiting = 0;
  os::File::unmap(Profile.Address, Profile.Size);
}

static void stopTracking() {
  TheOptions.Enabled = false;
  restoreCalls();
  stopSignals();
  TheService.Now = State::Off;
}

/// No tool waits for a child's profile.
static void afterForkInChild() {
  const int SavedErrno = errno;
  run::afterForkInChild();
  TheOptions.Enabled = false;
  if (TheService.Now == State::Attached && os::loaderIsIdle())
    stopTracking();
  TheService.Now = State::Off;
  TheService.Recorder = TheService.HasLastDump = 0;
  errno = SavedErrno;
}

static void start(uint64_t SampleBytes) {
  TheOptions.Enabled = false;
  TheOptions.SampleBytes = {SampleBytes};
  Caveats::ArePrinted = false;
  Thread::LendsSignalStacks = false;
  run::HandOver = handOver;
  class NoCounting final : public CountingPolicy {};
  static constinit NoCounting Policy;
  TheTracker.start(Policy);
  os::Clock::start();
  findOriginals();
  Thread::enable();
  const ThreadScope Untracked;
  if (SampleBytes != 0)
    TheTracker.startSampling(SampleBytes);
  run::start();
  if (!allocatorIsGlibc())
    TheTracker.allowDenseObjects();
  Caveats::warn("attached",
                "heapprof attached to a running process, so blocks and "
                "mappings from before then are missing, as are their frees");
  pthread_atfork(nullptr, nullptr, afterForkInChild);
  // This runs before the program's own handlers, so what is live is no leak.
  const auto DumpAtEnd = [](void *) { run::dump(run::Occasion::End); };
  __cxa_atexit(DumpAtEnd, nullptr, nullptr);
  __cxa_at_quick_exit(DumpAtEnd, nullptr);
}

static int attach(uint64_t &SampleBytes) {
  if (!Thread::isEnabled())
    start(SampleBytes);
  if (SampleBytes != TheOptions.SampleBytes) {
    SampleBytes = TheOptions.SampleBytes;
    return EINVAL;
  }
  if (TheService.Now == State::Attached)
    stopTracking();
  findOriginals();
  // Libraries may have come and gone unseen.
  if (const ThreadScope Own; Own) {
    const World::Update Guard(*Own);
    Contexts::forgetAddresses();
    KnownStacks::forget();
  }
  learnOfEarlierThreads();
  TheService.Now = State::Attached;
  if (!redirectCalls()) {
    stopTracking();
    return EACCES;
  }
  startSignals();
  // Until now, a block could be seen to begin and not to end.
  run::reset();
  TheOptions.Enabled = true;
  return 0;
}

static void detach() {
  if (TheService.Now != State::Attached)
    return;
  stopTracking();
  run::reset();
}

static thread_local live::Request *Pending;

/// The loader has no function that takes its lock. But dlsym holds that while
/// it calls the resolver of an ifunc, which this is.
extern "C" [[gnu::used]] void *heapprofServePending() {
  if (live::Request *Asked = std::exchange(Pending, nullptr)) {
    Asked->Error = 0;
    if (Asked->What == live::Action::Attach)
      Asked->Error = attach(Asked->SampleBytes);
    else
      detach();
  }
  return &TheService;
}

extern "C"
    [[gnu::visibility("default"), gnu::ifunc("heapprofServePending")]] void
    serveUnderLock() asm(HEAPPROF_SERVE_UNDER_LOCK);

static void serve(live::Request *Asked) {
  if (Asked->What != live::Action::Attach &&
      Asked->What != live::Action::Detach) {
    serveDumps(Asked);
    return;
  }
  if (Thread::isInScope()) {
    Asked->Error = EAGAIN;
    return;
  }
  const int SavedErrno = errno;
  Asked->Error = ENOSYS;
  Pending = Asked;
  std::ignore = dlsym(RTLD_DEFAULT, HEAPPROF_SERVE_UNDER_LOCK);
  errno = SavedErrno;
}

[[gnu::constructor]] static void offerService() { TheService.Serve = serve; }

} // namespace heapprof::rt
