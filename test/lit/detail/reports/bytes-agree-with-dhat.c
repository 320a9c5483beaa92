// Valgrind is the host's.
// UNSUPPORTED: emulated
// DHAT sees machine code and we see optimized IR. At -O0 they have the same
// loads and stores. This avoids what the two count differently: libc, and the
// copy that `realloc` makes.

// RUN: %scratch && clang -O0 -gdwarf-4 %s -o plain
// RUN: valgrind --tool=dhat --vgdb=no --dhat-out-file=theirs.json ./plain
// RUN: heap-clang -O0 -g -fheap-profile=detail %s -o app && ./app
// RUN: profdata-heap export --format=dhat *.heapraw -o ours.json
// RUN: %python %S/Inputs/agrees_with_dhat.py ours.json theirs.json | FileCheck %s

// CHECK:      newCounts {{[1-9][0-9]+ [1-9][0-9]+}} 0
// CHECK-NEXT: newText {{[1-9][0-9]+ [1-9][0-9]+}} 0
// CHECK-NEXT: newTree {{[1-9][0-9]+ [1-9][0-9]+}} 40

#include <stdlib.h>

struct Tree {
  struct Tree *Child[2];
  unsigned short Key;
  char *Text;
  double Weight;
};

static unsigned next(void) {
  static unsigned State = 1;
  return (State = State * 1103515245 + 12345) >> 16;
}

static struct Tree *newTree(void) { return malloc(sizeof(struct Tree)); }
static char *newText(size_t Length) { return malloc(Length + 1); }
static int *newCounts(size_t Count) { return malloc(Count * sizeof(int)); }

static void insert(struct Tree **Link, unsigned short Key) {
  while (*Link)
    Link = &(*Link)->Child[(*Link)->Key < Key];
  struct Tree *T = *Link = newTree();
  T->Child[0] = T->Child[1] = NULL;
  T->Key = Key;
  T->Weight = Key;
  size_t Length = Key % 37;
  T->Text = newText(Length);
  T->Text[Length] = 0;
  while (Length--)
    T->Text[Length] = 'a' + next() % 26;
}

static void consume(struct Tree *T, int *Counts) {
  if (!T)
    return;
  for (const char *C = T->Text; *C; ++C)
    ++Counts[*C * 10 + T->Key % 10];
  consume(T->Child[0], Counts);
  consume(T->Child[1], Counts);
  free(T->Text);
  free(T);
}

int main(void) {
  struct Tree *Root = NULL;
  for (int I = 0; I < 1000; ++I)
    insert(&Root, next());
  int *Counts = newCounts(1280);
  for (int I = 0; I < 1280; ++I)
    Counts[I] = 0;
  consume(Root, Counts);
  free(Counts);
}
