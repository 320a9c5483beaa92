//===- Pause.cpp - Holds the other threads for the leak scan --------------===//

#include "runtime/survey/Pause.h"

#include "runtime/os/Signals.h"
#include "runtime/tracking/World.h"

#include <utility>

namespace heapprof::rt {

static void onInterrupt(int Signal, siginfo_t *Info, void *Context) {
  const auto &Saved = *static_cast<const ucontext_t *>(Context);
  if (Thread::isInScope()) {
    if (os::putOffSignal(Signal, Info, Context))
      Thread::unblockAfterScope(Signal);
    return;
  }
  if (Thread *Own = Thread::attached()) {
    Own->PausedAt = &Saved;
    Thread::waitWhilePausing();
    Own->PausedAt = nullptr;
  }
  // Not for ever, in case the exit still depends on this thread.
  if (arch::Registers{Saved}.hasInterruptedCall())
    os::sleepMicroseconds(12 * World::TimeoutMicroseconds);
}

/// Returns whether the thread cannot run any of the program's code.
static bool askToPause(Thread &Other) {
  const uint32_t Id = Other.SystemId;
  if (&Other == Thread::attached() || Id == 0 || Other.PausedAt)
    return true;
  if (std::exchange(Other.WasAskedToPause, true) ||
      !os::handleInterrupts(onInterrupt) || os::interruptThread(Id))
    return false;
  // It has ended by a raw system call.
  Other.SystemId = 0;
  return true;
}

Pause::Pause() {
  constexpr long PollMicroseconds = 100;
  constexpr uint64_t PatienceNs = 1000000000;
  Thread::Pausing = 1;
  // A busy machine takes long to get round to each thread, so only a time in
  // which none has answered counts.
  size_t Fewest = SIZE_MAX;
  for (os::Clock::Ticks Since = 0;; os::sleepMicroseconds(PollMicroseconds)) {
    size_t Running = 0;
    Thread::forEach([&](Thread &Each) { Running += askToPause(Each) ? 0 : 1; });
    const os::Clock::Ticks Now = os::Clock::now();
    Since = Running < Fewest ? Now : Since;
    Fewest = std::min(Fewest, Running);
    HoldsAll = Running == 0;
    if (HoldsAll || os::Clock::toNanoseconds(Now - Since) > PatienceNs)
      return;
  }
}

Pause::~Pause() {
  Thread::forEach([](Thread &Each) { Each.WasAskedToPause = false; });
  Thread::Pausing = 0;
  if (!os::isSingleThreaded())
    os::wake(Thread::Pausing);
}

} // namespace heapprof::rt
