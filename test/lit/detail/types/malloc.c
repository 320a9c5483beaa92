// RUN: %check-types heap-clang -O0 %S/Inputs/xmalloc.c
// RUN: %check-types heap-clang -O1 -gline-tables-only %S/Inputs/xmalloc.c
// RUN: %check-types heap-clang -O3 -g0 %S/Inputs/xmalloc.c
// RUN: %check-types heap-clang -O2 -flto %S/Inputs/xmalloc.c
// RUN: %check-types heap-clang -O2 -flto=thin %S/Inputs/xmalloc.c

#include <heapprof/heapprof.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define KEEP(P) __asm__ volatile("" : : "r"(P) : "memory")

struct Node { struct Node *next; int key; };
typedef struct { float x, y, z; } Point;
struct Text { long length; char kind; char bytes[]; };
struct Owner { int count; Point *points; struct Node *buckets[4]; struct Owner *peer; };
struct Header { long tag; };
struct Boxed { struct Header header; };
struct Large { struct Header header; long more; };
struct Other { double a, b; };
struct Mixed {
  unsigned low : 3, high : 9;
  union { int i; char c; };
  Point at;
  char name[12];
};

void *xmalloc(size_t), *xcalloc(size_t, size_t), *bump(size_t);
volatile size_t N = 5;
Point *Global;

static void *checked(size_t Size) {
  void *P = malloc(Size);
  if (!P)
    abort();
  return P;
}

static void *fromPool(size_t Size) {
  static char *Next;
  if (!Next)
    Next = malloc(4096) + 16;
  void *P = Next;
  Next += Size;
  heapprof_pool_alloc(P, Size);
  return P;
}

static void *fromArena(size_t Size) { return malloc(Size < 4800 ? 4800 : Size); }

static struct Node *newNode(void) { return xmalloc(sizeof(struct Node)); }

static void known(void) {
  // TYPE: Node; single 16; next@0:8 key@8:4
  struct Node *A = malloc(sizeof(struct Node));
  // TYPE: Node; single 16
  void *B = (struct Node *)malloc(sizeof *A);
  // TYPE: Point; array 12; x@0:4 y@4:4 z@8:4
  Point *C = calloc(N, sizeof *C);
  KEEP(A); KEEP(B); KEEP(C);
  // TYPE: Point; array 12
  C = realloc(C, 2 * N * sizeof(Point));
  // TYPE: Point; array 12
  Global = (Point *)malloc(N * sizeof(Point));
  // TYPE: Owner; single 56
  struct Owner *D = calloc(1, sizeof *D);
  D->peer = D;
  // TYPE: Point; array 12
  D->peer->points = xcalloc(N, sizeof(Point));
  // TYPE: Node; single 16
  D->buckets[N % 4] = xmalloc(sizeof(struct Node));
  // TYPE: Node *; array 8
  struct Node **E = malloc(N * sizeof(void *));
  // TYPE: Node; single 16
  E[1] = newNode();
  // TYPE: Text; header 16; length@0:8 kind@8:1 bytes@9:7
  struct Text *F = malloc(sizeof *F + N);
  // TYPE: Text; header 16
  struct Text *G = (struct Text *)xmalloc(offsetof(struct Text, bytes) + 8 * N);
  const size_t Bytes = N * sizeof(double);
  // TYPE: double; array 8
  double *H = checked(Bytes);
  // TYPE: Point; array 12
  Point *I = malloc(10 * sizeof(Point));
  I[N].x = 1;
  // TYPE: Large; single 16; header.tag@0:8 more@8:8
  struct Header *J = malloc(sizeof(struct Large));
  // TYPE: Boxed; single 8
  struct Header *K = (struct Header *)malloc(sizeof(struct Boxed));
  // TYPE: Node; single 16
  struct Node *L = fromPool(sizeof *L);
  // TYPE: Mixed; single 32; low@0:1/3 high@0:2/9 i@4:4 c@4:1 at.x@8:4 at.y@12:4 at.z@16:4 name@20:12
  struct Mixed *M = malloc(sizeof *M);
  memset(M, 0, sizeof *M);
  KEEP(C); KEEP(D); KEEP(E); KEEP(F); KEEP(G); KEEP(H); KEEP(I); KEEP(J);
  KEEP(K); KEEP(L); KEEP(M); KEEP(Global);
}

static void unknown(void) {
  // TYPE: unknown
  char *A = malloc(sizeof(struct Node));
  // TYPE: unknown
  void *B = xmalloc(sizeof(struct Node));
  // TYPE: unknown
  struct Node *C = malloc(N + 11);
  // TYPE: unknown
  struct Node *D = (struct Node *)malloc(4096);
  // TYPE: unknown
  struct Node *E = malloc(sizeof(struct Node) + 64);
  // TYPE: unknown
  struct Node *F = (struct Node *)malloc(N * 32);
  // TYPE: unknown
  struct Node *G = malloc(sizeof(struct Other));
  // TYPE: unknown
  struct Header *H = xmalloc(sizeof(struct Boxed));
  // TYPE: unknown
  struct Header *I = xmalloc(sizeof(struct Large));
  // TYPE: unknown
  Point *J = bump(N * sizeof(Point));
  // TYPE: unknown
  Point *K = fromArena(N * sizeof(Point));
  union { struct Node *node; struct Other *other; } L;
  // TYPE: unknown
  L.other = xmalloc(16);
  struct Other M;
  KEEP(A); KEEP(B); KEEP(C); KEEP(D); KEEP(E); KEEP(F); KEEP(G); KEEP(H);
  KEEP(I); KEEP(J); KEEP(K); KEEP(L.other); KEEP(&M);
}

int main(void) {
  struct Boxed UsedBoxed;
  struct Large UsedLarge;
  KEEP(&UsedBoxed); KEEP(&UsedLarge);
  known();
  unknown();
}
