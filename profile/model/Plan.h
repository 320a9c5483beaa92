//===- Plan.h - What a profile asks of the compiler -------------*- C++ -*-===//
//
// The plan is made when profiles are merged, and stored with them. So the time
// that it adds to each compile hardly depends on the number of contexts.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_PROFILE_MODEL_PLAN_H
#define HEAPPROF_PROFILE_MODEL_PLAN_H

#include "format/Hints.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace heapprof::hints {

/// An index into Plan::Sites.
using SiteId = uint32_t;
constexpr SiteId NoSite = ~SiteId{0};

/// A profile's frame, less what may differ between two builds of one program:
/// the module, and the line that the function begins on.
struct CallSite {
  llvm::StringRef Function;
  llvm::StringRef FileName;
  int32_t LineOffset;
  uint32_t Column;
  /// One of the functions that it called, if that was instrumented too.
  /// Otherwise it called into a library, or was the allocation itself.
  llvm::StringRef Callee;
  bool IsAllocation;
  /// Where the file was when it was profiled. It tells files of one name apart,
  /// and is empty in a plan that was stored without paths.
  llvm::StringRef FilePath;
};

/// How two paths of one file name differ. For "/old/x/a.c" and "/new/x/a.c",
/// the roots are "/old/" and "/new/", and one folder is shared.
struct PathDifference {
  llvm::StringRef FromRoot;
  llvm::StringRef ToRoot;
  unsigned NumSharedFolders = 0;

  PathDifference(llvm::StringRef From, llvm::StringRef To)
      : FromRoot(parentOf(From)), ToRoot(parentOf(To)) {
    while (!FromRoot.empty() && !ToRoot.empty()) {
      const llvm::StringRef FromParent = parentOf(FromRoot);
      const llvm::StringRef ToParent = parentOf(ToRoot);
      if (FromRoot.substr(FromParent.size()) != ToRoot.substr(ToParent.size()))
        break;
      FromRoot = FromParent;
      ToRoot = ToParent;
      ++NumSharedFolders;
    }
  }

  /// Drops the last part of \p Path, but keeps the slash before that part.
  static llvm::StringRef parentOf(llvm::StringRef Path) {
    Path.consume_back("/");
    const size_t Slash = Path.rfind('/');
    return Path.take_front(Slash == llvm::StringRef::npos ? 0 : Slash + 1);
  }
};

/// Drops a suffix, such as ".resume", that marks a copy of a function.
inline llvm::StringRef sourceName(llvm::StringRef LinkageName) {
  return LinkageName.take_front(LinkageName.find('.'));
}

/// The placement of the objects whose stacks begin with certain call sites.
struct Decision {
  static constexpr size_t MaxDepth = 48;

  /// Innermost first. No decision's path begins with another's.
  llvm::SmallVector<SiteId, 4> Path;
  /// This is no hint if the contexts are ordinary, or undecided.
  Placement Where;
  /// The contexts differ in class, and their stacks do not tell them apart.
  bool Undecided = false;
  /// Some of the contexts run through the outermost site of a hint.
  bool UnderHint = false;
  /// The reasons for the classes of the heaviest context.
  std::string Evidence;
};

struct Plan {
  /// The limit on Placements, and also that on HotOrCold.
  static constexpr size_t MaxDecisions = 2048;

  std::vector<CallSite> Sites;
  std::vector<Decision> Placements;
  /// The decisions for an allocator that knows only hot and cold.
  std::vector<Decision> HotOrCold;
  /// Owns the names in Sites, unless they belong to a Profile.
  std::shared_ptr<const void> Names;
};

} // namespace heapprof::hints

#endif // HEAPPROF_PROFILE_MODEL_PLAN_H
