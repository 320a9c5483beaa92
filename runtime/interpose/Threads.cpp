//===- Threads.cpp - Thread creation --------------------------------------===//
//
// A new thread needs a stripe of its own before it runs any of the program's
// code, whether or not it ever allocates. It starts with its creator's name.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpose/Threads.h"

#include "runtime/interpose/DumpThread.h"
#include "runtime/interpose/Interceptor.h"
#include "runtime/tracking/Tracker.h"

#include <pthread.h>
#include <threads.h>

namespace heapprof::rt {

static size_t stackSizeOf(const pthread_attr_t *Attributes) {
  pthread_attr_t Default;
  pthread_attr_init(&Default);
  size_t Size = 0;
  pthread_attr_getstacksize(Attributes ? Attributes : &Default, &Size);
  pthread_attr_destroy(&Default);
  // The guard page and the thread's descriptor may come out of that.
  return Size - std::min(Size, 2 * os::pageSize());
}

template <typename Result>
[[gnu::always_inline]] static inline Result launch(void *State) {
  auto &Own = *static_cast<Thread *>(State);
  Own.Launch.Base = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  Own.attach(Own.Launch.StackSize);
  return reinterpret_cast<Result (*)(void *)>(Own.Launch.Function)(
      Own.Launch.Argument);
}

INTERCEPTOR_CODE static void *launchPosix(void *State) {
  return launch<void *>(State);
}

INTERCEPTOR_CODE static int launchC11(void *State) {
  return launch<int>(State);
}

template <typename Result>
static Thread &prepare(Result (*Function)(void *), void *Argument,
                       const pthread_attr_t *Attributes) {
  // The first fence takes milliseconds, unless there is only one thread.
  if (os::isSingleThreaded())
    os::fenceAllThreads();
  NameId Name = ThreadNames::Initial;
  if (const ThreadScope Creator; Creator) {
    Name = (*Creator).HeapAccounts.name();
    TheTracker.stopDeferringInserts(*Creator);
    (*Creator).publishBytes();
  }
  Thread &New = Thread::claim();
  New.HeapAccounts.setName(Name);
  New.Launch = {reinterpret_cast<void *>(Function), Argument,
                stackSizeOf(Attributes), /*Base=*/0};
  return New;
}

/// Calls \p Create, which returns 0 once it has stored the handle of \p New.
template <typename Function>
[[gnu::always_inline]] static inline int
create(Thread &New, const pthread_t *Handle, Function Create) {
  // The creator may name the thread before that runs. But by the time that
  // Create returns, the thread may also have ended and left New to another.
  static std::atomic<uintptr_t> Tickets = 1;
  uintptr_t Ticket = New.Handle = Tickets += 2;
  const int Error = Create();
  if (Error != 0)
    New.release();
  // A thread that has started may have freed *Handle already.
  else if (New.Handle == Ticket)
    New.Handle.compare_exchange_strong(Ticket, *Handle);
  return Error;
}

INTERCEPTOR(int, pthread_create, pthread_t *Handle,
            const pthread_attr_t *Attributes, void *(*Function)(void *),
            void *Argument) {
  if (!Thread::isEnabled())
    return NEXT(pthread_create)(Handle, Attributes, Function, Argument);
  Thread &New = prepare(Function, Argument, Attributes);
  return create(New, Handle, [&]() __attribute__((always_inline)) {
    return NEXT(pthread_create)(Handle, Attributes, launchPosix, &New);
  });
}

int createOwnThread(pthread_t &Handle, void *(*Function)(void *)) {
  return NEXT(pthread_create)(&Handle, nullptr, Function, nullptr);
}

INTERCEPTOR(int, thrd_create, thrd_t *Handle, int (*Function)(void *),
            void *Argument) {
  if (!Thread::isEnabled())
    return NEXT(thrd_create)(Handle, Function, Argument);
  Thread &New = prepare(Function, Argument, nullptr);
  static_assert(thrd_success == 0);
  return create(New, Handle, [&]() __attribute__((always_inline)) {
    return NEXT(thrd_create)(Handle, launchC11, &New);
  });
}

void noteThreadName(pthread_t Handle, const char *Name) {
  if (isDumpThread())
    return;
  if (const ThreadScope Own; Own)
    if (Thread *Named = Thread::withHandle(Handle))
      Named->HeapAccounts.setName(TheThreadNames.intern(Name));
}

INTERCEPTOR(int, pthread_setname_np, pthread_t Handle, const char *Name) {
  const int Error = NEXT(pthread_setname_np)(Handle, Name);
  if (Error == 0)
    noteThreadName(Handle, Name);
  return Error;
}

} // namespace heapprof::rt
