//===- BoundedStrings.cpp - Counts strlcpy and strlcat --------------------===//
//
// glibc has these from version 2.38 on.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpose/LibcCounting.h"
#include "runtime/interpose/Strings.h"

#include <algorithm>

namespace heapprof::rt {

static void countBoundedCopy(char *To, const char *From, size_t Size) {
  const size_t Length = countWhole(From);
  countBlock(Write, To, std::min(Length + 1, Size));
}

static void countBoundedAppend(char *To, const char *From, size_t Size) {
  const size_t Old = lengthOf(To, Size);
  const size_t Length = countWhole(From);
  if (Old == Size)
    countBlock(Read, To, Size);
  else
    countAppended(To, Old, std::min(Length + 1, Size - Old));
}

// Another library's might be instrumented, or call what is counted already.
#define BOUNDED(Name, Count)                                                   \
  EXTENSION(gnu_get_libc_version, size_t, Name, char *To, const char *From,    \
            size_t Size, size_t Room) {                                        \
    Count(To, From, Size);                                                     \
    return uncounted(ORIGINAL(Name))(To, From, Size, Room);                    \
  }

BOUNDED(strlcpy, countBoundedCopy)
BOUNDED(__strlcpy_chk, countBoundedCopy)
BOUNDED(strlcat, countBoundedAppend)
BOUNDED(__strlcat_chk, countBoundedAppend)

} // namespace heapprof::rt
