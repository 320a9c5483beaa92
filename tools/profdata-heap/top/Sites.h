//===- Sites.h - The figures of one refresh ---------------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_TOP_SITES_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_TOP_SITES_H

#include "profile/analysis/View.h"
#include <unordered_map>

namespace heapprof::top {

enum class Order : uint8_t { Live, Growth, Rate, Allocations, Accesses };

/// What is shown of a context, a site or the whole process.
struct Activity {
  double Live = 0;
  /// The change in live bytes since the watch began.
  double Growth = 0;
  /// Allocations and their bytes each second, since the last refresh.
  double Rate = 0;
  double ByteRate = 0;
  double Allocations = 0;
  double Accesses = 0;

  void add(const Activity &Other);
  double valueFor(Order By) const;
};

struct Stack {
  const Context *Source;
  Activity Stats;
};

struct Site {
  /// It stays the same from one refresh to the next.
  uint64_t Key = 0;
  NodeId Call = RootNode;
  Activity Stats;
  std::vector<Stack> Stacks;
};

/// Follows a run from one dump to the next.
class Sites {
public:
  /// Takes the next dump. One of another run starts the watch afresh.
  void update(View Next);
  /// The process has not run for that long.
  void noteIdle(uint64_t Nanoseconds);
  /// Puts the leading sites first, and the leading stacks of each.
  void sort(Order By);

  bool isEmpty() const { return !Latest; }
  /// Whether there are rates and growth, which takes two dumps.
  bool hasChanges() const { return HasChanges; }
  const View &view() const { return *Latest; }
  const Run &run() const { return view().profile().Runs.front(); }
  uint64_t elapsedNs() const { return ElapsedNs; }
  const Activity &total() const { return Total; }
  llvm::ArrayRef<Site> rows() const { return Rows; }

private:
  /// What is remembered of a context.
  struct Past {
    uint64_t LiveAtStart = 0;
    uint64_t Allocations = 0;
    uint64_t Bytes = 0;
  };

  std::unique_ptr<View> Latest;
  std::unordered_map<uint64_t, Past> ByStack;
  uint64_t ElapsedNs = 0;
  bool HasChanges = false;
  Activity Total;
  std::vector<Site> Rows;
};

} // namespace heapprof::top

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_TOP_SITES_H
