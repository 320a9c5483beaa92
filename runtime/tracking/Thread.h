//===- Thread.h - What the runtime keeps per thread -------------*- C++ -*-===//
//
// A Thread outlives the thread that it serves. It keeps its figures and goes to
// the next thread that starts, so memory follows the most threads alive at
// once.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_TRACKING_THREAD_H
#define HEAPPROF_RUNTIME_TRACKING_THREAD_H

#include "runtime/os/Process.h"
#include "runtime/support/Arena.h"
#include "runtime/tracking/Accounts.h"
#include "runtime/tracking/ObjectTable.h"
#include "runtime/tracking/Sampler.h"
#include "runtime/tracking/Timeline.h"

#include <atomic>
#include <cstdint>
#include <optional>

namespace heapprof::rt {

/// An object that has left the table but is not yet counted at an account.
struct EndingObject {
  Object Record;
  uint64_t Accesses;
  /// Only for a sample.
  SampleCounts Seen = {};
};

class Thread {
public:
  /// See World.h.
  std::atomic<bool> Updating = false;
  AccountCache HeapAccounts;
  AddressRange Stack;
  /// The Object::identity of the newest object.
  uint64_t LastAllocated = 0;
  /// See Peak.h.
  int64_t UnpublishedBytes = 0;
  Timeline History;
  Arena Memory;
  void *SignalStack = nullptr;
  /// The newest object, if it is not in the table yet; see Tracker.h.
  std::optional<Object> Deferred;
  ObjectTable::Place DeferredPlace;
  /// The object that a realloc in progress may end.
  std::optional<EndingObject> Reallocating;
  /// When that realloc began, if pool objects are to end after it.
  os::Clock::Ticks ReallocatingSince = 0;

  AccountCache PoolAccounts{raw::Context::Pool};
  uint64_t LastFromPool = 0;

  ThreadDetails *Details = nullptr;

  /// What a thread that is being created is to run.
  struct {
    void *Function;
    void *Argument;
    size_t StackSize;
    /// All frames of that function lie below this. It may be 0.
    uintptr_t Base;
  } Launch = {};

  /// The kernel's ID of the thread, or 0 until it is attached.
  std::atomic<uint32_t> SystemId = 0;
  /// Its pthread_t. Until that is known, an odd number that no other has had.
  std::atomic<uintptr_t> Handle = 0;
  /// These two are left to survey/Pause.h.
  std::atomic<const ucontext_t *> PausedAt = nullptr;
  bool WasAskedToPause = false;
  /// While this is not 0, a thread that is attached goes no further.
  static inline std::atomic<uint32_t> Pausing;
  static void waitWhilePausing();

  /// What the threads that this has served have allocated, by NameId.
  struct Volume {
    uint64_t Objects;
    uint64_t Bytes;
  } ByName[ThreadNames::MaxNames] = {};

  /// Returns a Thread that nobody is using.
  static Thread &claim();
  void release() { InUse.store(false, std::memory_order_release); }

  bool isInUse() const { return InUse; }
  static bool anyInUse();

  /// Until this is called, every ThreadScope is empty.
  static void enable() { Enabled = true; }
  static bool isEnabled() { return Enabled; }

  /// A runtime that may have to leave again could not take them back.
  static inline bool LendsSignalStacks = true;
  /// If set, this is called on each thread that was not seen to start.
  static inline void (*WelcomeStranger)(Thread &) = nullptr;

  /// Serves the calling thread until it ends.
  void attach(size_t StackSize);
  /// Lets other threads see all the bytes that this one has allocated.
  void publishBytes();

  /// The calling thread's, or null.
  static Thread *attached() { return Attached; }
  /// The one that serves a pthread_t, or null.
  static Thread *withHandle(uintptr_t Handle);

  /// For a scope that `longjmp` or an exception has passed through.
  static void leaveScope() { Idle = Attached; }
  static bool isInScope() { return Attached && !Idle; }
  /// For a signal handler that has blocked its signal within a ThreadScope.
  static void unblockAfterScope(int Signal) {
    SignalsPutOff.fetch_or(os::maskOf(Signal), std::memory_order_relaxed);
  }

  template <typename Visitor> static void forEach(Visitor Visit) {
    for (Thread *T = Newest.load(); T; T = T->Older)
      Visit(*T);
  }

  /// Visits the threads of ancestors that did not come along through a `fork`.
  template <typename Visitor> static void forEachLeftBehind(Visitor Visit) {
    for (const Thread *T = LeftBehind; T; T = T->Older)
      if (T->SystemId != 0 && T->isInUse())
        Visit(*T);
  }

  /// Abandons every Thread, and gives the only thread left a new one.
  static void restartAfterFork();
  /// Forgets every Thread. None may be attached.
  static void stopForTesting() { Newest = nullptr; }

private:
  friend class ThreadScope;

  static Thread *enterSlowly();
  static void onThreadExit(void *);
  void detach();

  static void takeSignalsPutOff() {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (SignalsPutOff.load(std::memory_order_relaxed) != 0) [[unlikely]]
      os::unblockSignals(SignalsPutOff.exchange(0));
  }

  std::atomic<bool> InUse = true;
  /// Serves a single call from a thread that has already been detached.
  bool Borrowed = false;
  Thread *Older = nullptr;

  static inline bool Enabled = false;
  static inline std::atomic<Thread *> Newest;
  static inline Thread *LeftBehind = nullptr;
  static inline thread_local constinit std::atomic<os::SignalMask>
      SignalsPutOff = 0;
  static inline thread_local Thread *Attached = nullptr;
  /// Equals Attached, but is null within a ThreadScope.
  static inline thread_local Thread *Idle = nullptr;
};

/// Spans one call from the program to its allocator. A nested scope is empty:
/// what the allocator asks of itself is not the program's doing.
class ThreadScope {
public:
  [[gnu::always_inline]] ThreadScope() {
    if (!Own) [[unlikely]]
      Own = Thread::enterSlowly();
    Thread::Idle = nullptr;
  }

  ThreadScope(const ThreadScope &) = delete;
  ThreadScope &operator=(const ThreadScope &) = delete;

  [[gnu::always_inline]] ~ThreadScope() {
    if (Own && Own->Borrowed) [[unlikely]]
      Own->detach();
    else
      Thread::Idle = Own;
    Thread::takeSignalsPutOff();
  }

  explicit operator bool() const { return Own != nullptr; }
  Thread &operator*() const { return *Own; }

private:
  Thread *Own = Thread::Idle;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_TRACKING_THREAD_H
