//===- RemoteRuntime.h - The runtime in another process ---------*- C++ -*-===//
//
// The tool's side of format/Live.h.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_ATTACH_REMOTERUNTIME_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_ATTACH_REMOTERUNTIME_H

#include "format/Live.h"
#include "tools/profdata-heap/attach/Injector.h"

namespace heapprof::attach {

class RemoteRuntime {
public:
  /// The process's runtime that is not Off, or else the one that can attach.
  static std::optional<RemoteRuntime> find(const Process &Target);
  /// Loads the one that can attach, from our file \p Library.
  static llvm::Expected<RemoteRuntime>
  load(const Process &Target, Injector &Calls, llvm::StringRef Library);

  /// Its state is Off once the process has ended.
  live::Service service() const;
  void setRecorder(pid_t Recorder) const;

  /// Returns the sample bytes in force, which the first attach has fixed.
  llvm::Expected<uint64_t> attach(Injector &Calls,
                                  std::optional<uint64_t> SampleBytes) const;
  llvm::Error detach(Injector &Calls) const;
  /// Returns a raw profile of the run so far, or nothing if \p IsMoot has
  /// become true.
  llvm::Expected<std::string>
  dump(Injector &Calls, std::chrono::seconds Patience,
       llvm::function_ref<bool()> IsMoot = nullptr) const;
  /// Takes the profile of a process that is waiting to end, or returns nothing.
  std::string takeLastDump() const;

private:
  RemoteRuntime(const Process &Target, uint64_t Address)
      : Target(&Target), Address(Address) {}

  /// Returns whether the runtime has answered, and not with EAGAIN.
  bool ask(BorrowedThread &Thread, const SafePoints &Points,
           live::Request &Asked) const;
  llvm::Error change(Injector &Calls, live::Request &Asked) const;
  std::string copy(live::Dump Profile) const;

  const Process *Target;
  /// Of the live::Service.
  uint64_t Address;
};

} // namespace heapprof::attach

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_ATTACH_REMOTERUNTIME_H
