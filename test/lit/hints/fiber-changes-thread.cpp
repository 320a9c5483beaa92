// A fiber begins a hinted call on a thread that then ends, and whose thread-local
// storage is unmapped. The call returns on another thread.
// RUN: %scratch
// RUN: heap-clang++ -O2 -fheap-profile %s -o train && %train
// RUN: for level in -O0 -O2; do \
// RUN:   heap-clang++ $level -fheap-profile-use=app.heapdata -Rpass=heap-profile %s -o app 2>&1 \
// RUN:     | grep 'hinted hot' && ./app | FileCheck %s || exit 1; done
// CHECK: finished

#include "Inputs/classes.h"
#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

static ucontext_t Fiber, Home;

static NOINLINE void *xmalloc(bool Yield) {
  if (Yield)
    swapcontext(&Fiber, &Home);
  return malloc(100);
}

static void runFiber() {
  HOT(xmalloc(true));
  COLD(xmalloc(false));
  puts("finished");
}

static void *resume(void *) {
  swapcontext(&Home, &Fiber);
  return nullptr;
}

int main() {
  constexpr size_t Size = 1 << 20;
  static char FiberStack[Size];
  getcontext(&Fiber);
  Fiber.uc_stack = {FiberStack, 0, Size};
  Fiber.uc_link = &Home;
  makecontext(&Fiber, runFiber, 0);

  void *Stack = mmap(0, Size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  pthread_attr_t Attributes;
  pthread_attr_init(&Attributes);
  pthread_attr_setstack(&Attributes, Stack, Size);
  pthread_t Thread;
  REQUIRE(pthread_create(&Thread, &Attributes, resume, nullptr) == 0);
  pthread_join(Thread, nullptr);
  mprotect(Stack, Size, PROT_NONE);
  resume(nullptr);
  return linger();
}
