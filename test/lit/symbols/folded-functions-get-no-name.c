// In a program that was folded before it was recorded, nothing says whether
// `first` or `second` was called. An alias is no such doubt.
//
// DEFINE: %{build} = clang -O2 -ffunction-sections %s -o app
// DEFINE: %{check} = %{record} && %{stacks} out 2>err | FileCheck %s && \
// DEFINE:   FileCheck %s --check-prefix=WARN --implicit-check-not=warning <err
// RUN: %scratch
// RUN: %{build} -g -fuse-ld=lld -Wl,--icf=safe && %{check}
// RUN: %{build} -g -fuse-ld=gold -Wl,--icf=all && %{check}
// RUN: %{build} -gline-tables-only -fuse-ld=lld -Wl,--icf=all && %{check}
// RUN: %{build} -g -gsplit-dwarf -fuse-ld=lld -Wl,--icf=all && %{check}
// RUN: %{build} -g -flto -fuse-ld=lld -Wl,--icf=all && %{check}
// RUN: %{build} -fuse-ld=lld -Wl,--icf=all && %{check}
// RUN: %{build} -DLINKAGE= -fuse-ld=gold -Wl,--icf=all && %{check}
// RUN: clang++ -O2 -g -ffunction-sections -xc++ %s -o app -fuse-ld=lld -Wl,--icf=all && %{check}
//
// GCC folds static functions by itself.
// RUN: gcc -O2 -g %s -o app && %{check}
// RUN: gcc -O2 -g -flto %s -o app && %{check}
// RUN: gcc -O2 %s -o app && %{check}
// RUN: g++ -O2 -g -xc++ %s -o app && %{check}
//
// CHECK-DAG: at app+0x{{[0-9a-f]+$}}
// CHECK-DAG: at app+0x{{[0-9a-f]+$}}
// CHECK-DAG: at {{_*}}aliased
// WARN: warning: '{{.*}}/app': identical functions, such as '{{.*(first|second).*}}', were folded into one
//
// The warning's advice works, and an alias keeps its line.
// RUN: gcc -O2 -g -fno-ipa-icf %s -o app && %{record}
// RUN: %{stacks} out 2>err | FileCheck %s --check-prefix=APART && count 0 <err
// RUN: %{build} -g -fuse-ld=lld && %{record}
// RUN: %{stacks} out 2>err | FileCheck %s --check-prefix=APART && count 0 <err

#include <stdlib.h>

#ifndef LINKAGE
#define LINKAGE static
#endif
#define NOINLINE __attribute__((noinline))

// APART-DAG: at first {{.*}}.c:[[#@LINE+1]]:
LINKAGE NOINLINE void *first(void) { void *volatile P = malloc(400); return P; }
// APART-DAG: at second {{.*}}.c:[[#@LINE+1]]:
LINKAGE NOINLINE void *second(void) { void *volatile P = malloc(400); return P; }

#ifdef __cplusplus
extern "C" {
#endif
// APART-DAG: at aliased {{.*}}.c:[[#@LINE+1]]:
NOINLINE void *aliased(void) { void *volatile P = malloc(55); return P; }
void *__aliased(void) __attribute__((alias("aliased"), used));
#ifdef __cplusplus
}
#endif

int main(void) {
  free(first());
  free(second());
  free(aliased());
}
