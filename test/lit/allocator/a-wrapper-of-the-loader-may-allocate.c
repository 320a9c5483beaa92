// RUN: %cc -rdynamic %allocator %s -o %t && %t && %on-system %t

#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>

typedef int Visitor(struct dl_phdr_info *, size_t, void *);

int dl_iterate_phdr(Visitor *Visit, void *Data) {
  free(calloc(1, 32));
  return ((int (*)(Visitor *, void *))dlsym(RTLD_NEXT, "dl_iterate_phdr"))(Visit, Data);
}

int main(void) { return !malloc(1000); }
