//===- Mutex.h - A lock that needs no C++ library ---------------*- C++ -*-===//

#ifndef HEAPPROF_ALLOCATOR_SLABS_MUTEX_H
#define HEAPPROF_ALLOCATOR_SLABS_MUTEX_H

#include <pthread.h>

namespace heapprof::alloc {

/// Suits std::scoped_lock. All zeros is an open lock.
class Mutex {
public:
  void lock() { pthread_mutex_lock(&Handle); }
  void unlock() { pthread_mutex_unlock(&Handle); }

  /// For a forked child: whether a thread of the parent left it locked.
  bool isStuck() {
    if (pthread_mutex_trylock(&Handle) != 0)
      return true;
    unlock();
    return false;
  }

private:
  pthread_mutex_t Handle = PTHREAD_MUTEX_INITIALIZER;
};

} // namespace heapprof::alloc

#endif // HEAPPROF_ALLOCATOR_SLABS_MUTEX_H
