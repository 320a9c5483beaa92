//===- InLibcScope.h - Counts each libc call once ---------------*- C++ -*-===//
//
// A shared libc calls its own functions directly. In a static one, --wrap also
// catches `strdup`'s call to `memcpy`, and calls made before libc has set up
// thread-local storage. Neither may count.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_INTERPOSE_INLIBCSCOPE_H
#define HEAPPROF_RUNTIME_INTERPOSE_INLIBCSCOPE_H

#include <utility>

namespace heapprof::rt {

/// Marks the calling thread as being within a counted libc function, or not.
class InLibcScope {
public:
#ifdef HEAPPROF_STATIC
  explicit InLibcScope(bool Within) {
    if (Started)
      Outer = std::exchange(Inside, Within);
  }
  ~InLibcScope() {
    if (Started)
      Inside = Outer;
  }
  static bool mayCount() { return Started && !Inside; }
#else
  explicit InLibcScope(bool) {}
  static bool mayCount() { return true; }
#endif

  InLibcScope(const InLibcScope &) = delete;
  InLibcScope &operator=(const InLibcScope &) = delete;

  static void start() { Started = true; }

private:
  static inline bool Started = false;
  static inline thread_local bool Inside = false;
  [[maybe_unused]] bool Outer = false;
};

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_INTERPOSE_INLIBCSCOPE_H
