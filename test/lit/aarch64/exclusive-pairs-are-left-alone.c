// An update between the two would clear the monitor on every try.
// REQUIRES: aarch64
// RUN: %scratch && for flags in "" -fheap-profile-update=atomic -fheap-profile=detail; do \
// RUN:   heap-clang -O2 -fheap-profile $flags %s -o app && rm -f *.heapraw && \
// RUN:   timeout 60 ./app && %check-profile %s *.heapraw || exit 1; done

#include "../Inputs/support.h"

struct Node {
  struct Node *volatile Next;
};
static struct Node *Head;

static NOINLINE struct Node *pop(void) {
  struct Node *Top;
  do {
    Top = __builtin_arm_ldrex(&Head);
    if (!Top)
      return NULL;
  } while (__builtin_arm_strex(Top->Next, &Head));
  Top->Next = NULL;
  return Top;
}

int main(void) {
  for (int I = 0; I < OPAQUE(100); ++I) {
    struct Node *New = malloc(sizeof *New); // EXPECT: accesses.total == 200
    New->Next = Head;
    Head = New;
  }
  while (pop()) {
  }
}
