// A fifth thread shares the counts of one that may be in the middle of an update.

// RUN: %scratch
// RUN: heap-clang -O2 -fheap-profile=detail -fheap-profile-update=atomic %s -o app -pthread
// RUN: ./app && %check-profile %s *.heapraw

#include "../../Inputs/support.h"
#include <pthread.h>

enum { Rounds = 5000000, Visits = 37, Visitors = 4000 };
static void *Byte;
static void *stay(void *Unused) { return touch(Byte, Rounds); }
static void *visit(void *Unused) { return touch(Byte, Visits); }

int main(void) {
  Byte = malloc(8); // EXPECT: detail.bytes_written == 3 * 5000000 + 4000 * 37
  pthread_t Staying[3], Visitor;
  for (int I = 0; I < 3; ++I)
    REQUIRE(pthread_create(&Staying[I], 0, stay, 0) == 0);
  for (int I = 0; I < Visitors; ++I) {
    REQUIRE(pthread_create(&Visitor, 0, visit, 0) == 0);
    pthread_join(Visitor, 0);
  }
  for (int I = 0; I < 3; ++I)
    pthread_join(Staying[I], 0);
}
