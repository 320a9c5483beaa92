// qemu-user has no seccomp.
// UNSUPPORTED: emulated
// RUN: %scratch && heap-clang -O1 -fheap-profile %s -o app && clang -O1 -g %s -o plain
// RUN: heap-clang -O1 -fheap-profile=detail %s -o detail
// RUN: clang -shared -fPIC -DLIBRARY %s -o library.so
//
// Allocating makes only an allocator's system calls, and a filter that kills on
// clone costs no profile, with one thread or more.
// RUN: for command in ./app ./detail "profdata-heap record ./plain"; do \
// RUN:   for mode in allocate alone threads; do rm -f *.heapraw; \
// RUN:     $command $mode && %check-profile %s *.heapraw || exit 1; done; done
// RUN: env HEAPPROF_OPTIONS=sample_bytes=1000 ./app allocate
//
// The manual lists every system call that the runtime adds to a program's.
// DEFINE: %{calls} = sed -n 's/^[0-9]* *\([a-z_0-9]*\)(.*/\1/p' trace | sort -u
// RUN: strace -f -o trace ./plain free && %{calls} > own
// RUN: env HEAPPROF_OPTIONS=output=new/folder/:dump_interval_ms=1 strace -f -o trace ./app free
// RUN: %{calls} | comm -23 - own > added && grep -q renameat2 added
// RUN: for call in $(cat added); do grep -q "\`$call\`" %root/docs/servers.md || exit 1; done
//
// RUN: %if x86_64 %{ not ./plain refuse-gs ./app 2>&1 | FileCheck %s %}
// CHECK: heapprof: error: {{.*}} refuses arch_prctl{{.*}}profdata-heap record

#define _GNU_SOURCE
#include "../Inputs/support.h"

#ifdef LIBRARY
void *allocateInLibrary(void) { return keep(malloc(9)); }
#else
#ifdef __x86_64__
#include <asm/prctl.h>
#endif
#include <dlfcn.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOAD(Offset) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, Offset)
#define RETURN(Action) BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_##Action)
#define ON(Value, Action) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, Value, 0, 1), RETURN(Action)
#define CONFINE(...)                                                           \
  do {                                                                         \
    struct sock_filter Rules[] = {__VA_ARGS__};                                \
    struct sock_fprog Filter = {sizeof Rules / sizeof *Rules, Rules};          \
    REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);                      \
    REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &Filter) == 0);         \
  } while (0)

static void *(*AllocateInLibrary)(void);

static void *allocate(void *IsConfined) {
  free(keep(malloc(1))); // glibc reads a file when it makes the first arenas.
  if (IsConfined)
    CONFINE(LOAD(0), ON(SYS_mmap, ALLOW), ON(SYS_munmap, ALLOW), ON(SYS_mremap, ALLOW),
            ON(SYS_mprotect, ALLOW), ON(SYS_madvise, ALLOW), ON(SYS_brk, ALLOW),
            ON(SYS_futex, ALLOW), ON(SYS_exit, ALLOW), ON(SYS_clock_gettime, ALLOW),
            RETURN(KILL_PROCESS));
  for (long Size = 1; Size < 100 << 20; Size *= 3)
    free(realloc(keep(memset(keep(malloc(Size)), 1, Size)), 2 * Size));
  AllocateInLibrary();
  if (IsConfined)
    syscall(SYS_exit, 0);
  return NULL;
}

int main(int Argc, char **Argv) {
  const char *Mode = Argv[1];
#ifdef __x86_64__
  if (!strcmp(Mode, "refuse-gs")) {
    CONFINE(LOAD(0), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_arch_prctl, 0, 3), LOAD(16),
            ON(ARCH_SET_GS, ERRNO | EINVAL), RETURN(ALLOW));
    execv(Argv[2], Argv + 2);
  }
#endif
  keep(malloc(1234)); // EXPECT: leaked_bytes == 1234
  // The relative name is one that only /proc can resolve.
  AllocateInLibrary = dlsym(dlopen("./library.so", RTLD_NOW), "allocateInLibrary");
  if (strcmp(Mode, "alone")) {
    pthread_t Thread;
    pthread_create(&Thread, NULL, allocate, (void *)(long)!strcmp(Mode, "allocate"));
    pthread_join(Thread, NULL);
  }
  if (!strcmp(Mode, "alone") || !strcmp(Mode, "threads"))
    CONFINE(LOAD(0), ON(SYS_clone, KILL_PROCESS), ON(SYS_clone3, KILL_PROCESS), RETURN(ALLOW));
}
#endif
