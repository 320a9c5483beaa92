// Runs the main function of a library, on a thread that outlives the dlclose.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void *run(void *Path) {
  void *Library =
      dlopen(Path, RTLD_NOW | (getenv("DEEPBIND") ? RTLD_DEEPBIND : 0));
  if (!Library) {
    puts(dlerror());
    exit(1);
  }
  if (((int (*)(void))dlsym(Library, "main"))() != 0)
    exit(1);
  void *(*Make)(void) = dlsym(Library, "make");
  if (Make)
    free(realloc(Make(), 1000));
  dlclose(Library);
  return NULL;
}

int main(int Count, char **Arguments) {
  pthread_t Thread;
  return pthread_create(&Thread, NULL, run, Arguments[1]) ||
         pthread_join(Thread, NULL);
}
