// A hint ends with its call, however that ends, and is the calling thread's alone.
// RUN: %scratch
// RUN: heap-clang++ -std=c++20 -O2 -fheap-profile %s -o train && %train
// RUN: for level in -O0 -O2; do \
// RUN:   heap-clang++ -std=c++20 $level -fheap-profile-use=app.heapdata %s -o app && \
// RUN:   ./app jump && %spy ./app jump | FileCheck --match-full-lines %s || exit 1; done

#include "Inputs/classes.h"
#include <coroutine>
#include <csetjmp>
#include <thread>

static void (*volatile Interruption)();
static jmp_buf Target;

static NOINLINE void *xmalloc(size_t Size) {
  if (void (*Interrupt)() = Interruption) {
    Interruption = nullptr;
    Interrupt();
  }
  return malloc(Size);
}

// CHECK: 101: hot long-lived;
static NOINLINE void makeHot() { touch(xmalloc(101), 50000); }

struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> Handle;
};

static NOINLINE Task coroutine() {
  keep(malloc(1 << 16));
  COLD(xmalloc(102)); // CHECK-NEXT: 102: cold long-lived;
  co_await std::suspend_always();
  HOT(xmalloc(103)); // CHECK-NEXT: 103: hot long-lived;
}

int main(int Argc, char **) {
  const bool Jump = Argc > 1;
  makeHot();
  const Task Pending = coroutine();
  std::thread([&] { Pending.Handle.resume(); }).join();

  try {
    Interruption = Jump ? +[] { throw 1; } : nullptr;
    makeHot();
  } catch (int) {
    keep(malloc(104)); // CHECK-NEXT: 104: unhinted;
  }

  if (setjmp(Target) == 0) {
    Interruption = Jump ? +[] { longjmp(Target, 1); } : nullptr;
    makeHot();
  } else {
    keep(malloc(105)); // CHECK-NEXT: 105: unhinted;
  }

  if (Jump) {
    // CHECK-NEXT: 106: unhinted;
    Interruption = [] { std::thread([] { keep(malloc(106)); }).join(); };
    makeHot();
  }
  return linger();
}
