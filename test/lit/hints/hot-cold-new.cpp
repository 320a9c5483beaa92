// RUN: %scratch
// RUN: clang++ -fPIC -shared -DALLOCATOR %s -o liballocator.so
// RUN: heap-clang++ -O2 -fheap-profile %s -o train && %train
// DEFINE: %{hinted} = heap-clang++ -fheap-profile-use=app.heapdata \
// DEFINE:   -fheap-profile-allocator=hot-cold-new %s %t/liballocator.so -o app
// RUN: for flags in -O0 -O2 '-O2 -flto=thin'; do %{hinted} $flags && \
// RUN:   ./app | FileCheck --match-full-lines -DHOT=254 -DCOLD=0 %s || exit 1; done
// RUN: llvm-readelf -d app | not grep heapprof_
//
// RUN: %{hinted} -O2 -fheap-profile-hot-cold-values=1,100,200
// RUN: ./app | FileCheck --match-full-lines -DHOT=200 -DCOLD=1 %s
//
// RUN: not %{hinted} -fheap-profile-hot-cold-values=1,2,256 2>&1 | FileCheck --check-prefix=BAD %s
// BAD: expected COLD,NOTCOLD,HOT, each from 0 to 255
//
// RUN: %{hinted} -O2 -Rpass-missed=heap-profile 2>&1 | FileCheck --check-prefix=REMARK %s

#include "Inputs/classes.h"
#include <new>

#ifdef ALLOCATOR
enum class __hot_cold_t : unsigned char {};
using std::align_val_t;
using std::nothrow_t;

static void *note(const char *Form, size_t Size, __hot_cold_t Hint) {
  printf("%s %zu: %d\n", Form, Size, int(Hint));
  return aligned_alloc(64, 256);
}
void *operator new(size_t N, __hot_cold_t H) { return note("new", N, H); }
void *operator new[](size_t N, __hot_cold_t H) { return note("array", N, H); }
void *operator new(size_t N, align_val_t, __hot_cold_t H) { return note("aligned", N, H); }
void *operator new[](size_t N, const nothrow_t &, __hot_cold_t H) { return note("nothrow", N, H); }
#else
static NOINLINE char *wrapper(size_t Size) { return new char[Size]; }

struct alignas(64) Wide {
  char Bytes[128];
};

int main() {
  HOT(operator new(101));             // CHECK: new 101: [[HOT]]
  COLD(new char[102]);                // CHECK-NEXT: array 102: [[COLD]]
  HOT(new Wide);                      // CHECK-NEXT: aligned 128: [[HOT]]
  COLD(new (std::nothrow) char[103]); // CHECK-NEXT: nothrow 103: [[COLD]]
  try {
    HOT(wrapper(104));                // CHECK-NEXT: array 104: [[HOT]]
    COLD(wrapper(105));               // CHECK-NEXT: array 105: [[COLD]]
    COLD(new char[106]);              // CHECK-NEXT: array 106: [[COLD]]
  } catch (...) {
    return 1;
  }
  // CHECK-NOT: {{.}}
  delete[] static_cast<char *>(COLD(new char[107]));
  // REMARK: hot-cold-new.cpp:[[#@LINE+1]]:{{.*}} only through operator new
  HOT(malloc(108));
  return linger();
}
#endif
