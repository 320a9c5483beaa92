// RUN: %scratch
// RUN: heap-clang -O1 -fheap-profile %s -o app && ./app
// RUN: %check-profile %s *.heapraw

#define _GNU_SOURCE
#include "../Inputs/support.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#define BUFFER keep(calloc(1, 1000))

int main(void) {
  const int File = open("data", O_RDWR | O_CREAT, 0600);
  REQUIRE(write(File, BUFFER, 100) == 100);       // EXPECT: accesses.total == 13
  REQUIRE(pread(File, BUFFER, 1000, 60) == 40);   // EXPECT: accesses.total == 5
  REQUIRE(read(File, BUFFER, 1000) == 0);         // EXPECT: accesses.total == 0
  REQUIRE(read(-1, BUFFER, 1000) == -1);          // EXPECT: accesses.total == 0
  REQUIRE(errno == EBADF);

  struct iovec Parts[] = {
      {BUFFER, 64},   // EXPECT: accesses.total == 8
      {BUFFER, 1000}, // EXPECT: accesses.total == 5
      {BUFFER, 1000}, // EXPECT: accesses.total == 0
  };
  REQUIRE(preadv(File, Parts, 3, 0) == 100);

  int Pair[2];
  REQUIRE(socketpair(AF_UNIX, SOCK_DGRAM, 0, Pair) == 0);
  REQUIRE(send(Pair[0], BUFFER, 80, 0) == 80);          // EXPECT: accesses.total == 10
  REQUIRE(recv(Pair[1], BUFFER, 16, MSG_TRUNC) == 80);  // EXPECT: accesses.total == 2

  FILE *Stream = fopen("lines", "w+");
  fputs("sixteen letters\nseven..\n", Stream);
  REQUIRE(fwrite(BUFFER, 10, 5, Stream) == 5); // EXPECT: accesses.total == 7
  rewind(Stream);
  REQUIRE(fgets(BUFFER, 1000, Stream));        // EXPECT: accesses.total == 3
  char *Line = NULL;
  size_t Room = 0;
  REQUIRE(getline(&Line, &Room, Stream) == 8); // EXPECT: accesses.total == 2
  REQUIRE(fread(BUFFER, 1, 1000, Stream) == 50); // EXPECT: accesses.total == 7
}
