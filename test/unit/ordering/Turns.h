//===- Turns.h - Threads that ThreadSanitizer sees as unordered -*- C++ -*-===//
//
// ThreadSanitizer reports two accesses that nothing orders, however far apart
// in time they are. So a test need not hit a narrow window: its threads take
// turns by a relaxed counter, which orders nothing. The only order between them
// is then that which the code under test provides.
//
// It remembers only four accesses to each word. So the data that a test passes
// between threads should fill a word, and share none with a busy neighbour.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_TEST_UNIT_ORDERING_TURNS_H
#define HEAPPROF_TEST_UNIT_ORDERING_TURNS_H

#include <atomic>
#include <functional>
#include <initializer_list>
#include <thread>
#include <vector>

namespace heapprof {

/// Passes a value to another thread, and orders nothing.
template <typename T> class Unordered {
public:
  void set(T New) { Value.store(New, std::memory_order_relaxed); }
  T get() const { return Value.load(std::memory_order_relaxed); }
  void await(T Wanted) const {
    while (get() != Wanted)
      std::this_thread::yield();
  }

private:
  std::atomic<T> Value = T();
};

/// Calls \p Work with each number below \p Count, on that many threads at once.
inline void together(size_t Count, const std::function<void(size_t)> &Work) {
  std::vector<std::jthread> Threads;
  Threads.reserve(Count);
  for (size_t Index = 0; Index < Count; ++Index)
    Threads.emplace_back(Work, Index);
}

/// Takes each step on a thread of its own, once the one before it is over.
inline void inTurns(std::initializer_list<std::function<void()>> Steps) {
  Unordered<size_t> Turn;
  together(Steps.size(), [&](size_t Index) {
    Turn.await(Index);
    Steps.begin()[Index]();
    Turn.set(Index + 1);
    // A thread that starts may be taken to follow one that has ended.
    Turn.await(Steps.size());
  });
}

} // namespace heapprof

#endif // HEAPPROF_TEST_UNIT_ORDERING_TURNS_H
