//===- Threads.cpp - Thread creation --------------------------------------===//
//
// A new thread needs a stripe of its own before it runs any of the program's
// code, whether or not it ever allocates.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpose/Threads.h"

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
  return Size - std::min(Size, 2 * PageSize);
}

template <typename Result>
[[gnu::always_inline]] static inline Result launch(void *State) {
  auto &Own = *static_cast<Thread *>(State);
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
  if (const ThreadScope Creator; Creator) {
    TheTracker.stopDeferringInserts(*Creator);
    (*Creator).publishBytes();
  }
  Thread &New = Thread::claim();
  New.Launch = {reinterpret_cast<void *>(Function), Argument,
                stackSizeOf(Attributes)};
  return New;
}

INTERCEPTOR(int, pthread_create, pthread_t *Handle,
            const pthread_attr_t *Attributes, void *(*Function)(void *),
            void *Argument) {
  if (!Thread::isEnabled())
    return NEXT(pthread_create)(Handle, Attributes, Function, Argument);
  Thread &New = prepare(Function, Argument, Attributes);
  const int Error = NEXT(pthread_create)(Handle, Attributes, launchPosix, &New);
  if (Error != 0)
    New.release();
  return Error;
}

int createOwnThread(pthread_t &Handle, void *(*Function)(void *)) {
  return NEXT(pthread_create)(&Handle, nullptr, Function, nullptr);
}

INTERCEPTOR(int, thrd_create, thrd_t *Handle, int (*Function)(void *),
            void *Argument) {
  if (!Thread::isEnabled())
    return NEXT(thrd_create)(Handle, Function, Argument);
  Thread &New = prepare(Function, Argument, nullptr);
  const int Status = NEXT(thrd_create)(Handle, launchC11, &New);
  if (Status != thrd_success)
    New.release();
  return Status;
}

} // namespace heapprof::rt
