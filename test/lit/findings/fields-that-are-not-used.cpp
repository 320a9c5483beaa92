// RUN: %scratch
// RUN: heap-clang++ -O1 -g -fheap-profile=detail %s -o app
// RUN: %{check} %s ./app
// RUN: heap-clang++ -O1 -g -fheap-profile=detail -DREPAIRED %s -o repaired
// RUN: %{check} /dev/null ./repaired

#include "../Inputs/support.h"
#include <pthread.h>

#ifdef REPAIRED
#define FAULT(...)
#define REPAIR(...) __VA_ARGS__
#else
#define FAULT(...) __VA_ARGS__
#define REPAIR(...)
#endif

enum { Count = 600 };
using Word = volatile long;

struct Order {
  Word Id;
  FAULT(Word Legacy; char Note[24];)
  long use() { return Id = 1, Id; }
};

struct Event {
  Word Id;
  FAULT(Word Stamp, Serial;)
  long use() { return FAULT(Stamp = 1, Serial = 1,) Id = 1, Id; }
};

struct Slot {
  Word Id;
  FAULT(Word Stamp;)
  long use() { return FAULT(Stamp = 1,) Id = 1, Id; }
};

struct Body {
  REPAIR(Word Mass, Speed;)
  Word Place;
  Word Shape[9];
  FAULT(Word Mass;)
  Word Colour[9];
  FAULT(Word Speed;)
  long use() {
    long Sum = 0;
    for (int I = 0; I < 9; ++I)
      Sum += Shape[I] + Colour[I];
    for (int I = 0; I < 20; ++I)
      Sum += Speed + Speed + Speed + Mass + Mass + Place;
    return Sum;
  }
};

// Padding, a union's larger member, a table pointer, a field that only libc
// reads, and one whose removal would only make padding.
struct Blameless {
  virtual void unused() {}
  volatile char Tag;
  union {
    volatile char Small;
    long Large[2];
  };
  volatile short Length;
  char Spare;
  pthread_mutex_t Lock = PTHREAD_MUTEX_INITIALIZER;
  long use() { return pthread_mutex_trylock(&Lock) + Tag + Small + Length; }
};

// Each site uses another field.
struct Shared {
  Word First[4];
  Word Second[4];
};

template <typename T> static void useAll(T **Objects) {
  for (int I = 0; I < Count; ++I) {
    Objects[I]->use();
    delete Objects[I];
  }
}

int main() {
  static Order *Orders[Count];
  static Event *Events[Count];
  static Body *Bodies[Count];
  static Blameless *Others[Count];
  for (int I = 0; I < OPAQUE(+Count); ++I) {
    Orders[I] = new Order; // FINDING: unused-fields: 600 instances, Note and Legacy take 32 B
    Events[I] = new Event; // FINDING: write-only: 9.38 KiB is in 2 fields of Event
    Bodies[I] = new Body; // FINDING: scattered-fields: order: Speed, Mass and Place
    Others[I] = new Blameless;
  }
  useAll(Orders);
  useAll(Events);
  useAll(Bodies);
  useAll(Others);

  Slot *Slots = new Slot[2 * Count]; // FINDING: write-only: 1,200 instances (with any spare capacity)
  for (int I = 0; I < OPAQUE(+Count); ++I)
    Slots[I].use();
  delete[] Slots;

  Shared *Left = new Shared[Count];
  Shared *Right = new Shared[Count];
  for (int I = 0; I < Count * 4; ++I)
    OPAQUE(Left[I / 4].First[I % 4] + Right[I / 4].Second[I % 4]);
  delete[] Left;
  delete[] Right;
}
