// RUN: %scratch
// RUN: heap-clang -fheap-profile %s -o app
// DEFINE: %{keeps-status} = && exit 1 || test $? = 7
//
// RUN: HEAPPROF_OPTIONS=output=/dev/full ./app 2> log %{keeps-status}
// RUN: FileCheck --check-prefix=FULL %s < log
// FULL: heapprof: error: cannot write the profile /dev/full: No space left on device
//
// Nothing half-written is left, and SIGXFSZ does not kill the program.
// RUN: mkdir small
// RUN: (ulimit -f 0; HEAPPROF_OPTIONS=output=small ./app 2>&1 %{keeps-status}) \
// RUN:   | FileCheck --check-prefix=LARGE %s
// LARGE: heapprof: error: cannot write the profile {{.*}}: File too large
// RUN: rmdir small
//
// A program with no descriptor to spare still gets its profile. qemu-user has no
// threads with descriptors of their own.
// RUN: %if !emulated %{ (ulimit -n 20; HEAPPROF_OPTIONS=output=spare.heapraw ./app descriptors %{keeps-status}) %}
// RUN: %if !emulated %{ %check-profile %s spare.heapraw %}
//
// Links are not written through, whether or not they lead anywhere.
// RUN: echo precious > victim
// RUN: ln -s victim linked.heapraw && ln -s absent linked.1.heapraw
// RUN: HEAPPROF_OPTIONS=output=linked.heapraw ./app %{keeps-status}
// RUN: test "$(cat victim)" = precious && test ! -e absent
// RUN: %check-profile %s linked.2.heapraw
//
// The temporary name cannot be guessed, and is opened only if it is new.
// RUN: for i in 1 2; do strace -f -e openat ./app 2>&1 || true; done | FileCheck --check-prefix=OPEN %s
// OPEN: .heapprof.[[NAME:[0-9]+]].tmp", O_WRONLY|O_CREAT|O_EXCL
// OPEN-NOT: [[NAME]]
// OPEN: .tmp", O_WRONLY|O_CREAT|O_EXCL

#include "../Inputs/support.h"
#include <unistd.h>

int main(int Argc, char **Argv) {
  touch(malloc(10), 2); // EXPECT: accesses.total == 2
  while (Argc > 1 && dup(1) >= 0) {
  }
  return 7;
}
