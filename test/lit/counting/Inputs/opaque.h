#ifndef HEAPPROF_TEST_OPAQUE_H
#define HEAPPROF_TEST_OPAQUE_H

#define NOINLINE __attribute__((noinline))

/// Hides a value from the optimizer, which then has to keep an allocation and
/// the accesses to it.
#define OPAQUE(Value)                                                          \
  ({                                                                           \
    __auto_type Hidden = (Value);                                              \
    __asm__ volatile("" : "+r"(Hidden) : : "memory");                          \
    Hidden;                                                                    \
  })

#endif // HEAPPROF_TEST_OPAQUE_H
