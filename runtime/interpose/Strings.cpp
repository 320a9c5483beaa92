//===- Strings.cpp - Counts libc's string functions -----------------------===//
//
// A string counts through the byte that decides the result: its terminator, a
// match, or the first difference.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpose/Strings.h"

#include "runtime/interpose/LibcCounting.h"
#include "runtime/shadow/bytes/ByteCounts.h"

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <cstdint>

namespace heapprof::rt {

INTERCEPTOR(size_t, strlen, const char *String) {
  const size_t Length = LIBC(strlen)(String);
  countBlock(Read, String, Length + 1);
  return Length;
}

INTERCEPTOR(size_t, strnlen, const char *String, size_t Limit) {
  const size_t Length = LIBC(strnlen)(String, Limit);
  countBlock(Read, String, std::min(Length + 1, Limit));
  return Length;
}

INTERCEPTOR(size_t, wcslen, const wchar_t *String) {
  const size_t Length = LIBC(wcslen)(String);
  countBlock(Read, String, (Length + 1) * sizeof(wchar_t));
  return Length;
}

size_t lengthOf(const char *String, size_t Limit) {
  return Limit == NoLimit ? LIBC(strlen)(String) : LIBC(strnlen)(String, Limit);
}

size_t countWhole(const char *String, size_t Limit) {
  const size_t Length = lengthOf(String, Limit);
  countBlock(Read, String, std::min(Length + 1, Limit));
  return Length;
}

//===----------------------------------------------------------------------===//
// Copies
//===----------------------------------------------------------------------===//

static void countCopy(char *To, const char *From) {
  countBlock(Write, To, countWhole(From) + 1);
}

static void countPaddedCopy(char *To, const char *From, size_t Size) {
  countWhole(From, Size);
  countBlock(Write, To, Size);
}

void countAppended(char *To, size_t Old, size_t New) {
  if (!Planes::areActive()) {
    countBlock(Write, To, Old + New);
  } else if (InLibcScope::mayCount()) {
    // It is one operand, so its accesses run on from one part into the other.
    const auto Begin = reinterpret_cast<uintptr_t>(To);
    const size_t Rest = std::min(New, -Old % 8);
    ByteCounts::count(Read, Begin, Old, /*LaneBytes=*/8);
    ByteCounts::count(Read, Begin + Old, 1, /*LaneBytes=*/0);
    ByteCounts::count(Write, Begin + Old, Rest, /*LaneBytes=*/0);
    ByteCounts::count(Write, Begin + Old + Rest, New - Rest, /*LaneBytes=*/8);
  }
}

static void countAppend(char *To, const char *From, size_t Limit = NoLimit) {
  countAppended(To, lengthOf(To), countWhole(From, Limit) + 1);
}

/// Also defines the `_chk` form, which takes the room at To.
#define COPY(Name, Count)                                                      \
  INTERCEPTOR(char *, Name, char *To, const char *From) {                      \
    Count(To, From);                                                           \
    return LIBC(Name)(To, From);                                               \
  }                                                                            \
  INTERCEPTOR(char *, __##Name##_chk, char *To, const char *From,              \
              size_t Room) {                                                   \
    Count(To, From);                                                           \
    return LIBC(__##Name##_chk)(To, From, Room);                               \
  }

#define LIMITED_COPY(Name, Count)                                              \
  INTERCEPTOR(char *, Name, char *To, const char *From, size_t Limit) {        \
    Count(To, From, Limit);                                                    \
    return LIBC(Name)(To, From, Limit);                                        \
  }                                                                            \
  INTERCEPTOR(char *, __##Name##_chk, char *To, const char *From,              \
              size_t Limit, size_t Room) {                                     \
    Count(To, From, Limit);                                                    \
    return LIBC(__##Name##_chk)(To, From, Limit, Room);                        \
  }

COPY(strcpy, countCopy)
COPY(stpcpy, countCopy)
COPY(strcat, countAppend)
LIMITED_COPY(strncpy, countPaddedCopy)
LIMITED_COPY(stpncpy, countPaddedCopy)
LIMITED_COPY(strncat, countAppend)

INTERCEPTOR(wchar_t *, wcscpy, wchar_t *To, const wchar_t *From) {
  countBlock(Write, To, (heapprof_wcslen(From) + 1) * sizeof(wchar_t));
  return LIBC(wcscpy)(To, From);
}

// These are glibc's own names. An allocator's `strdup` would not call malloc.
DECLARE_LIBC(char *, __strdup, const char *);
DECLARE_LIBC(char *, __strndup, const char *, size_t);

REPLACEMENT(char *, strdup, const char *From) {
  char *Copy = LIBC(__strdup)(From);
  if (Copy)
    countCopy(Copy, From);
  return Copy;
}

REPLACEMENT(char *, strndup, const char *From, size_t Limit) {
  char *Copy = LIBC(__strndup)(From, Limit);
  if (Copy)
    countBlock(Write, Copy, countWhole(From, Limit) + 1);
  return Copy;
}

//===----------------------------------------------------------------------===//
// Comparisons
//===----------------------------------------------------------------------===//

template <bool IgnoreCase = false, typename Char>
static void countComparison(const Char *A, const Char *B,
                            size_t Limit = NoLimit) {
  const auto Fold = [](Char Letter) {
    return IgnoreCase ? std::tolower(static_cast<unsigned char>(Letter))
                      : Letter;
  };
  size_t Same = 0;
  while (Same < Limit && A[Same] != 0 && Fold(A[Same]) == Fold(B[Same]))
    ++Same;
  const size_t Size = std::min(Same + 1, Limit) * sizeof(Char);
  countBlock(Read, A, Size);
  countBlock(Read, B, Size);
}

#define COMPARISON(Name, LimitedName, Char, IgnoreCase)                        \
  INTERCEPTOR(int, Name, const Char *A, const Char *B) {                       \
    countComparison<IgnoreCase>(A, B);                                         \
    return LIBC(Name)(A, B);                                                   \
  }                                                                            \
  INTERCEPTOR(int, LimitedName, const Char *A, const Char *B, size_t Limit) {  \
    countComparison<IgnoreCase>(A, B, Limit);                                  \
    return LIBC(LimitedName)(A, B, Limit);                                     \
  }

COMPARISON(strcmp, strncmp, char, false)
COMPARISON(strcasecmp, strncasecmp, char, true)
COMPARISON(wcscmp, wcsncmp, wchar_t, false)

INTERCEPTOR(int, strcoll, const char *A, const char *B) {
  countComparison(A, B);
  return LIBC(strcoll)(A, B);
}

//===----------------------------------------------------------------------===//
// Searches
//===----------------------------------------------------------------------===//

static const char *countSearch(const char *In, const char *Match,
                               size_t MatchSize = 1) {
  countBlock(Read, In, Match ? Match - In + MatchSize : lengthOf(In) + 1);
  return Match;
}

#define FIND_FIRST(Name)                                                       \
  INTERCEPTOR(const char *, Name, const char *In, int Letter) {                \
    return countSearch(In, LIBC(Name)(In, Letter));                            \
  }

#define FIND_LAST(Name)                                                        \
  INTERCEPTOR(const char *, Name, const char *In, int Letter) {                \
    countWhole(In);                                                            \
    return LIBC(Name)(In, Letter);                                             \
  }

#define FIND_STRING(Name)                                                      \
  INTERCEPTOR(const char *, Name, const char *In, const char *Needle) {        \
    return countSearch(In, LIBC(Name)(In, Needle), countWhole(Needle));        \
  }

#define SPAN(Name)                                                             \
  INTERCEPTOR(size_t, Name, const char *In, const char *Set) {                 \
    countWhole(Set);                                                           \
    return countSearch(In, In + LIBC(Name)(In, Set)) - In;                     \
  }

FIND_FIRST(strchr)
FIND_FIRST(strchrnul)
FIND_FIRST(index)
FIND_LAST(strrchr)
FIND_LAST(rindex)
FIND_STRING(strstr)
FIND_STRING(strcasestr)
SPAN(strspn)
SPAN(strcspn)

INTERCEPTOR(const char *, strpbrk, const char *In, const char *Set) {
  countWhole(Set);
  return countSearch(In, LIBC(strpbrk)(In, Set));
}

/// A token counts from where the scan began through the byte that ends it.
static char *countToken(const char *From, char *Token, const char *Delimiters) {
  if (From) {
    countWhole(Delimiters);
    countSearch(From, Token ? Token + lengthOf(Token) : nullptr);
  }
  return Token;
}

INTERCEPTOR(char *, strtok_r, char *In, const char *Delimiters, char **Rest) {
  const char *From = In ? In : *Rest;
  return countToken(From, LIBC(strtok_r)(In, Delimiters, Rest), Delimiters);
}

REPLACEMENT(char *, strtok, char *In, const char *Delimiters) {
  static char *Rest = nullptr;
  return heapprof_strtok_r(In, Delimiters, &Rest);
}

INTERCEPTOR(char *, strsep, char **Rest, const char *Delimiters) {
  char *Token = LIBC(strsep)(Rest, Delimiters);
  return countToken(Token, Token, Delimiters);
}

} // namespace heapprof::rt
