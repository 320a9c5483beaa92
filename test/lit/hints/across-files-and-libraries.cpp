// The wrapper is in another file, in a hinted library, in a library that was not
// rebuilt, or in libstdc++.
// RUN: %scratch
// RUN: clang++ -O2 -g -fPIC -shared -DWRAPPER=inPlainLibrary %s -o libplain.so
// RUN: build() { \
// RUN:   heap-clang++ -O2 $1 -c -DWRAPPER=inOtherFile %s -o other.o && \
// RUN:   heap-clang++ -O2 $1 -fPIC -shared -DWRAPPER=inLibrary -DDECIDES %s -o libown.so && \
// RUN:   heap-clang++ -O2 $1 %s other.o %t/libown.so %t/libplain.so -o $2; }
// RUN: build -fheap-profile train && %train
// RUN: build -fheap-profile-use=app.heapdata app
// RUN: %spy ./app | FileCheck --match-full-lines %s

#include "Inputs/classes.h"

#ifdef WRAPPER
void *WRAPPER(size_t Size) { return keep(malloc(Size)); }
#ifdef DECIDES
void decideInLibrary(void *(*Allocate)(size_t)) {
  HOT(Allocate(101));
  COLD(Allocate(102));
}
#endif
#else
#include <string>

void *inOtherFile(size_t), *inLibrary(size_t), *inPlainLibrary(size_t);
void decideInLibrary(void *(*)(size_t));

static NOINLINE const char *makeString(size_t Size) {
  auto *Text = new std::string;
  Text->reserve(Size - 1);
  return Text->data();
}

int main() {
  // CHECK: 101: hot long-lived;
  // CHECK-NEXT: 102: cold long-lived;
  decideInLibrary(inOtherFile);
  HOT(inOtherFile(103));     // CHECK-NEXT: 103: hot long-lived;
  COLD(inOtherFile(104));    // CHECK-NEXT: 104: cold long-lived;
  HOT(inLibrary(105));       // CHECK-NEXT: 105: hot long-lived;
  COLD(inLibrary(106));      // CHECK-NEXT: 106: cold long-lived;
  HOT(inPlainLibrary(107));  // CHECK-NEXT: 107: hot long-lived;
  HOT(makeString(109));      // CHECK-NEXT: 109: hot long-lived;
  COLD(makeString(110));     // CHECK-NEXT: 110: cold long-lived;
  return linger();
}
#endif
