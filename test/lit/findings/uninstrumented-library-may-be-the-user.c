// RUN: %scratch
// RUN: clang -O1 -DLIBRARY -shared -fPIC %s -o libcodec.so
// RUN: heap-clang -O1 -fheap-profile %s ./libcodec.so -o app
// RUN: %{check} %s ./app
// RUN: heap-clang -O1 -fheap-profile -DLIBRARY -shared -fPIC %s -o libcodec.so
// RUN: %{check} /dev/null ./app

#include "../Inputs/support.h"

#ifdef LIBRARY
void *openCodec(void) { return touch(malloc(1 << 19), 1000); }
#else
void *openCodec(void);

int main(void) {
  free(openCodec()); // FINDING: unused: by libcodec.so, which is uninstrumented
}
#endif
