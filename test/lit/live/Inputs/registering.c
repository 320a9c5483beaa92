#include <pthread.h>
#include <stdlib.h>

extern pthread_mutex_t Registry;

__attribute__((constructor)) static void enrol(void) {
  pthread_mutex_lock(&Registry);
  free(malloc(48));
  pthread_mutex_unlock(&Registry);
}
