// Does what each line of its input says, and answers with a line.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void *Kept[4096];
static int NumKept;

static void keep(void) {
  for (int I = 0; I < 100; ++I) {
    char *Block = malloc(1000);
    for (int J = 0; J < 1000; J += 100)
      Block[J] = 1;
    Kept[NumKept++] = Block;
  }
}

static void churn(void) {
  for (int I = 0; I < 5000; ++I)
    free(malloc(24));
}

static void grow(void) {
  for (int I = 0; I < NumKept; ++I)
    Kept[I] = realloc(Kept[I], 3000);
}

static void drop(void) {
  while (NumKept != 0)
    free(Kept[--NumKept]);
}

/// Nothing else calls this function, so it is bound only now.
static void lazy(void) { free(memalign(64, 640)); }

static void plugin(void) {
  void *Library = dlopen("./plugin.so", RTLD_LAZY);
  ((void (*)(void))dlsym(Library, "in_plugin"))();
  dlclose(Library);
}

static void *ownMalloc(size_t Size) { return malloc(Size); }
void *(*Hook)(size_t) = malloc;

static void onSignal(int Signal) { (void)Signal; }

/// All that attaching changes, and that detaching must put back.
static void printState(void) {
  struct sigaction Action;
  stack_t Stack;
  sigaction(SIGUSR1, NULL, &Action);
  sigaltstack(NULL, &Stack);
  printf("%p %p %p %p %p %d %d %d\n", (void *)malloc, (void *)free,
         dlsym(RTLD_DEFAULT, "calloc"), (void *)Hook, (void *)Action.sa_handler,
         Action.sa_flags, Stack.ss_flags, Hook == ownMalloc);
}

static void confine(void) {
  struct sock_filter AllowAll = BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW);
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){1, &AllowAll});
}

static pthread_barrier_t Turn;

static void *work(void *Unused) {
  pthread_setname_np(pthread_self(), "worker");
  for (;; pthread_barrier_wait(&Turn)) {
    pthread_barrier_wait(&Turn);
    churn();
  }
  return Unused;
}

static void takeTurn(void) {
  pthread_barrier_wait(&Turn);
  pthread_barrier_wait(&Turn);
}

int main(int Count, char **Arguments) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  signal(SIGUSR1, onSignal);
  Hook = ownMalloc;
  // Where Yama is in force, this lets the test's other processes attach.
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  puts("ready");
  for (char Line[64]; fgets(Line, sizeof Line, stdin);) {
#define ON(Word) if (strcmp(Line, Word "\n") == 0)
    pthread_t Worker;
    ON("keep") keep();
    ON("churn") churn();
    ON("grow") grow();
    ON("drop") drop();
    ON("lazy") lazy();
    ON("plugin") plugin();
    ON("thread") {
      pthread_barrier_init(&Turn, NULL, 2);
      pthread_create(&Worker, NULL, work, NULL);
      takeTurn();
    }
    ON("work") takeTurn();
    ON("hide") prctl(PR_SET_DUMPABLE, 0);
    ON("lock") mlockall(MCL_FUTURE), mlock(Line, sizeof Line);
    ON("confine") confine();
    ON("_exit") _exit(0);
    ON("quick_exit") quick_exit(4);
    ON("fail") return 3;
    ON("exec") execv(Arguments[0], Arguments);
    ON("execfail") execv("/", Arguments);
    ON("fork") {
      if (fork() == 0) {
        drop();
        printState();
        exit(0);
      }
      wait(NULL);
    }
    else ON("state") printState();
    else puts("done");
  }
  return 0;
}
