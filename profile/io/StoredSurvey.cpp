//===- StoredSurvey.cpp - Residencies, moments and threads ----------------===//

#include "profile/io/StoredSurvey.h"
#include "heapdata.pb.h"
#include "profile/io/InputLimits.h"

using namespace llvm;
using namespace heapprof;

static void write(proto::Residency &Message, const Residency &R) {
  Message.set_time_ns(R.TimeNs);
  Message.set_resident(R.Resident);
  Message.set_heap(R.Heap);
  Message.set_allocator(R.Allocator);
  Message.set_mapped(R.Mapped);
  Message.set_files(R.Files);
  Message.set_stacks(R.Stacks);
  Message.set_other(R.Other);
  Message.set_profiler(R.Profiler);
}

static Residency read(const proto::Residency &Message) {
  return {Message.time_ns(),   Message.resident(), Message.heap(),
          Message.allocator(), Message.mapped(),   Message.files(),
          Message.stacks(),    Message.other(),    Message.profiler()};
}

void heapprof::writeSurveys(proto::Runs &Table, ArrayRef<Run> Runs) {
  for (const Run &R : Runs) {
    proto::Survey &Message = *Table.add_survey();
    if (R.Resident) {
      write(*Message.mutable_peak(), R.Resident->Peak);
      write(*Message.mutable_last(), R.Resident->Last);
    }
    for (const Moment &M : R.Moments) {
      Message.add_moment_time_ns(M.TimeNs);
      Message.add_moment_bytes(M.Bytes);
      Message.add_moment_cutoff(M.Cutoff);
      Message.add_moment_unlisted(M.Unlisted);
    }
    for (const NamedThreads &T : R.Threads) {
      proto::NamedThreads &Added = *Message.add_threads();
      Added.set_name(T.Name);
      Added.set_allocations(T.Allocations);
      Added.set_bytes(T.Bytes);
      Added.set_live_objects(T.LiveObjects);
      Added.set_live_bytes(T.LiveBytes);
    }
  }
}

static bool read(const proto::Survey &Message, Run &R) {
  const int NumMoments = Message.moment_time_ns_size();
  if (Message.has_peak() != Message.has_last() ||
      Message.moment_bytes_size() != NumMoments ||
      Message.moment_cutoff_size() != NumMoments ||
      Message.moment_unlisted_size() != NumMoments ||
      std::cmp_greater(NumMoments, MaxMoments + 2))
    return false;
  if (Message.has_peak()) {
    R.Resident = {read(Message.peak()), read(Message.last())};
    R.Sum.PeakResidentBytes = R.Resident->Peak.Resident;
  }
  for (auto [TimeNs, Bytes, Cutoff, Unlisted] :
       zip_equal(Message.moment_time_ns(), Message.moment_bytes(),
                 Message.moment_cutoff(), Message.moment_unlisted())) {
    if (R.Moments.empty() ? TimeNs != 0 : TimeNs <= R.Moments.back().TimeNs)
      return false;
    R.Moments.push_back({TimeNs, Bytes, Cutoff, Unlisted});
  }
  for (const proto::NamedThreads &T : Message.threads())
    R.Threads.push_back({T.name(), T.allocations(), T.bytes(), T.live_objects(),
                         T.live_bytes()});
  return true;
}

bool heapprof::readSurveys(const proto::Runs &Table,
                           MutableArrayRef<Run> Runs) {
  if (Table.survey().empty())
    return true;
  return std::cmp_equal(Table.survey_size(), Runs.size()) &&
         all_of(zip_equal(Table.survey(), Runs), [](auto Row) {
           return read(std::get<0>(Row), std::get<1>(Row));
         });
}
