// RUN: %scratch
// RUN: clang -w -I%build/include %s -o plain && ./plain > plain.txt
// RUN: heap-clang -w -fheap-profile %s -o app && ./app > app.txt
// RUN: diff plain.txt app.txt
// RUN: %if !emulated %{ grep -q "threads: 1$" app.txt %}
// RUN: FileCheck %s < app.txt
// CHECK: sigwait 15
// CHECK: done

#define _GNU_SOURCE
#include "../Inputs/support.h"
#include <dirent.h>
#include <errno.h>
#include <heapprof/heapprof.h>
#include <signal.h>
#include <unistd.h>

static void plain(int Signal) { printf("plain %d\n", Signal); }
static void withInfo(int Signal, siginfo_t *Info, void *Context) {
  printf("info %d %d\n", Info->si_code, Info->si_value.sival_int);
}

static const char *nameOf(void *Handler) {
  return Handler == SIG_DFL    ? "default"
         : Handler == SIG_IGN  ? "ignore"
         : Handler == SIG_ERR  ? "error"
         : Handler == plain    ? "plain"
         : Handler == withInfo ? "withInfo"
                               : "foreign";
}

static void show(int Signal) {
  struct sigaction Action = {};
  const int Result = sigaction(Signal, NULL, &Action);
  const int Flags = SA_SIGINFO | SA_RESETHAND | SA_RESTART | SA_ONSTACK | SA_NODEFER;
  printf("%d: %d %s %x\n", Signal, Result, nameOf(Action.sa_handler),
         Action.sa_handler == SIG_DFL ? 0 : Action.sa_flags & Flags);
}

static int count(const char *Path) {
  int Count = -2;
  DIR *Folder = opendir(Path);
  while (readdir(Folder))
    ++Count;
  closedir(Folder);
  return Count;
}

int main(void) {
  printf("errno %d, threads: %d\n", errno, count("/proc/self/task"));
  for (int Signal = -1; Signal <= NSIG; ++Signal)
    show(Signal);

  puts(nameOf(signal(SIGTERM, plain)));
  show(SIGTERM);
  raise(SIGTERM);
  puts(nameOf(sysv_signal(SIGTERM, plain)));
  show(SIGTERM);
  raise(SIGTERM);
  puts(nameOf(signal(SIGTERM, SIG_IGN)));
  raise(SIGTERM);
  puts(nameOf(signal(SIGTERM, SIG_DFL)));
  puts(nameOf(signal(SIGKILL, plain)));

  struct sigaction Action = {.sa_sigaction = withInfo, .sa_flags = SA_SIGINFO | SA_NODEFER};
  sigaction(SIGUSR1, &Action, &Action);
  puts(nameOf(Action.sa_handler));
  show(SIGUSR1);
  sigqueue(getpid(), SIGUSR1, (union sigval){42});

  static char Memory[1 << 16];
  stack_t Stack = {Memory, 0, sizeof Memory}, Old;
  sigaltstack(&Stack, &Old);
  printf("%p %d\n", Old.ss_sp, Old.ss_flags);
  Stack.ss_flags = SS_DISABLE;
  sigaltstack(&Stack, &Old);
  printf("%d\n", Old.ss_sp == Memory);
  sigaltstack(NULL, &Old);
  printf("%p %d\n", Old.ss_sp, Old.ss_flags);

  // A dump keeps errno, the mask, a pending signal and the descriptors.
  sigset_t Set;
  sigemptyset(&Set);
  sigaddset(&Set, SIGTERM);
  sigprocmask(SIG_BLOCK, &Set, NULL);
  kill(getpid(), SIGTERM);
  errno = EDOM;
  heapprof_dump(NULL);
  printf("errno %d, descriptors: %d\n", errno, count("/proc/self/fd"));
  int Signal;
  sigwait(&Set, &Signal);
  printf("sigwait %d\n", Signal);
  puts("done");
}
