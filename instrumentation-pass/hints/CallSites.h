//===- CallSites.h - The calls that a profile names -------------*- C++ -*-===//
//
// A call site is a profile's frame, less what may differ between two builds of
// one program: the module, the folder, and the line that the function begins
// on.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_HINTS_CALLSITES_H
#define HEAPPROF_INSTRUMENTATION_PASS_HINTS_CALLSITES_H

#include "profile/Profile.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <vector>

namespace heapprof::hints {

/// The same in every translation unit that reads one profile.
using SiteId = uint32_t;
constexpr SiteId NoSite = ~SiteId{0};

struct CallSite {
  llvm::StringRef Function;
  llvm::StringRef FileName;
  int32_t LineOffset;
  uint32_t Column;
  /// One of the functions that it called, if that was rebuildable too.
  /// Otherwise it called into a library, or was the allocation itself.
  llvm::StringRef Callee;
  bool IsAllocation;
};

/// Drops a suffix, such as ".resume", that marks a copy of a function.
inline llvm::StringRef sourceName(llvm::StringRef LinkageName) {
  return LinkageName.take_front(LinkageName.find('.'));
}

class CallSites {
public:
  explicit CallSites(const Profile &P);

  /// NoSite for a frame in code that will not be rebuilt with hints.
  SiteId siteOf(const Node &N) const { return SiteOfFrame[N.Callee]; }
  llvm::ArrayRef<CallSite> all() const { return Sites; }
  const CallSite &operator[](SiteId Id) const { return Sites[Id]; }

private:
  std::vector<CallSite> Sites;
  std::vector<SiteId> SiteOfFrame;
};

} // namespace heapprof::hints

#endif // HEAPPROF_INSTRUMENTATION_PASS_HINTS_CALLSITES_H
