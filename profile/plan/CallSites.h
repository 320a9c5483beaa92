//===- CallSites.h - The calls that can carry a hint ------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_PLAN_CALLSITES_H
#define HEAPPROF_PROFILE_PLAN_CALLSITES_H

#include "profile/model/Plan.h"
#include "profile/model/Profile.h"
#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace heapprof::hints {

class CallSites {
public:
  explicit CallSites(const Profile &P);

  /// NoSite for a frame in code that will not be rebuilt with hints.
  SiteId siteOf(const Node &N) const { return SiteOfFrame[N.Callee]; }
  llvm::ArrayRef<CallSite> all() const { return Sites; }

private:
  std::vector<CallSite> Sites;
  std::vector<SiteId> SiteOfFrame;
};

} // namespace heapprof::hints

#endif // HEAPPROF_PROFILE_PLAN_CALLSITES_H
