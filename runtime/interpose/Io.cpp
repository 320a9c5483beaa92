//===- Io.cpp - Counts libc's input and output ----------------------------===//
//
// A buffer counts by the bytes transferred. What stdio does within its own
// buffers is not seen.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpose/LibcCounting.h"

#include <algorithm>
#include <cstdarg>
#include <cstddef>
#include <span>
#include <sys/socket.h>
#include <sys/types.h>
#include <sys/uio.h>

namespace heapprof::rt {

DECLARE_NEXT(size_t, strlen, const char *);

/// A datagram's length may be reported although only \p Room bytes of it fit.
static ssize_t countTransfer(detail::Plane Use, const void *Buffer, size_t Room,
                             ssize_t Result) {
  if (Result > 0)
    countBlock(Use, Buffer, std::min<size_t>(Result, Room));
  return Result;
}

static ssize_t countParts(detail::Plane Use, const iovec *Parts,
                          size_t NumParts, ssize_t Result) {
  size_t Left = std::max<ssize_t>(Result, 0);
  for (size_t Index = 0; Left != 0 && Index < NumParts; ++Index) {
    const size_t Size = std::min(Left, Parts[Index].iov_len);
    countBlock(Use, Parts[Index].iov_base, Size);
    Left -= Size;
  }
  return Result;
}

static void countString(detail::Plane Use, const char *String) {
  countBlock(Use, String, LIBC(strlen)(String) + 1);
}

// In each family the arguments differ only in what is passed straight on. Those
// are integers and pointers, so one signature with enough words serves them
// all.
using Word = long;

#define TRANSFER(Name, Use)                                                    \
  INTERCEPTOR(ssize_t, Name, int File, void *Buffer, size_t Size, Word A,      \
              Word B, Word C) {                                                \
    return countTransfer(Use, Buffer, Size,                                    \
                         LIBC(Name)(File, Buffer, Size, A, B, C));             \
  }

#define VECTOR_TRANSFER(Name, Use)                                             \
  INTERCEPTOR(ssize_t, Name, int File, const iovec *Parts, int N, Word A,      \
              Word B) {                                                        \
    return countParts(Use, Parts, N, LIBC(Name)(File, Parts, N, A, B));        \
  }

#define MESSAGE_TRANSFER(Name, Use)                                            \
  INTERCEPTOR(ssize_t, Name, int File, msghdr *Message, int Flags) {           \
    const ssize_t Result = LIBC(Name)(File, Message, Flags);                   \
    return Result > 0 ? countParts(Use, Message->msg_iov, Message->msg_iovlen, \
                                   Result)                                     \
                      : Result;                                                \
  }

#define STREAM_TRANSFER(Name, Use)                                             \
  INTERCEPTOR(size_t, Name, void *Buffer, size_t Size, size_t N,               \
              Word Stream) {                                                   \
    const size_t Done = LIBC(Name)(Buffer, Size, N, Stream);                   \
    countBlock(Use, Buffer, Done * Size);                                      \
    return Done;                                                               \
  }

#define CHECKED_STREAM_READ(Name)                                              \
  INTERCEPTOR(size_t, Name, void *Buffer, size_t Room, size_t Size, size_t N,  \
              Word Stream) {                                                   \
    const size_t Done = LIBC(Name)(Buffer, Room, Size, N, Stream);             \
    countBlock(Write, Buffer, Done * Size);                                    \
    return Done;                                                               \
  }

#define GET_STRING(Name)                                                       \
  INTERCEPTOR(char *, Name, char *Buffer, Word A, Word B, Word C) {            \
    char *Line = LIBC(Name)(Buffer, A, B, C);                                  \
    if (Line)                                                                  \
      countString(Write, Line);                                                \
    return Line;                                                               \
  }

#define PUT_STRING(Name)                                                       \
  INTERCEPTOR(int, Name, const char *String, Word Stream) {                    \
    const int Result = LIBC(Name)(String, Stream);                             \
    if (Result >= 0)                                                           \
      countString(Read, String);                                               \
    return Result;                                                             \
  }

#define GET_LINE(Name)                                                         \
  INTERCEPTOR(ssize_t, Name, char **Line, size_t *Room, Word A, Word B) {      \
    const ssize_t Length = LIBC(Name)(Line, Room, A, B);                       \
    if (Length >= 0)                                                           \
      countBlock(Write, *Line, Length + 1);                                    \
    return Length;                                                             \
  }

TRANSFER(read, Write)
TRANSFER(pread, Write)
TRANSFER(pread64, Write)
TRANSFER(recv, Write)
TRANSFER(recvfrom, Write)
TRANSFER(__read_chk, Write)
TRANSFER(__pread_chk, Write)
TRANSFER(__pread64_chk, Write)
TRANSFER(__recv_chk, Write)
TRANSFER(write, Read)
TRANSFER(pwrite, Read)
TRANSFER(pwrite64, Read)
TRANSFER(send, Read)
TRANSFER(sendto, Read)

VECTOR_TRANSFER(readv, Write)
VECTOR_TRANSFER(preadv, Write)
VECTOR_TRANSFER(preadv64, Write)
VECTOR_TRANSFER(preadv2, Write)
VECTOR_TRANSFER(preadv64v2, Write)
VECTOR_TRANSFER(writev, Read)
VECTOR_TRANSFER(pwritev, Read)
VECTOR_TRANSFER(pwritev64, Read)
VECTOR_TRANSFER(pwritev2, Read)
VECTOR_TRANSFER(pwritev64v2, Read)

MESSAGE_TRANSFER(recvmsg, Write)
MESSAGE_TRANSFER(sendmsg, Read)

STREAM_TRANSFER(fread, Write)
STREAM_TRANSFER(fread_unlocked, Write)
STREAM_TRANSFER(fwrite, Read)
STREAM_TRANSFER(fwrite_unlocked, Read)
CHECKED_STREAM_READ(__fread_chk)
CHECKED_STREAM_READ(__fread_unlocked_chk)

GET_STRING(fgets)
GET_STRING(fgets_unlocked)
GET_STRING(__fgets_chk)
GET_STRING(__fgets_unlocked_chk)

PUT_STRING(puts)
PUT_STRING(fputs)
PUT_STRING(fputs_unlocked)

GET_LINE(getline)
GET_LINE(getdelim)
GET_LINE(__getdelim)

INTERCEPTOR(ssize_t, __recvfrom_chk, int File, void *Buffer, size_t Size,
            size_t Room, int Flags, void *From, void *FromSize) {
  return countTransfer(
      Write, Buffer, Size,
      LIBC(__recvfrom_chk)(File, Buffer, Size, Room, Flags, From, FromSize));
}

//===----------------------------------------------------------------------===//
// Formatting into a buffer
//===----------------------------------------------------------------------===//

static int countFormatted(const char *Buffer, size_t Room, int Length) {
  countTransfer(Write, Buffer, Room, ssize_t{Length} + 1);
  return Length;
}

INTERCEPTOR(int, vsprintf, char *To, const char *Format, va_list Values) {
  return countFormatted(To, SIZE_MAX, LIBC(vsprintf)(To, Format, Values));
}

INTERCEPTOR(int, vsnprintf, char *To, size_t Size, const char *Format,
            va_list Values) {
  return countFormatted(To, Size, LIBC(vsnprintf)(To, Size, Format, Values));
}

INTERCEPTOR(int, vasprintf, char **To, const char *Format, va_list Values) {
  const int Length = LIBC(vasprintf)(To, Format, Values);
  return Length < 0 ? Length : countFormatted(*To, SIZE_MAX, Length);
}

INTERCEPTOR(int, __vsprintf_chk, char *To, int Flag, size_t Room,
            const char *Format, va_list Values) {
  return countFormatted(To, Room,
                        LIBC(__vsprintf_chk)(To, Flag, Room, Format, Values));
}

INTERCEPTOR(int, __vsnprintf_chk, char *To, size_t Size, int Flag, size_t Room,
            const char *Format, va_list Values) {
  return countFormatted(
      To, Size, LIBC(__vsnprintf_chk)(To, Size, Flag, Room, Format, Values));
}

INTERCEPTOR(int, __vasprintf_chk, char **To, int Flag, const char *Format,
            va_list Values) {
  const int Length = LIBC(__vasprintf_chk)(To, Flag, Format, Values);
  return Length < 0 ? Length : countFormatted(*To, SIZE_MAX, Length);
}

/// The body of a function that passes its `...` on to its `v` form.
#define WITH_VALUES(Name, ...)                                                 \
  va_list Values;                                                              \
  va_start(Values, Format);                                                    \
  const int Length = heapprof_##Name(__VA_ARGS__, Format, Values);             \
  va_end(Values);                                                              \
  return Length

// NOLINTBEGIN(*-avoid-variadic-functions,cert-dcl50-cpp)
REPLACEMENT(int, sprintf, char *To, const char *Format, ...) {
  WITH_VALUES(vsprintf, To);
}

REPLACEMENT(int, snprintf, char *To, size_t Size, const char *Format, ...) {
  WITH_VALUES(vsnprintf, To, Size);
}

REPLACEMENT(int, asprintf, char **To, const char *Format, ...) {
  WITH_VALUES(vasprintf, To);
}

REPLACEMENT(int, __sprintf_chk, char *To, int Flag, size_t Room,
            const char *Format, ...) {
  WITH_VALUES(__vsprintf_chk, To, Flag, Room);
}

REPLACEMENT(int, __snprintf_chk, char *To, size_t Size, int Flag, size_t Room,
            const char *Format, ...) {
  WITH_VALUES(__vsnprintf_chk, To, Size, Flag, Room);
}

REPLACEMENT(int, __asprintf_chk, char **To, int Flag, const char *Format, ...) {
  WITH_VALUES(__vasprintf_chk, To, Flag);
}
// NOLINTEND(*-avoid-variadic-functions,cert-dcl50-cpp)

} // namespace heapprof::rt
