//===- Thread.cpp - What the runtime keeps per thread ---------------------===//

#include "runtime/tracking/Thread.h"

#include "runtime/os/Signals.h"
#include "runtime/tracking/World.h"

#include <climits>
#include <new>
#include <pthread.h>
#include <utility>

namespace heapprof::rt {

/// Its destructor tells the runtime that a thread is ending.
static pthread_key_t ExitKey;
static bool MainThreadSeen = false;
static thread_local unsigned ExitRounds = 0;
static thread_local bool Ended = false;
/// The name of a thread that is not attached.
static thread_local NameId LastName = ThreadNames::Initial;

Thread &Thread::claim() {
  for (Thread *T = Newest.load(); T; T = T->Older)
    if (!T->InUse.load(std::memory_order_relaxed) && !T->InUse.exchange(true))
      return *T;
  auto *New = new (mapOrDie(sizeof(Thread))) Thread;
  New->Older = Newest.load();
  while (!Newest.compare_exchange_weak(New->Older, New)) {
  }
  return *New;
}

bool Thread::anyInUse() {
  bool Any = false;
  forEach([&](const Thread &Each) { Any |= Each.isInUse(); });
  return Any;
}

Thread *Thread::withHandle(uintptr_t Handle) {
  if (Handle == pthread_self() && Attached)
    return Attached;
  Thread *Each = Newest;
  while (Each && Each->Handle != Handle)
    Each = Each->Older;
  return Each;
}

void Thread::waitWhilePausing() {
  constexpr long LongerThanAnyScan = 120 * World::TimeoutMicroseconds;
  while (Pausing != 0 && os::waitWhile(Pausing, 1, LongerThanAnyScan)) {
  }
}

void Thread::attach(size_t StackSize) {
  Attached = this;
  Borrowed = Ended;
  Stack = os::currentStack(StackSize);
  HeapAccounts.changeStack();
  PoolAccounts.changeStack();
  if (Borrowed)
    return;
  Handle = pthread_self();
  if (MainThreadSeen) {
    ThePolicy->threadStarting();
  } else {
    MainThreadSeen = true;
    pthread_key_create(&ExitKey, onThreadExit);
  }
  pthread_setspecific(ExitKey, this);
  if (!SignalStack && LendsSignalStacks)
    SignalStack = mapOrDie(os::SignalStackSize);
  if (SignalStack)
    os::offerSignalStack(SignalStack);
  // Either this sees a pause begin, or the pause sees this thread.
  SystemId = os::threadId();
  Idle = this;
  takeSignalsPutOff();
  waitWhilePausing();
}

void Thread::publishBytes() {
  const World::Update Guard(*this);
  ThePeak.publish(UnpublishedBytes);
}

void Thread::detach() {
  Idle = nullptr;
  publishBytes();
  LastAllocated = LastFromPool = 0;
  LastName = HeapAccounts.name();
  Handle = SystemId = 0;
  Launch = {};
  Attached = nullptr;
  release();
}

Thread *Thread::enterSlowly() {
  if (Attached || !Enabled)
    return nullptr;
  // libc made this thread for itself, or is freeing the last of its memory.
  Thread &Own = claim();
  Own.HeapAccounts.setName(LastName);
  Own.attach(/*StackSize=*/0);
  if (WelcomeStranger && !Own.Borrowed)
    WelcomeStranger(Own);
  return &Own;
}

void Thread::onThreadExit(void *) {
  // The program's own key destructors still count accesses, so the thread stays
  // attached until libc's last round of them.
  if (++ExitRounds < PTHREAD_DESTRUCTOR_ITERATIONS) {
    pthread_setspecific(ExitKey, Attached);
    return;
  }
  Ended = true;
  ThePolicy->threadEnding();
  os::withdrawSignalStack(Attached->SignalStack);
  Attached->detach();
  takeSignalsPutOff();
}

void Thread::restartAfterFork() {
  // The list of those left behind goes on with those of earlier forks.
  Thread *Last = Newest;
  while (Last && Last->Older)
    Last = Last->Older;
  if (Last)
    Last->Older = std::exchange(LeftBehind, Newest.exchange(nullptr));
  Pausing = 0;
  if (!Attached)
    return;
  Thread &New = claim();
  New.Stack = Attached->Stack;
  New.SignalStack = Attached->SignalStack;
  New.Borrowed = Attached->Borrowed;
  New.Launch = Attached->Launch;
  Attached->release();
  New.HeapAccounts.setName(Attached->HeapAccounts.name());
  New.Handle = pthread_self();
  New.SystemId = os::threadId();
  Idle = Idle ? &New : nullptr;
  Attached = &New;
}

} // namespace heapprof::rt
