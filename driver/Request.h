//===- Request.h - What the -fheap-profile flags ask for --------*- C++ -*-===//

#ifndef HEAPPROF_DRIVER_REQUEST_H
#define HEAPPROF_DRIVER_REQUEST_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace heapprof::driver {

class CommandLine;

struct Request {
  /// Count accesses and track allocations.
  bool Instrument = false;
  /// Count the reads and writes of each byte. Implies Instrument.
  bool Detail = false;
  /// Count and track only samples. Implies Instrument, and not Detail.
  bool Sampled = false;
  bool AtomicUpdates = false;
  std::vector<llvm::StringRef> IgnoreLists;

  /// The profile to take hints from, if any.
  llvm::StringRef Profile;
  /// Empty until Installation::complete has chosen the default.
  llvm::StringRef Allocator;

  /// A placed block whose size is no multiple of 16 may be aligned to 8 only.
  bool AlignsTo8 = false;
  /// The __hot_cold_t of cold, ordinary and hot objects. Empty for the
  /// defaults.
  std::vector<llvm::StringRef> HotColdValues;

  /// Whether one of our libraries consumes the hints.
  bool linksAllocator() const {
    return usesProfile() && Allocator != "hot-cold-new";
  }
  /// The files that affect the code, though no source includes them.
  std::vector<llvm::StringRef> inputs() const {
    std::vector<llvm::StringRef> Files = IgnoreLists;
    if (usesProfile())
      Files.push_back(Profile);
    return Files;
  }
  bool usesProfile() const { return !Profile.empty(); }
  bool isActive() const { return Instrument || usesProfile(); }

  /// The flag that an error message names as the cause of a conflict.
  llvm::StringRef mainFlag() const {
    return Instrument ? "-fheap-profile" : "-fheap-profile-use";
  }
};

/// Among flags that contradict each other the last one wins. Fails on an
/// unknown flag or value, and on a file that is needed but unreadable.
llvm::Expected<Request> readRequest(const CommandLine &Line);

} // namespace heapprof::driver

#endif // HEAPPROF_DRIVER_REQUEST_H
