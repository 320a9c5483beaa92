// Waits or computes in the way that its argument names, until its input has a
// line or it gets SIGUSR1. It then checks that nothing has disturbed it.

#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <fenv.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t NumSignals;
static void onSignal(int Signal) { NumSignals += Signal == SIGUSR1; }

typedef double Vector __attribute__((vector_size(32)));

/// Keeps its state in vector and x87 registers.
__attribute__((target("avx"))) static void compute(void) {
  Vector Sum = {0, 1, 2, 3};
  long double Count = 0;
  while (NumSignals == 0) {
    Sum += 1;
    Count += 1;
  }
  for (int I = 0; I < 4; ++I)
    assert(Sum[I] == Count + I);
}

static int Sockets[2];

static void *sendRest(void *Epoll) {
  assert(epoll_wait(*(int *)Epoll, &(struct epoll_event){0}, 1, 1000000) == 1);
  assert(write(Sockets[1], "b", 1) == 1);
  return NULL;
}

/// Waits with half of a message, while another thread waits to send the rest.
static void receiveAll(int Epoll) {
  char Message[2];
  pthread_t Sender;
  socketpair(AF_UNIX, SOCK_STREAM, 0, Sockets);
  assert(write(Sockets[1], "a", 1) == 1);
  pthread_create(&Sender, NULL, sendRest, &Epoll);
  assert(recv(Sockets[0], Message, 2, MSG_WAITALL) == 2);
}

int main(int Count, char **Arguments) {
  sigset_t Blocked, Now;
  sigemptyset(&Blocked);
  sigaddset(&Blocked, SIGUSR2);
  sigprocmask(SIG_BLOCK, &Blocked, NULL);
  raise(SIGUSR2);
  signal(SIGUSR1, onSignal);
  fesetround(FE_UPWARD);
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  struct epoll_event Event = {EPOLLIN};
  const int Epoll = epoll_create1(0);
  epoll_ctl(Epoll, EPOLL_CTL_ADD, 0, &Event);
  puts("ready");
  fflush(stdout);

  errno = EDOM;
  char Byte;
  struct timespec Left = {1000, 0};
#define ON(Word) if (strcmp(Arguments[1], Word) == 0)
  ON("read") assert(read(0, &Byte, 1) == 1);
  ON("poll") assert(poll(&(struct pollfd){0, POLLIN}, 1, 1000000) == 1);
  ON("epoll") assert(epoll_wait(Epoll, &Event, 1, 1000000) == 1);
  ON("timeout") assert(epoll_wait(Epoll, &Event, 1, 1500) == 0);
  ON("sleep")
  assert(clock_nanosleep(CLOCK_MONOTONIC, 0, &Left, &Left) == EINTR &&
         NumSignals == 1);
  ON("waitall") receiveAll(Epoll);
  ON("compute") compute();
  assert(errno == EDOM && fegetround() == FE_UPWARD);
  sigprocmask(SIG_BLOCK, NULL, &Now);
  assert(sigismember(&Now, SIGUSR2) && !sigismember(&Now, SIGUSR1));
  sigpending(&Now);
  assert(sigismember(&Now, SIGUSR2));
  return 0;
}
