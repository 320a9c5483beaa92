// RUN: %scratch
// RUN: heap-clang -O1 -fheap-profile=detail %s -o app
// RUN: %{check} %s ./app

#include "../Inputs/support.h"
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { Size = 64 << 10 };

int main(void) {
  // Both processes allocate, and their objects' accesses differ.
  const int Passes = fork() == 0 ? 100 : 200;
  char *Table = keep(malloc(Size)); // FINDING: untouched: 126 KiB of 128 KiB
  for (int I = 0; I < Passes; ++I)
    memset(keep(Table), 1, 1024);
  free(Table);
  wait(0);
}
