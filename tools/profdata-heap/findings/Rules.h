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

namespace heapprof::findings {

/// What rules know about the whole profile.
struct Program {
  explicit Program(const View &V);

  const View &V;
  GrowingContainers Containers;
  /// Of all runs together, or 0 if that is unknown.
  double Seconds = 0;
  bool Exited;
  bool Estimated;
};

/// The contexts of one site that a rule picked.
struct Suspect {
  /// Not empty. The first has the most of the rule's Size.
  std::vector<const Context *> Contexts;
  Figures Sum;
  /// The site has no other contexts.
  bool IsWholeSite = false;
};

struct Rule {
  llvm::StringLiteral Kind;
  bool (*Picks)(const Program &, const Context &);
  /// Orders the contexts of a finding.
  uint64_t Figures::*Size;
  /// The share of the program's allocations, bytes or peak that a repair could
  /// save. Unset if it is not worth a person's time.
  std::optional<double> (*Stake)(const Program &, const Suspect &);
  /// Sets the title, the evidence and the remedy.
  void (*Describe)(const Program &, const Suspect &, Finding &);
};

const Rule &leakRule();
/// The other rules. Of two that fit a site, the earlier says more.
llvm::ArrayRef<Rule> wasteRules();

} // namespace heapprof::findings

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_FINDINGS_RULES_H
