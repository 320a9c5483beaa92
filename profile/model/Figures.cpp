//===- Figures.cpp - What is known about a set of objects -----------------===//

#include "profile/model/Figures.h"
#include "format/Histogram.h"

using namespace heapprof;

bool Histogram::add(const Histogram &Other) {
  Bucket *Position = Buckets.begin();
  for (const Bucket &B : Other.Buckets) {
    while (Position != Buckets.end() && Position->Index < B.Index)
      ++Position;
    if (Position == Buckets.end() || Position->Index != B.Index)
      Position = Buckets.insert(Position, B);
    else if (!addTo(Position->Count, B.Count))
      return false;
  }
  return true;
}

std::optional<uint64_t> Histogram::percentile(unsigned Percent,
                                              const Range &Values) const {
  UInt128 Total = 0;
  for (const Bucket &B : Buckets)
    Total += B.Count;
  UInt128 Reached = 0;
  for (const Bucket &B : Buckets)
    if (Reached += B.Count; 100 * Reached >= Percent * Total)
      return std::min(histogram::highestIn(B.Index), Values.Max);
  return std::nullopt;
}

static bool addHistory(llvm::SmallVectorImpl<Level> &Sum,
                       llvm::ArrayRef<Level> More) {
  Level *Position = Sum.begin();
  for (const Level &L : More) {
    while (Position != Sum.end() && Position->TimeNs < L.TimeNs)
      ++Position;
    if (Position == Sum.end() || Position->TimeNs != L.TimeNs)
      Position = Sum.insert(Position, L);
    else if (!addTo(Position->Bytes, L.Bytes))
      return false;
  }
  return true;
}

void Uncertainty::add(const Uncertainty &Other) {
  for (auto Member :
       {&Uncertainty::Allocations, &Uncertainty::Bytes, &Uncertainty::Accesses})
    if (!addTo(this->*Member, Other.*Member))
      this->*Member = ~UInt128{0};
  UnseenBytes = std::max(UnseenBytes, Other.UnseenBytes);
  UnseenAccesses = std::max(UnseenAccesses, Other.UnseenAccesses);
  Sketch.resize(std::max(Sketch.size(), Other.Sketch.size()));
  for (size_t Index = 0; Index < Other.Sketch.size(); ++Index)
    Sketch[Index] += Other.Sketch[Index];
}

long double Uncertainty::varianceOfAccesses() const {
  auto Sum = static_cast<long double>(Accesses);
  for (const uint64_t Part : Sketch) {
    const long double Signed = static_cast<int64_t>(Part);
    Sum += Signed * Signed;
  }
  return Sum;
}

bool Figures::add(const Figures &Other) {
  Error.add(Other.Error);
  Unmeasured |= Other.Unmeasured;
  Size.add(Other.Size);
  LifetimeNs.add(Other.LifetimeNs);
  OverlapsMayBeMissed |= Other.OverlapsMayBeMissed;
  if (Accesses && Other.Accesses) {
    Accesses->PerObject.add(Other.Accesses->PerObject);
    Accesses->Partial |= Other.Accesses->Partial;
    if (!addTo(Accesses->Total, Other.Accesses->Total))
      return false;
  } else {
    Accesses.reset();
  }
  for (const Metric &M : Metrics)
    if (!addTo(this->*M.Field, Other.*M.Field))
      return false;
  return addTo(TotalLifetimeNs, Other.TotalLifetimeNs) &&
         addTo(TotalRunNs, Other.TotalRunNs) &&
         addTo(SteadyGrowth, Other.SteadyGrowth) &&
         addTo(InWindow, Other.InWindow) &&
         addHistory(History, Other.History) &&
         addTo(NumStacks, Other.NumStacks) &&
         SizeHistogram.add(Other.SizeHistogram) &&
         LifetimeHistogram.add(Other.LifetimeHistogram) &&
         Detail.add(Other.Detail);
}

bool Figures::hasFullDetail() const {
  return Detail && Detail->sawAllAccesses() && has(Measure::Allocations) &&
         Detail->Objects == Allocations && Accesses &&
         Detail->Accesses == Accesses->Total;
}

UInt128 Figures::accessesWithPools() const {
  return UInt128{Accesses ? Accesses->Total : 0} +
         (Detail ? Detail->PoolAccesses : 0);
}

std::optional<double> Figures::density() const {
  if (!Accesses || !has(Measure::Allocations) || Bytes == 0)
    return std::nullopt;
  return static_cast<double>(accessesWithPools()) / static_cast<double>(Bytes);
}

std::optional<UInt128> Figures::meanLifetimeNs() const {
  if (!has(Measure::Allocations | Measure::Lifetimes) || Allocations == 0)
    return std::nullopt;
  return TotalLifetimeNs / Allocations;
}

std::optional<uint64_t> Figures::reachableBytes() const {
  return ifMeasured(Measure::Leaks | Measure::Lost,
                    LeakedBytes - std::min(LostBytes, LeakedBytes));
}

std::optional<bool> Figures::overlapped() const {
  if (Overlaps == 0 && (OverlapsMayBeMissed || !has(Measure::Overlaps)))
    return std::nullopt;
  return Overlaps != 0;
}
