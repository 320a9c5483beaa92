// RUN: %scratch && heap-clang -O1 -fheap-profile -DLIBRARY -c %s -o library.o
// RUN: heap-clang -O1 -fheap-profile=detail %s library.o -o app
// RUN: HEAPPROF_OPTIONS=output=mixed.heapraw ./app
// RUN: profdata-heap show --findings=0 mixed.heapraw | FileCheck %s
// RUN: profdata-heap show --format=json mixed.heapraw >all.json && %{valid} <all.json
// RUN: FileCheck %s --check-prefix=JSON <all.json
// RUN: profdata-heap show --format=csv mixed.heapraw >all.csv && %{csv-agrees} all.csv all.json
// RUN: profdata-heap export --format=dhat mixed.heapraw | FileCheck %s --check-prefix=DHAT

// RUN: heap-clang -O1 -fheap-profile %s library.o -o app.plain && mkdir plain && mv app.plain plain/app
// RUN: HEAPPROF_OPTIONS=output=plain.heapraw plain/app
// RUN: profdata-heap show --findings=0 mixed.heapraw plain.heapraw | FileCheck %s --check-prefix=MERGED

// CHECK:      partial lacks 2 of 3 accesses, made by code built without detail
// CHECK:      #1 200 B
// CHECK:      bytes not measured
// CHECK-NEXT: partial lacks 1 of 1 accesses
// CHECK:      #2 100 B
// CHECK:      bytes 0 B read, 1 B written
// CHECK-NEXT: partial lacks 1 of 2 accesses

// JSON:      "total": 200,
// JSON:      "bytes_read": null,
// JSON:      "complete": false,
// JSON:      "plain_accesses": 1,
// JSON:      {"offset":0,"size":200,"reads":null,"writes":null}

// DHAT:     (reads and writes are partial: lacks 2 of 3 accesses
// DHAT-NOT: "acc"
// DHAT:     "rb":"NaN"
// DHAT-NOT: "acc"

// MERGED: partial covers 2 of 4 objects; lacks 2 of 3 accesses
// MERGED: partial covers 1 of 2 objects

#include <stdlib.h>

void peek(volatile char *Byte);

#ifdef LIBRARY
void peek(volatile char *Byte) { (void)*Byte; }
#else
int main(void) {
  volatile size_t Size = 100;
  void *Shared = malloc(Size);
  void *Foreign = malloc(Size + 100);
  *(volatile char *)Shared = 1;
  peek(Shared);
  peek(Foreign);
  free(Shared);
  free(Foreign);
}
#endif
