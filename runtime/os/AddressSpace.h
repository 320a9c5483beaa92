//===- AddressSpace.h - What is mapped, and what is resident ----*- C++ -*-===//
//
// All of this is read from /proc, and fails without it. See callWithDescriptors
// for when a file may be opened. Nothing here is reentrant.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_OS_ADDRESSSPACE_H
#define HEAPPROF_RUNTIME_OS_ADDRESSSPACE_H

#include "runtime/os/Addresses.h"
#include "runtime/os/File.h"

#include <cstdint>
#include <optional>

namespace heapprof::rt::os {

/// A mapping as the kernel lists it, which joins neighbours that are alike.
struct Area {
  AddressRange Range;
  uint64_t ResidentBytes = 0;
  uint64_t SwappedBytes = 0;
  bool IsFile = false;
  bool IsPrivateAndWritable = false;
  /// It is the main stack, or has a guard below it as that of a thread does.
  bool IsLikeStack = false;
  /// mapPages or mapApart made it. They give advice that programs have no
  /// reason to give, which also keeps the kernel from joining it to theirs.
  bool IsOurs = false;
};

/// Visits the areas in ascending order. Returns false if they cannot be read.
bool forEachArea(void (*Visit)(void *, const Area &), void *Argument);

template <typename Visitor> bool forEachArea(Visitor Visit) {
  return forEachArea(
      [](void *Argument, const Area &Each) {
        (*static_cast<Visitor *>(Argument))(Each);
      },
      &Visit);
}

/// The most bytes that the process has had resident, or 0.
uint64_t highestResidentBytes();

/// The state of each page. It is fastest for ascending addresses.
class PageMap {
public:
  /// A process that has changed its user may not read its own map.
  int openError() const { return Map.openError(); }

  /// Without the map, this is true.
  bool isResident(uintptr_t Address) { return (entryOf(Address) & InRam) != 0; }

  /// Returns the first address of \p Range that may have data, or its end. A
  /// page has none if it was never written, or was given back since.
  uintptr_t skipEmptyPages(AddressRange Range);
  /// Before Linux 6.7, that takes time for each page, and gives up after this
  /// many bytes in all. It then returns the end.
  void limitSkipping(uint64_t Bytes) { BytesToSkip = Bytes; }
  bool hasGivenUp() const { return BytesToSkip == 0; }

  uint64_t residentBytesIn(AddressRange Range);
  /// The same for a part of an area, which is often known without the map.
  /// Failing both, it is in proportion to their sizes.
  uint64_t residentBytesIn(AddressRange Part, const Area &Whole);

private:
  static constexpr uint64_t InRam = uint64_t{1} << 63;
  static constexpr uint64_t InSwap = uint64_t{1} << 62;

  uint64_t entryOf(uintptr_t Address) {
    if (!Window.contains(Address))
      moveWindowTo(Address);
    return Entries[(Address - Window.Begin) / pageSize()];
  }
  void moveWindowTo(uintptr_t Address);
  std::optional<uintptr_t> askForNextData(AddressRange Range) const;

  File Map = File::openToRead("/proc/thread-self/pagemap");
  /// The pages that Entries describe.
  AddressRange Window;
  uint64_t BytesToSkip = uint64_t{64} << 30;
  static inline uint64_t Entries[512];
};

} // namespace heapprof::rt::os

#endif // HEAPPROF_RUNTIME_OS_ADDRESSSPACE_H
