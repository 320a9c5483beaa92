//===- Caveats.cpp - Why figures are incomplete ---------------------------===//

#include "runtime/output/Caveats.h"

#include "runtime/output/CountedLibraries.h"
#include "runtime/stacks/ContextChooser.h"
#include "runtime/support/Arena.h"
#include "runtime/support/Diagnostics.h"
#include "runtime/tracking/CountingPolicy.h"

#include <atomic>
#include <new>

namespace heapprof::rt {

namespace {
struct Entry {
  Caveat Value;
  const Entry *Older;
};
} // namespace

constexpr size_t MaxCaveats = 32;

static std::atomic<const Entry *> Newest;

void Caveats::add(std::string_view Kind, const Message &New) {
  size_t Count = 0;
  for (const Entry *Each = Newest; Each; Each = Each->Older)
    if (Each->Value.Message == New || ++Count == MaxCaveats)
      return;
  if (ArePrinted)
    say("warning: ", New);

  struct Storage {
    Message Copy;
    Entry Link;
  };
  auto *Kept = new (mapOrDie(sizeof(Storage))) Storage{New, {}};
  Kept->Link = {{Kind, Kept->Copy}, Newest};
  while (!Newest.compare_exchange_weak(Kept->Link.Older, &Kept->Link)) {
  }
}

bool Caveats::anyAreOfUntrackedBlocks() {
  const Entry *Each = Newest;
  while (Each && !Each->Value.Kind.starts_with("untracked_"))
    Each = Each->Older;
  return Each != nullptr;
}

std::span<const Caveat> Caveats::forDump(bool CensusIsExact) {
  static Caveat All[MaxCaveats + 5];
  size_t Count = 0;
  for (const Entry *Each = Newest; Each && Count < MaxCaveats;
       Each = Each->Older)
    All[Count++] = Each->Value;
  if (CountedLibraries::areAny())
    All[Count++] = {"only_libraries", CountedLibraries::describe()};
  if (ThePolicy->hasRunOutOfRoom())
    All[Count++] = {"uncounted_library",
                    "the heap is spread over more address space than detail "
                    "mode can count, so some objects lack their accesses; "
                    "build the library with plain -fheap-profile"};
  if (ThePolicy->mayHaveRaced())
    All[Count++] = {
        "shared_counters",
        "some threads shared counters, so access counts may be off where "
        "several threads used the same data at once; build with "
        "-fheap-profile-update=atomic to count those exactly"};
  if (ContextChooser::isShortening())
    All[Count++] = {"recursion_shortened",
                    "recursion made so many stacks that the later ones lack "
                    "frames in their middle; raise fold_after in "
                    "HEAPPROF_OPTIONS to keep those"};
  if (!CensusIsExact)
    All[Count++] = {"stuck_thread",
                    "a thread stayed within malloc or free throughout a dump, "
                    "so a few objects may be missing or counted twice"};
  return {All, Count};
}

} // namespace heapprof::rt
