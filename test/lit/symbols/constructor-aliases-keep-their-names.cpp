// A constructor's variants share their code, as do the destructors here.
//
// DEFINE: %{check} = %{record} && %{stacks} out 2>err | FileCheck %s && count 0 <err
// RUN: %scratch
// RUN: clang++ -O2 -g -fuse-ld=lld %s -o app && %{check}
// RUN: clang++ -O2 -g -fuse-ld=gold -fvisibility=hidden %s -o app && %{check}
// RUN: g++ -O2 -g %s -o app && %{check}

#include <cstdlib>

void *volatile Sink;

struct Base {
  [[gnu::noinline]] Base();
  [[gnu::noinline]] ~Base();
};
struct Derived : Base {
  ~Derived();
};

// CHECK-DAG: at Base::Base{{.*}}.cpp:[[#@LINE+1]]:
Base::Base() { Sink = malloc(11); }
// CHECK-DAG: at Base::~Base{{.*}}.cpp:[[#@LINE+1]]:
Base::~Base() { Sink = malloc(22); }
Derived::~Derived() {}

int main() { Derived Object; }
