// Every ending leaves a profile, and the status that it has without the profiler.
// RUN: %scratch
// RUN: clang++ -O1 %s -o plain
// RUN: heap-clang++ -O1 -fheap-profile %s -o app
// RUN: heap-clang++ -O1 -fheap-profile -static %s -o static
// RUN: ulimit -c 0; status() { "$@" > /dev/null 2>&1 && echo 0 || echo $?; }
// RUN: for how in return exit _exit _Exit quick_exit last-thread \
// RUN:     execl execlp execle execv execvp execve execvpe fexecve execveat \
// RUN:     abort assert abort-handled exception null overflow thread-overflow divide \
// RUN:     double-free TERM INT HUP QUIT PIPE reraise one-shot exit-in-handler; do \
// RUN:   for app in app static; do \
// RUN:     test $(HEAPPROF_OPTIONS=output=out/ status ./$app $how) = $(status ./plain $how) || \
// RUN:       { echo $app $how; exit 1; }; done; done
// RUN: test $(ls -A out | wc -l) = 64
// RUN: %check-profile %s out

#include "../Inputs/support.h"
#include <cassert>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <pthread.h>
#include <string_view>
#include <unistd.h>

static NOINLINE int overflow(int Depth) {
  char Frame[1000];
  keep(Frame);
  return OPAQUE(true) ? OPAQUE(overflow(Depth + 1)) : 0;
}

static void *churn(void *) {
  for (;;)
    // EXPECT-EACH: size.total == 40 * allocations, leaked_objects <= 64
    free(touch(malloc(40), 1));
}

static void startThread(void *(*Function)(void *)) {
  pthread_t Thread;
  REQUIRE(pthread_create(&Thread, nullptr, Function, nullptr) == 0);
}

static void dieOf(int Signal, void (*Handler)(int) = SIG_DFL, int Flags = 0) {
  struct sigaction Action = {};
  Action.sa_handler = Handler;
  Action.sa_flags = Flags;
  sigaction(Signal, &Action, nullptr);
  kill(getpid(), Signal);
  for (;;)
    pause();
}

static void execute(std::string_view How) {
  char *Arguments[] = {(char *)"sh", (char *)"-c", (char *)"exit ${STATUS:-7}", nullptr};
  char *Variables[] = {(char *)"STATUS=8", nullptr};
  if (How == "execl")
    execl("/bin/sh", "sh", "-c", Arguments[2], nullptr);
  if (How == "execlp")
    execlp("sh", "sh", "-c", Arguments[2], nullptr);
  if (How == "execle")
    execle("/bin/sh", "sh", "-c", Arguments[2], nullptr, Variables);
  if (How == "execv")
    execv("/bin/sh", Arguments);
  if (How == "execvp")
    execvp("sh", Arguments);
  if (How == "execve")
    execve("/bin/sh", Arguments, Variables);
  if (How == "execvpe")
    execvpe("sh", Arguments, Variables);
  if (How == "fexecve")
    fexecve(open("/bin/sh", O_RDONLY), Arguments, Variables);
  if (How == "execveat")
    execveat(AT_FDCWD, "/bin/sh", Arguments, Variables, 0);
}

int main(int, char **Argv) {
  const std::string_view How = Argv[1];
  // A failed exec is no ending.
  REQUIRE(execl("/dev/null", "", nullptr) == -1);
  // EXPECT-ALL: sum(c.allocations for c in contexts) == 64
  // EXPECT-EACH: accesses.min == 5, accesses.max == 5, leaked_objects == allocations
  touch(malloc(123), 5);

  if (How == "last-thread")
    pthread_exit(nullptr);
  startThread(churn);
  usleep(1000);
  execute(How);
  if (How == "exit")
    exit(3);
  if (How == "_exit")
    _exit(4);
  if (How == "_Exit")
    _Exit(5);
  if (How == "quick_exit")
    quick_exit(6);
  if (How == "abort-handled")
    signal(SIGABRT, [](int) {});
  if (How == "abort" || How == "abort-handled")
    abort();
  assert(How != "assert");
  if (How == "exception")
    throw 1;
  if (How == "null")
    touch(keep(nullptr), 1);
  if (How == "overflow")
    overflow(0);
  if (How == "thread-overflow")
    startThread([](void *) { return (void *)(long)overflow(0); }), pause();
  if (How == "divide")
    return OPAQUE(7) / OPAQUE(0);
  if (How == "double-free") {
    void *Block = malloc(1);
    free(keep(Block));
    free(keep(Block));
  }
  for (int Signal : {SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGPIPE})
    if (How == sigabbrev_np(Signal))
      dieOf(Signal);
  if (How == "reraise")
    dieOf(SIGTERM, [](int Signal) { signal(Signal, SIG_DFL), raise(Signal); });
  if (How == "one-shot")
    dieOf(SIGTERM, [](int Signal) { raise(Signal); }, SA_RESETHAND);
  if (How == "exit-in-handler")
    dieOf(SIGINT, [](int) { exit(9); });
  REQUIRE(How == "return");
  return 2;
}
