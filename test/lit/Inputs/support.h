// Helpers for tests that run a program.

#include <stdio.h>
#include <stdlib.h>

#define NOINLINE __attribute__((noinline))

#define REQUIRE(Condition)                                                     \
  ((Condition) ? (void)0                                                       \
               : (fprintf(stderr, "line %d: %s\n", __LINE__, #Condition),      \
                  _Exit(99)))

// Hides a value from the optimizer, which would otherwise remove allocations
// and fold calls.
#define OPAQUE(Value)                                                          \
  ({                                                                           \
    __typeof__((Value) + 0) Hidden = (Value);                                  \
    __asm__ volatile("" : "+r"(Hidden) : : "memory");                          \
    Hidden;                                                                    \
  })

static inline void *keep(void *Block) { return OPAQUE((char *)Block); }

// Makes exactly Count accesses to one byte.
static NOINLINE void *touch(void *Byte, long Count) {
  for (long I = 0; I < Count; ++I)
    *(volatile char *)Byte = 1;
  return Byte;
}
