//===- RawImporter.h - From machine stacks to contexts ----------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_IMPORT_RAWIMPORTER_H
#define HEAPPROF_PROFILE_IMPORT_RAWIMPORTER_H

#include "profile/io/RawFile.h"
#include "profile/model/ProfileBuilder.h"
#include "profile/symbolize/Symbolizer.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/Support/Error.h"
#include <map>
#include <unordered_map>
#include <vector>

namespace heapprof {

/// Adds raw files to a profile. It symbolizes each address of each module once,
/// however many files have it.
class RawImporter {
public:
  RawImporter(ProfileBuilder &Builder, Symbolizer &Symbols)
      : Builder(Builder), Symbols(Symbols) {}

  /// \p Written is the file's modification time, if it has one.
  llvm::Error add(const RawFile &File,
                  std::optional<llvm::sys::TimePoint<>> Written = std::nullopt);

private:
  /// The frames of one address, innermost first. It is never empty.
  using InlineChain = llvm::SmallVector<FrameId, 4>;
  using ModuleCache =
      std::map<ModuleId, std::unordered_map<uint64_t, InlineChain>>;

  const InlineChain &lookUp(ModuleCache::value_type &Module, uint64_t Address);
  /// Returns our node for each of the file's.
  std::vector<NodeId> addStacks(const RawFile &File,
                                std::optional<llvm::sys::TimePoint<>> Written);
  NodeId skipAllocatorFrames(NodeId Leaf);
  /// Fills Heap and Pool. Fails if a sum overflows.
  bool readContexts(const RawFile &File, const Run &R,
                    llvm::ArrayRef<NodeId> Nodes);
  Run makeRun(const RawFile &File);

  ProfileBuilder &Builder;
  Symbolizer &Symbols;
  ModuleCache Modules;
  /// Says for each FrameId whether its function is an allocation function.
  llvm::BitVector AllocatorFrames;
  /// Contexts of the current file. The next one reuses their memory.
  struct Table {
    std::vector<Context> Contexts;
    ContextIndex Indices;
  };
  Table Heap;
  Table Pool;
  /// Where each of the file's contexts went; see readMoments.
  std::vector<uint32_t> HeapIndices;
};

} // namespace heapprof

#endif // HEAPPROF_PROFILE_IMPORT_RAWIMPORTER_H
