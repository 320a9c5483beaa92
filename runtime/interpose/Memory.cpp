//===- Memory.cpp - Counts libc's block functions -------------------------===//
//
// Copies, fills and comparisons count by their length, and searches through
// their match. `_chk` functions are what _FORTIFY_SOURCE turns the others into.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpose/Interceptor.h"
#include "runtime/shadow/Shadow.h"

#include <cstddef>

namespace heapprof::rt {

static void countBoth(const void *A, const void *B, size_t Size) {
  Shadow::countBlock(A, Size);
  Shadow::countBlock(B, Size);
}

static size_t distance(const void *From, const void *To) {
  return static_cast<const char *>(To) - static_cast<const char *>(From);
}

/// Two operands of N elements each.
#define PAIRWISE(Result, Name, Element)                                        \
  INTERCEPTOR(Result, Name, const Element *A, const Element *B, size_t N) {    \
    countBoth(A, B, N * sizeof(Element));                                      \
    return NEXT(Name)(A, B, N);                                                \
  }

#define CHECKED_COPY(Name, Element)                                            \
  INTERCEPTOR(void *, Name, const Element *To, const Element *From, size_t N,  \
              size_t Room) {                                                   \
    countBoth(To, From, N * sizeof(Element));                                  \
    return NEXT(Name)(To, From, N, Room);                                      \
  }

#define FILL(Name, Element)                                                    \
  INTERCEPTOR(void *, Name, const Element *To, int Value, size_t N) {          \
    Shadow::countBlock(To, N * sizeof(Element));                               \
    return NEXT(Name)(To, Value, N);                                           \
  }

#define ZERO(Name)                                                             \
  INTERCEPTOR(void, Name, void *To, size_t Size) {                             \
    Shadow::countBlock(To, Size);                                              \
    NEXT(Name)(To, Size);                                                      \
  }

#define SEARCH(Name, Element)                                                  \
  INTERCEPTOR(const Element *, Name, const Element *In, int Value, size_t N) { \
    const Element *Match = NEXT(Name)(In, Value, N);                           \
    Shadow::countBlock(In,                                                     \
                       Match ? distance(In, Match + 1) : N * sizeof(Element)); \
    return Match;                                                              \
  }

PAIRWISE(void *, memcpy, char)
PAIRWISE(void *, memmove, char)
PAIRWISE(void *, mempcpy, char)
PAIRWISE(void *, __mempcpy, char)
PAIRWISE(void, bcopy, char)
PAIRWISE(int, memcmp, char)
PAIRWISE(int, bcmp, char)
PAIRWISE(int, __memcmpeq, char)
PAIRWISE(void *, wmemcpy, wchar_t)
PAIRWISE(void *, wmemmove, wchar_t)
PAIRWISE(void *, wmempcpy, wchar_t)
PAIRWISE(int, wmemcmp, wchar_t)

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

INTERCEPTOR(void *, __memset_chk, void *To, int Value, size_t Size,
            size_t Room) {
  Shadow::countBlock(To, Size);
  return NEXT(__memset_chk)(To, Value, Size, Room);
}

INTERCEPTOR(void, __explicit_bzero_chk, void *To, size_t Size, size_t Room) {
  Shadow::countBlock(To, Size);
  NEXT(__explicit_bzero_chk)(To, Size, Room);
}

INTERCEPTOR(void *, memccpy, void *To, const void *From, int Stop,
            size_t Size) {
  void *End = NEXT(memccpy)(To, From, Stop, Size);
  countBoth(To, From, End ? distance(To, End) : Size);
  return End;
}

INTERCEPTOR(const char *, rawmemchr, const char *In, int Value) {
  const char *Match = NEXT(rawmemchr)(In, Value);
  Shadow::countBlock(In, distance(In, Match + 1));
  return Match;
}

INTERCEPTOR(const char *, memrchr, const char *In, int Value, size_t Size) {
  const char *Match = NEXT(memrchr)(In, Value, Size);
  Shadow::countBlock(In, Match ? distance(Match, In + Size) : Size);
  return Match;
}

INTERCEPTOR(const char *, memmem, const char *In, size_t Size,
            const void *Needle, size_t NeedleSize) {
  const char *Match = NEXT(memmem)(In, Size, Needle, NeedleSize);
  Shadow::countBlock(In, Match ? distance(In, Match) + NeedleSize : Size);
  Shadow::countBlock(Needle, NeedleSize);
  return Match;
}

} // namespace heapprof::rt
