//===- Classify.h - Hot or cold, short- or long-lived -----------*- C++ -*-===//
//
// The one classification that reports and the compiler share. Both axes are
// relative to the profile, so that a second's run and a day's both classify.
//
// A sampled context is `unknown` on an axis for which it has too few samples.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_PROFILE_MODEL_CLASSIFY_H
#define HEAPPROF_PROFILE_MODEL_CLASSIFY_H

#include "profile/model/Profile.h"
#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <string>

namespace heapprof {

enum class Hotness : uint8_t { Unknown, Cold, Warm, Hot };
enum class Longevity : uint8_t { Unknown, Short, Medium, Long };

llvm::StringRef toString(Hotness H);
llvm::StringRef toString(Longevity L);

/// Classifies the figures of a context, or a sum of them, by the thresholds and
/// the mean density of a profile.
class Classifier {
public:
  explicit Classifier(const Profile &P);

  Hotness hotness(const Figures &F) const;
  Longevity longevity(const Figures &F) const;

  /// These return the evidence for a class, as a phrase for a report or a
  /// remark.
  std::string hotnessReason(const Figures &F) const;
  std::string longevityReason(const Figures &F) const;

  /// Accesses per allocated byte over the contexts whose accesses were counted.
  double meanDensity() const { return MeanDensity; }

private:
  Hotness classOfDensity(double Density) const;

  Thresholds ClassThresholds;
  bool IsEstimated;
  double MeanDensity = 0;
};

/// Whether most objects were still live at the end of the profile, which then
/// cut their lifetimes short.
bool wereMostlyNotFreed(const Figures &F);

/// Returns the mean lifetime as a percentage of the run. It means nothing if
/// the longevity is unknown.
double percentOfRun(const Figures &F);

} // namespace heapprof

#endif // HEAPPROF_PROFILE_MODEL_CLASSIFY_H
