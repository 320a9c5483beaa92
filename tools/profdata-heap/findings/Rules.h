//===- Rules.h - The kinds of findings --------------------------*- C++ -*-===//
//
// A rule picks some of the contexts of one allocation site, weighs their sum,
// and puts it into words if that is among the findings.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_FINDINGS_RULES_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_FINDINGS_RULES_H

#include "tools/profdata-heap/findings/Containers.h"
#include "tools/profdata-heap/findings/Findings.h"
#include "tools/profdata-heap/findings/Sites.h"
#include "llvm/ADT/DenseMap.h"

namespace heapprof::findings {

constexpr uint64_t KiB = 1024;
constexpr uint64_t MiB = 1024 * KiB;

/// What rules know about the whole profile.
struct ProfileFacts {
  explicit ProfileFacts(const View &V);

  const View &V;
  GrowingContainers Containers;
  SiteFinder Sites;
  /// The duration of all runs together, or 0 if it is unknown.
  double Seconds = 0;
  bool Exited;
  bool Estimated;
  /// The contexts whose fields have a finding, and how many bytes of an element
  /// it is about.
  llvm::DenseMap<const Context *, uint64_t> InUnusedFields;
  llvm::DenseMap<const Context *, uint64_t> InWriteOnlyFields;
};

/// The contexts of one site that a rule picked.
struct PickedContexts {
  /// Never empty. The first context has the most of the rule's Size.
  std::vector<const Context *> Contexts;
  Figures Sum;
  /// All contexts of the site, picked or not.
  Site AtSite;

  /// Returns the entry of the first context.
  const SiteContext &lead() const {
    return *std::ranges::find(AtSite, Contexts.front(), &SiteContext::C);
  }
  bool isWholeSite() const { return Contexts.size() == AtSite.size(); }
  /// Whether it is a library that decides what is allocated.
  bool isInLibrary() const { return AtSite.front().Library != RootNode; }
};

struct Rule {
  llvm::StringLiteral Kind;
  bool (*Picks)(const ProfileFacts &, const Context &);
  /// Orders the contexts of a finding.
  uint64_t Figures::*Size;
  /// The share of the program's allocations, bytes or peak that a repair could
  /// save. Unset if it is not worth a person's time.
  std::optional<double> (*Impact)(const ProfileFacts &, const PickedContexts &);
  /// Sets the title, the evidence and the remedy.
  void (*Describe)(const ProfileFacts &, const PickedContexts &, Finding &);
  /// Replaces a remedy that only the authors of a library could apply.
  llvm::StringLiteral LibraryRemedy = "";
};

/// Returns the rules on leaks: for the contexts that were scanned for pointers,
/// and for the others.
llvm::ArrayRef<Rule> leakRules();
/// Returns the rules on what live objects do to the size of the process.
llvm::ArrayRef<Rule> footprintRules();
/// Returns the rules on waste. Of two that fit a site, the earlier is the more
/// specific.
llvm::ArrayRef<Rule> wasteRules();
/// Returns the rules on the byte totals of detail mode.
llvm::ArrayRef<Rule> byteRules();
/// The findings on the fields of each type, in the heap and its pools together.
/// They lack their Site. Fills in what \p P says about fields.
std::vector<Finding> findFieldProblems(ProfileFacts &P);

/// Returns \p Part divided by \p Whole, or 0 if that is 0 or unknown.
double shareOf(UInt128 Part, std::optional<UInt128> Whole);
uint64_t perRun(const ProfileFacts &P, uint64_t Total);
/// Returns the impact of wasting \p Wasted of the bytes of \p F, or nothing if
/// it is too small to report.
std::optional<double> impactOfBytes(const ProfileFacts &P, const Figures &F,
                                    uint64_t Wasted);

/// Whether objects of the user's were live at a normal exit, lost or not.
bool isLeftAtExit(const ProfileFacts &P, const Context &C);
/// The module that called the allocator, if its accesses are not counted.
std::optional<llvm::StringRef> uninstrumentedOwner(const ProfileFacts &P,
                                                   const Context &C);
/// Whether compiled code of a system library allocated, as for the buffer of a
/// DIR. Its accesses are never counted, even in a static program.
bool isOwnedBySystem(const ProfileFacts &P, const Context &C);
/// Whether a system library uses the field, whose accesses are never counted.
bool isUsedBySystem(const Field &F);
/// Whether detail mode has counted some of the bytes for pool objects instead.
inline bool isArena(const Figures &F) {
  return F.Detail && F.Detail->PoolBytes != 0;
}

/// Whether most objects were freed before their thread allocated again.
inline bool isMostlyTemporary(const Figures &F) {
  return F.has(Measure::Temporary) && F.Temporary > F.Allocations / 2;
}

std::string percent(double Share);
/// " of 16 B to 2 KiB", if sizes are known.
std::string describeSizes(const Figures &F);
/// Returns the sentences that say which uses the profile could not have seen.
std::string describeBlindSpots(const ProfileFacts &P);

} // namespace heapprof::findings

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_FINDINGS_RULES_H
