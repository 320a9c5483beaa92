// RUN: %scratch
// RUN: heap-clang -O1 -fheap-profile %s -o app && ./app
// RUN: %check-profile %s *.heapraw

#include "../Inputs/support.h"
#include <heapprof/heapprof.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

static NOINLINE void onFiber(void) {
  char Spacer[10000];
  keep(Spacer);
  keep(malloc(1)); // EXPECT: functions[:2] == ["onFiber", "startFiber"]
}
static void startFiber(void) { onFiber(); }

static void onSignal(int Signal) {
  keep(malloc(2)); // EXPECT: "main" in functions, not truncated
}

static void *onSmallStack(void *Unused) {
  keep(malloc(3)); // EXPECT: not truncated
  REQUIRE(heapprof_dump(NULL) == 0);
  return NULL;
}

// EXPECT: allocations == 4, truncated
static NOINLINE void allocate(void) { keep(malloc(4)); }

// Has no unwind information, and calls back with the given frame pointer.
void withoutRules(void (*Callback)(void), long Garbage);
// Claims to have a frame pointer, and calls back with the given one.
void withFalseRules(void (*Callback)(void), long Garbage);

#ifdef __x86_64__
#define SAVE "push %rbp;"
#define RULES ".cfi_def_cfa %rbp, 16; .cfi_offset %rbp, -16;"
#define CALL "mov %rsi, %rbp; call *%rdi; pop %rbp; ret;"
#else
#define SAVE "stp x29, x30, [sp, #-16]!;"
#define RULES ".cfi_def_cfa x29, 16; .cfi_offset x29, -16; .cfi_offset x30, -8;"
#define CALL "mov x29, x1; blr x0; ldp x29, x30, [sp], #16; ret;"
#endif
__asm__(".text\n withoutRules:" SAVE CALL);
__asm__(".text\n withFalseRules: .cfi_startproc;" SAVE RULES CALL ".cfi_endproc");

static NOINLINE void misled(void) {
  keep(malloc(5)); // EXPECT-ALL: sum(c.allocations for c in contexts) == 4, all(c.truncated for c in contexts)
}

static NOINLINE void descend(int Depth) {
  // EXPECT-ALL: sum(c.allocations for c in contexts) == 10000, len(contexts) < 100
  // EXPECT-ALL: sum(c.allocations for c in contexts if c.truncated) > 9700
  keep(malloc(6));
  if (Depth > 1)
    descend(Depth - 1);
  keep(NULL);
}

static NOINLINE void branch(int Depth) {
  // EXPECT-ALL: sum(c.allocations for c in contexts) == 2**18 - 1, len(contexts) < 400
  // EXPECT-ALL: any(c.recursion_folded for c in contexts)
  // EXPECT-EACH: "main" in functions
  free(keep(malloc(7)));
  if (Depth > 1) {
    branch(Depth - 1);
    branch(Depth - 1);
  }
  keep(NULL);
}

int main(void) {
  enum { Size = 1 << 16 };
  char *Guarded = mmap(0, 3 * Size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char *Stack = Guarded + Size;
  mprotect(Stack, Size, PROT_READ | PROT_WRITE);

  ucontext_t Home, Fiber;
  getcontext(&Fiber);
  Fiber.uc_stack = (stack_t){Stack, 0, Size};
  Fiber.uc_link = &Home;
  makecontext(&Fiber, startFiber, 0);
  swapcontext(&Home, &Fiber);

  sigaltstack(&(stack_t){Stack, 0, Size}, NULL);
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = onSignal, .sa_flags = SA_ONSTACK}, NULL);
  raise(SIGUSR1);

  pthread_attr_t Attributes;
  pthread_attr_init(&Attributes);
  REQUIRE(pthread_attr_setstacksize(&Attributes, PTHREAD_STACK_MIN) == 0);
  pthread_t Thread;
  REQUIRE(pthread_create(&Thread, &Attributes, onSmallStack, NULL) == 0);
  pthread_join(Thread, NULL);

  const long Garbage[] = {0, -8, (long)Guarded, (long)Stack + Size - 8};
  for (int I = 0; I < OPAQUE(4); ++I) {
    withoutRules(allocate, Garbage[I]);
    withFalseRules(misled, Garbage[I]);
  }

  descend(10000);
  branch(18);
}
