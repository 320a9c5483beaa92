//===- Memory.cpp - Counts libc's block functions -------------------------===//
//
// Copies, fills and comparisons count by their length, and searches through
// their match. `_chk` functions are what _FORTIFY_SOURCE turns the others into.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpose/LibcCounting.h"

#include <cstddef>

namespace heapprof::rt {

[[gnu::always_inline]] static inline void
countBoth(detail::Plane UseOfA, const void *A, const void *B, size_t Size) {
  if (!shouldCountBlock(Size, 2))
    return;
  countOperand(UseOfA, A, Size);
  countOperand(Read, B, Size);
}

static size_t distance(const void *From, const void *To) {
  return static_cast<const char *>(To) - static_cast<const char *>(From);
}

/// Two operands of N elements each, of which the second is read.
#define PAIRWISE(Result, Name, Element, UseOfA)                                \
  INTERCEPTOR(Result, Name, const Element *A, const Element *B, size_t N) {    \
    countBoth(UseOfA, A, B, N * sizeof(Element));                              \
    return LIBC(Name)(A, B, N);                                                \
  }

#define CHECKED_COPY(Name, Element)                                            \
  INTERCEPTOR(void *, Name, const Element *To, const Element *From, size_t N,  \
              size_t Room) {                                                   \
    countBoth(Write, To, From, N * sizeof(Element));                           \
    return LIBC(Name)(To, From, N, Room);                                      \
  }

#define FILL(Name, Element)                                                    \
  INTERCEPTOR(void *, Name, const Element *To, int Value, size_t N) {          \
    countBlock(Write, To, N * sizeof(Element));                                \
    return LIBC(Name)(To, Value, N);                                           \
  }

#define ZERO(Name)                                                             \
  INTERCEPTOR(void, Name, void *To, size_t Size) {                             \
    countBlock(Write, To, Size);                                               \
    LIBC(Name)(To, Size);                                                      \
  }

#define SEARCH(Name, Element)                                                  \
  INTERCEPTOR(const Element *, Name, const Element *In, int Value, size_t N) { \
    const Element *Match = LIBC(Name)(In, Value, N);                           \
    countBlock(Read, In,                                                       \
               Match ? distance(In, Match + 1) : N * sizeof(Element));         \
    return Match;                                                              \
  }

PAIRWISE(void *, memcpy, char, Write)
PAIRWISE(void *, memmove, char, Write)
PAIRWISE(void *, mempcpy, char, Write)
PAIRWISE(void *, __mempcpy, char, Write)
PAIRWISE(int, memcmp, char, Read)
PAIRWISE(int, bcmp, char, Read)
PAIRWISE(int, __memcmpeq, char, Read)
PAIRWISE(void *, wmemcpy, wchar_t, Write)
PAIRWISE(void *, wmemmove, wchar_t, Write)
PAIRWISE(void *, wmempcpy, wchar_t, Write)
PAIRWISE(int, wmemcmp, wchar_t, Read)

CHECKED_COPY(__memcpy_chk, char)
CHECKED_COPY(__memmove_chk, char)
CHECKED_COPY(__mempcpy_chk, char)
CHECKED_COPY(__wmemcpy_chk, wchar_t)
CHECKED_COPY(__wmemmove_chk, wchar_t)

FILL(memset, char)
FILL(wmemset, wchar_t)
ZERO(bzero)
ZERO(explicit_bzero)

SEARCH(memchr, char)
SEARCH(wmemchr, wchar_t)

INTERCEPTOR(void, bcopy, const void *From, void *To, size_t Size) {
  countBoth(Write, To, From, Size);
  LIBC(bcopy)(From, To, Size);
}

INTERCEPTOR(void *, __memset_chk, void *To, int Value, size_t Size,
            size_t Room) {
  countBlock(Write, To, Size);
  return LIBC(__memset_chk)(To, Value, Size, Room);
}

INTERCEPTOR(void, __explicit_bzero_chk, void *To, size_t Size, size_t Room) {
  countBlock(Write, To, Size);
  LIBC(__explicit_bzero_chk)(To, Size, Room);
}

INTERCEPTOR(void *, memccpy, void *To, const void *From, int Stop,
            size_t Size) {
  void *End = LIBC(memccpy)(To, From, Stop, Size);
  countBoth(Write, To, From, End ? distance(To, End) : Size);
  return End;
}

INTERCEPTOR(const char *, rawmemchr, const char *In, int Value) {
  const char *Match = LIBC(rawmemchr)(In, Value);
  countBlock(Read, In, distance(In, Match + 1));
  return Match;
}

INTERCEPTOR(const char *, memrchr, const char *In, int Value, size_t Size) {
  const char *Match = LIBC(memrchr)(In, Value, Size);
  countBlock(Read, In, Match ? distance(Match, In + Size) : Size);
  return Match;
}

INTERCEPTOR(const char *, memmem, const char *In, size_t Size,
            const void *Needle, size_t NeedleSize) {
  const char *Match = LIBC(memmem)(In, Size, Needle, NeedleSize);
  countBlock(Read, In, Match ? distance(In, Match) + NeedleSize : Size);
  countBlock(Read, Needle, NeedleSize);
  return Match;
}

} // namespace heapprof::rt
