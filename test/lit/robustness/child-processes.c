// RUN: %scratch
// RUN: heap-clang -O1 -fheap-profile %s -o app
// RUN: ./app | cat
// RUN: %check-profile %s *.heapraw
// The daemon's file took the place of stderr, and got no message of ours.
// RUN: test "$(cat data)" = mine

#define _GNU_SOURCE
#include "../Inputs/support.h"
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static void requireStatus(pid_t Child, int Expected) {
  int Status;
  REQUIRE(waitpid(Child, &Status, 0) == Child && Status == Expected << 8);
}

static volatile int Handled;
static void onSignal(int Signal) { Handled = 1; }

// TOTALS: len(processes) == 2
int main(void) {
  void *Block = touch(malloc(100), 1); // EXPECT: allocations == 1, accesses.total == 1 + 2 + 4
  signal(SIGUSR1, onSignal);

  pid_t Child = vfork();
  if (Child == 0) {
    signal(SIGUSR1, SIG_DFL);
    execl("/dev/null", "", NULL);
    _exit(127);
  }
  requireStatus(Child, 127);
  raise(SIGUSR1);
  REQUIRE(Handled);

  char *Arguments[] = {"sh", "-c", "exit 3", NULL};
  REQUIRE(posix_spawnp(&Child, "sh", NULL, NULL, Arguments, environ) == 0);
  requireStatus(Child, 3);
  REQUIRE(system("kill -TERM $$") == SIGTERM);
  touch(Block, 2);

  // A far descriptor keeps the test's pipe open until the daemon has ended.
  const int Folder = fcntl(open(".", O_RDONLY), F_DUPFD, 100);
  fcntl(STDOUT_FILENO, F_DUPFD, 100);
  REQUIRE(daemon(0, 1) == 0);
  close_range(0, 99, 0);
  while (openat(Folder, "data", O_WRONLY | O_CREAT, 0600) != STDERR_FILENO) {
  }
  REQUIRE(write(STDERR_FILENO, "mine", 4) == 4);
  touch(Block, 4);
  touch(malloc(200), 8); // EXPECT: allocations == 1, accesses.total == 8
}
