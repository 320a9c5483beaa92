// Random loops and libc calls, whose bytes the program also counts for itself.
// RUN: %scratch
// RUN: heap-clang -O2 -fheap-profile=detail %s -o app -pthread
// The rows are joined at run time, except as Clang 19 shapes their loops.
// RUN: %if !llvm-19 %{ heap-clang -O2 -fheap-profile=detail %s -S -emit-llvm \
// RUN:   -fno-discard-value-names -o - | grep heapprof.held %}
// RUN: %python %S/Inputs/agrees_with_model.py ./app 1
// RUN: %python %S/Inputs/agrees_with_model.py ./app 2 pools
// Some threads have a stripe each, and then they share.
// RUN: %python %S/Inputs/agrees_with_model.py ./app 3 threads
// RUN: %python %S/Inputs/agrees_with_model.py ./app 4 pools threads
// RUN: heap-clang -O1 -fheap-profile=detail -fheap-profile-update=atomic %s -o app -pthread
// RUN: %python %S/Inputs/agrees_with_model.py ./app 5 pools threads

#include "../../Inputs/support.h"
#include <heapprof/heapprof.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { Read, Write };
enum { Arena = 2, Piece = 37, NumPieces = 20, MaxSize = 600000, Steps = 3000 };

struct Small { float X, Y, Z; };
struct Large { char Bytes[203]; };

// One context. Its offsets begin again after Period bytes.
struct Model {
  size_t Size, Period;
  char *Object;
  uint64_t Accesses, Bytes[2], Touched, OnlyWritten, Offsets[2][1024];
  unsigned char Used[MaxSize];
};

static struct Model Heap[] = {{40},        {301},          {1000},
                              {5000},      {MaxSize},      {12 * 100, 12},
                              {2 * 333, 2}, {203 * 20, 203}};
enum { NumModels = sizeof Heap / sizeof *Heap };
static struct Model Pool = {Piece};
static char IsLive[NumPieces];
static uint64_t LentBytes;

static size_t below(size_t Limit) { return (size_t)random() % Limit; }

static void endBytes(struct Model *M, size_t First, size_t Count) {
  for (unsigned char *Used = M->Used + First; Count--; *Used++ = 0) {
    M->Touched += *Used != 0;
    M->OnlyWritten += *Used == 1 << Write;
  }
}

static void togglePiece(size_t N) {
  char *Place = Heap[Arena].Object + N * Piece;
  if ((IsLive[N] = !IsLive[N])) {
    heapprof_pool_alloc(Place, Piece);
    LentBytes += Piece;
  } else {
    heapprof_pool_free(Place);
    endBytes(&Pool, N * Piece, Piece);
  }
}

static NOINLINE void renew(size_t N) {
  struct Model *M = &Heap[N];
  endBytes(M, 0, M->Size);
  if (N == Arena) {
    endBytes(&Pool, 0, NumPieces * Piece);
    memset(IsLive, 0, sizeof IsLive);
  }
  free(M->Object);
  size_t Count = OPAQUE(M->Period ? M->Size / M->Period : 0);
  switch (N) {
  case 0: M->Object = malloc(OPAQUE(M->Size)); break;
  case 1: M->Object = malloc(OPAQUE(M->Size)); break;
  case 2: M->Object = malloc(OPAQUE(M->Size)); break;
  case 3: M->Object = malloc(OPAQUE(M->Size)); break;
  case 4: M->Object = malloc(OPAQUE(M->Size)); break;
  case 5: { struct Small *P = malloc(Count * sizeof *P); M->Object = (char *)P; break; }
  case 6: { short *P = malloc(Count * sizeof *P); M->Object = (char *)P; break; }
  case 7: { struct Large *P = malloc(Count * sizeof *P); M->Object = (char *)P; break; }
  }
}

static void note(struct Model *Home, int How, size_t At, size_t Bytes,
                 size_t Lane, uint64_t Times) {
  for (size_t I = 0; I < Bytes && Times; ++I, ++At) {
    const int IsLent = Home == &Heap[Arena] && At < NumPieces * Piece && IsLive[At / Piece];
    struct Model *M = IsLent ? &Pool : Home;
    // Before Clang 22, what malloc returns has no type, and so no period.
    const size_t Period = __clang_major__ >= 22 ? M->Period : 0;
    const size_t Offset = IsLent ? At % Piece : Period ? At % Period : At;
    M->Accesses += I % Lane == 0 ? Times : 0;
    M->Bytes[How] += Times;
    M->Used[At] |= 1 << How;
    if (Offset < 1024)
      M->Offsets[How][Offset] += Times;
  }
}

#define LOOPS(Name, Scalar)                                                    \
  static NOINLINE void Name(struct Model *M, size_t At, size_t Room) {         \
    typedef volatile Scalar T __attribute__((aligned(1), may_alias));          \
    T *P = (T *)(M->Object + At);                                              \
    const size_t N = Room / sizeof(T), S = sizeof(T);                          \
    const size_t Times = N ? below(below(30) ? 300 : 300000) : 0;              \
    switch (below(7)) {                                                        \
    case 0:                                                                    \
      for (size_t I = 0; I < N; ++I) P[I];                                     \
      return note(M, Read, At, N * S, S, 1);                                   \
    case 1:                                                                    \
      for (size_t I = N; I-- > 0;) P[I] = 1;                                   \
      return note(M, Write, At, N * S, S, 1);                                  \
    case 2:                                                                    \
      for (size_t I = 0; I < Times; ++I) *P += 1;                              \
      note(M, Read, At, S, S, Times);                                          \
      return note(M, Write, At, S, S, Times);                                  \
    case 3: /* The reads overlap, and the writes leave gaps. */                \
      for (size_t I = 0; I < N / 3; ++I)                                       \
        P[3 * I] = P[I] + P[I + 1];                                            \
      for (size_t I = 0; I < N / 3; ++I)                                       \
        note(M, Read, At + I * S, 2 * S, S, 1), note(M, Write, At + 3 * I * S, S, S, 1); \
      return;                                                                  \
    case 4: /* Only some iterations have the access. */                        \
      for (size_t I = 0; I < N; ++I)                                           \
        if (I % 3 == 0) P[I];                                                  \
      for (size_t I = 0; I < N; I += 3) note(M, Read, At + I * S, S, S, 1);    \
      return;                                                                  \
    case 5: /* The length is not known on entry. */                            \
      for (volatile size_t I = 0; I < Times; ++I) *P;                          \
      return note(M, Read, At, S, S, Times);                                   \
    case 6: { /* Rows that repeat, continue or overlap, some of them short. */ \
      const size_t Width = 1 + below(N / 4 + 1), Short = below(8);             \
      const size_t Step = Width * below(3) / 2;                                \
      const size_t Rows = Width > N ? 0 : Step ? (N - Width) / Step : below(200); \
      for (size_t Y = 0; Y < Rows; ++Y)                                        \
        for (size_t X = 0; X < Width >> (Y == Short); ++X) P[Y * Step + X];   \
      for (size_t Y = 0; Y < Rows; ++Y)                                        \
        note(M, Read, At + Y * Step * S, (Width >> (Y == Short)) * S, S, 1);   \
      return;                                                                  \
    }                                                                          \
    }                                                                          \
  }
LOOPS(loop1, uint8_t) LOOPS(loop2, uint16_t) LOOPS(loop4, uint32_t) LOOPS(loop8, uint64_t)

static void *step(void *Unused) {
  struct Model *M = &Heap[below(NumModels)];
  const size_t At = below(4) ? below(M->Size) : 0;
  const size_t Rest = M->Size - At;
  const size_t Room = below(below(3) && Rest > 600 ? 601 : Rest + 1);
  const size_t Times = below(9) || Room > 600 ? 1 : 300;
  switch (below(6)) {
  case 0:
    for (size_t I = 0; I < Times; ++I)
      memset(keep(M->Object + At), 1, Room);
    note(M, Write, At, Room, 8, Times);
    break;
  case 1:
    memmove(keep(M->Object), M->Object + At, Room);
    note(M, Read, At, Room, 8, 1);
    note(M, Write, 0, Room, 8, 1);
    break;
  case 2: loop1(M, At, Room); break;
  case 3: loop2(M, At, Room); break;
  case 4: loop4(M, At, Room); break;
  case 5: loop8(M, At, Room); break;
  }
  return Unused;
}

static void *idle(void *Unused) {
  pause();
  return Unused;
}

static void print(struct Model *M, const char *Kind, size_t Extent) {
  endBytes(M, 0, Extent);
  const int Lends = M == &Heap[Arena];
  printf("%s %zu %lu %lu %lu %lu %lu %lu %lu", Kind, M->Size, M->Accesses,
         M->Bytes[Read], M->Bytes[Write], M->Touched, M->OnlyWritten,
         Lends ? Pool.Accesses : 0, Lends ? LentBytes : 0);
  for (size_t At = 0; At < 1024; ++At)
    printf(" %lu %lu", M->Offsets[Read][At], M->Offsets[Write][At]);
  printf("\n");
}

int main(int NumArguments, char **Arguments) {
  srandom(atoi(Arguments[1]));
  const int HasPools = NumArguments > 2 && !strcmp(Arguments[2], "pools");
  const int HasThreads = !strcmp(Arguments[NumArguments - 1], "threads");
  for (int N = 0; N < OPAQUE(Steps); ++N) {
    pthread_t Thread;
    // The arena has a history by the time that it is carved up.
    const size_t Renewed = N < NumModels ? N : below(40 * NumModels);
    if (Renewed < NumModels && (Renewed != Arena || abs(N - Steps / 2) > 300))
      renew(Renewed);
    if (N < NumModels)
      continue;
    if (HasPools && N > Steps / 2 && below(3) == 0)
      togglePiece(below(NumPieces));
    if (N % 500 == 0) {
      REQUIRE(heapprof_dump("/dev/null") == 0);
      if (HasThreads)
        REQUIRE(pthread_create(&Thread, 0, idle, 0) == 0);
    }
    if (HasThreads && below(2))
      REQUIRE(pthread_create(&Thread, 0, step, 0) == 0 && pthread_join(Thread, 0) == 0);
    else
      step(0);
  }
  // All objects are still live, and so are some of the pool's.
  if (HasPools) {
    if (!IsLive[3])
      togglePiece(3);
    memset(keep(Heap[Arena].Object), 1, 1000);
    note(&Heap[Arena], Write, 0, 1000, 8, 1);
    print(&Pool, "pool", NumPieces * Piece);
  }
  for (size_t N = 0; N < NumModels; ++N)
    print(&Heap[N], "heap", Heap[N].Size);
}
