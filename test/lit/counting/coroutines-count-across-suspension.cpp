// RUN: %scratch
// RUN: heap-clang++ -std=c++20 -O0 -fheap-profile %s && %{run}
// RUN: heap-clang++ -std=c++20 -O2 -fheap-profile %s && %{run}

#include "Inputs/opaque.h"
#include <coroutine>
#include <cstdlib>

struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> Handle;
};

NOINLINE static Task writeForEver(volatile int *Cell) {
  for (;;) {
    *Cell = 0;
    co_await std::suspend_always();
  }
}

int main() {
  void *Cell = std::malloc(4); // EXPECT: accesses.total == 11
  const Task Writer = writeForEver(static_cast<int *>(Cell));
  for (int I = 0; I < 10; ++I)
    Writer.Handle.resume();
  Writer.Handle.destroy();
}
