// The emulator's namespace has only one user.
// UNSUPPORTED: emulated
// RUN: %scratch && heap-clang -fheap-profile %s -o app && mkdir -m 555 locked
// RUN: env HEAPPROF_OPTIONS=output=locked/new/ ./app 2>&1 | FileCheck %s
// CHECK: cannot write the profile {{.*}}: Permission denied

#include <unistd.h>

// A server gives up root, if it has that.
int main(void) { return getuid() == 0 && setuid(65534) != 0; }
