// RUN: %scratch && heap-clang -O1 -fno-builtin -fheap-profile=detail %s -o app && ./app
// RUN: %check-profile %s *.heapraw
// RUN: heap-clang -O1 -fno-builtin -fheap-profile=detail -static %s -o static
// RUN: env HEAPPROF_OPTIONS=output=static.raw ./static && %check-profile %s static.raw

#include "../../Inputs/support.h"
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

int main(void) {
  // EXPECT: (detail.bytes_read, detail.bytes_written, detail.bytes_touched) == (30000, 50, 50)
  // EXPECT: accesses.total == 7 + 4000
  char *From = malloc(100);
  // EXPECT: (detail.bytes_read, detail.bytes_written, detail.bytes_touched) == (0, 30000, 30)
  char *To = malloc(100);
  memset(From, 'x', 50);
  for (int I = 0; I < 1000; ++I)
    memcpy(To + 3, From + 1, 30);

  // EXPECT: (detail.bytes_read, detail.bytes_written, detail.bytes_touched) == (9, 0, 9)
  char *Source = calloc(1, 64);
  // EXPECT: (detail.bytes_read, detail.bytes_written, detail.bytes_touched) == (0, 9, 9)
  char *Target = malloc(64);
  bcopy(Source, Target, 9);

  // EXPECT: (detail.bytes_read, detail.bytes_written, detail.bytes_touched) == (4, 4 + 7, 10)
  // EXPECT: accesses.total == 1 + 2
  char *Text = malloc(64);
  strcpy(Text, "abc");
  strcat(Text, "defghi");

  // EXPECT: (detail.bytes_read, detail.bytes_written, detail.bytes_touched) == (5, 21, 21)
  char *Buffer = malloc(64);
  REQUIRE(read(open("/dev/zero", O_RDONLY), Buffer, 21) == 21);
  REQUIRE(write(open("/dev/null", O_WRONLY), Buffer, 5) == 5);
}
