// RUN: %scratch
// RUN: heap-clang++ -O1 -g -fheap-profile=detail %s -o app
// RUN: %{check} %s ./app

#include "../Inputs/support.h"
#include <memory>

enum { Count = 600 };
using Word = volatile long;

// Only the instances within another type use Extra. The control has a field of
// the same name, but none of them.
template <int> struct Part {
  Word Id;
  Word Extra[2];
};
struct Derived : Part<1> {};
struct Outer {
  Part<2> Inner;
};

template <int N> static void useId(Part<N> *Each) {
  OPAQUE(Each->Id);
  delete Each;
}

template <int N> static void useAll(const Part<N> &Each) {
  OPAQUE(Each.Id + Each.Extra[0] + Each.Extra[1]);
}

// The first is a header, and uses one field.
struct Segment {
  Word Start, Length;
};

// Slot 0 stays empty.
struct Heap {
  Word Size, Limit;
  Word Slots[1];
};

// The counts cannot tell which of the fields that share bytes is used.
struct Overlaid {
  Word Key;
  Word Left[15];
  volatile unsigned Dead : 4, Live : 4;
  Word Right[15];
  union {
    volatile char Tag;
    Word Value;
  };
};

int main() {
  static Part<0> *Shared[Count];
  static Part<1> *Bases[Count];
  static Part<2> *Members[Count];
  static Part<3> *Controls[Count];
  static Segment *Segments[Count];
  static Heap *Heaps[Count];
  static Overlaid *Overlays[Count];
  const long Two = OPAQUE(2);
  for (int I = 0; I < OPAQUE(+Count); ++I) {
    Shared[I] = new Part<0>;
    Bases[I] = new Part<1>;
    Members[I] = new Part<2>;
    Controls[I] = new Part<3>; // FINDING: unused-fields: Extra takes 16 B
    Segments[I] = (Segment *)malloc(sizeof(Segment) + Two * sizeof(Segment));
    Heaps[I] = (Heap *)malloc(sizeof(Heap) + Two * sizeof(Word));
    Overlays[I] = new Overlaid; // FINDING: scattered-fields: Key, Tag/Value and Dead/Live
  }
  useAll(*std::make_shared<Part<0>>());
  useAll(*std::make_unique<Derived>());
  useAll(std::make_unique<Outer>()->Inner);

  for (int I = 0; I < Count; ++I) {
    useId(Shared[I]);
    useId(Bases[I]);
    useId(Members[I]);
    useId(Controls[I]);
    OPAQUE(Segments[I]->Length + Heaps[I]->Size + Heaps[I]->Limit);
    for (long N = 1; N <= Two; ++N)
      OPAQUE(Segments[I][N].Start + Segments[I][N].Length + Heaps[I]->Slots[N]);
    free(Segments[I]);
    free(Heaps[I]);

    Overlaid *Each = Overlays[I];
    for (int N = 0; N < 15; ++N)
      OPAQUE(Each->Left[N] + Each->Right[N]);
    for (int N = 0; N < 40; ++N)
      OPAQUE(Each->Key + Each->Live + Each->Value);
    delete Each;
  }
}
