/*===- heapprof.h - Controls the heap profiler from the program ---*- C -*-===*\
|*                                                                            *|
|* This header needs no library. Its calls do nothing in a program that is    *|
|* not being profiled, so they can stay in every build.                       *|
|*                                                                            *|
\*===----------------------------------------------------------------------===*/

#ifndef HEAPPROF_HEAPPROF_H
#define HEAPPROF_HEAPPROF_H

#include <stddef.h> /* NOLINT(modernize-deprecated-headers) */

/** Keeps a function's own loads and stores out of the counts. */
#if defined(__has_attribute)
#if __has_attribute(disable_sanitizer_instrumentation)
#define HEAPPROF_NO_INSTRUMENT                                                 \
  __attribute__((disable_sanitizer_instrumentation))
#endif
#endif
#ifndef HEAPPROF_NO_INSTRUMENT
#define HEAPPROF_NO_INSTRUMENT
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN: these are C's names and idioms. */

#define HEAPPROF_IN_RUNTIME __attribute__((weak, visibility("default")))
HEAPPROF_IN_RUNTIME int __heapprof_dump(const char *path);
HEAPPROF_IN_RUNTIME void __heapprof_reset(void);
HEAPPROF_IN_RUNTIME void __heapprof_pool_alloc(void *p, size_t size);
HEAPPROF_IN_RUNTIME void __heapprof_pool_free(void *p);
#undef HEAPPROF_IN_RUNTIME

/**
 * A program may define this, to return options in the form of HEAPPROF_OPTIONS.
 * That variable overrides them, key by key. It is called before any
 * constructor, even libc's, so it should only return a constant.
 */
__attribute__((visibility("default"))) const char *
heapprof_default_options(void);

/**
 * Writes a profile of the run so far to `path`, or under the usual name if that
 * is null. It changes no later figure. Returns 0 if a profile was written.
 */
static __inline__ int heapprof_dump(const char *path) {
  return __heapprof_dump ? __heapprof_dump(path) : -1;
}

/** Forgets all figures and live objects, and starts a new run. */
static __inline__ void heapprof_reset(void) {
  if (__heapprof_reset)
    __heapprof_reset();
}

/**
 * Says that the program has carved an object of `size` bytes at `p` from an
 * arena of its own. That ends any earlier pool object that begins within it.
 */
static __inline__ void heapprof_pool_alloc(void *p, size_t size) {
  if (__heapprof_pool_alloc)
    __heapprof_pool_alloc(p, size);
}

/**
 * Ends the pool object at `p`, if any, and those within it. So does `free` or
 * `realloc` of the block around it.
 */
static __inline__ void heapprof_pool_free(void *p) {
  if (__heapprof_pool_free)
    __heapprof_pool_free(p);
}

/* NOLINTEND */

#ifdef __cplusplus
}
#endif

#endif /* HEAPPROF_HEAPPROF_H */
