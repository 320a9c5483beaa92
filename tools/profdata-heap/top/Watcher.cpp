//===- Watcher.cpp - Takes the dumps of a live view -----------------------===//

#include "tools/profdata-heap/top/Watcher.h"
#include "profile/analysis/Names.h"
#include "profile/import/RawImporter.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace heapprof;
using namespace heapprof::attach;
using namespace heapprof::top;
using namespace std::chrono_literals;

namespace {
/// Looks each address up once, however many dumps have it.
class CachingSymbolizer final : public Symbolizer {
public:
  explicit CachingSymbolizer(std::unique_ptr<Symbolizer> Source)
      : Source(std::move(Source)) {}

  std::vector<SourceFrame> symbolize(const ModuleId &Module,
                                     uint64_t Address) override {
    const auto [Entry, IsNew] = Known[Module].try_emplace(Address);
    if (IsNew)
      Entry->second = Source->symbolize(Module, Address);
    return Entry->second;
  }

private:
  std::unique_ptr<Symbolizer> Source;
  std::map<ModuleId, std::unordered_map<uint64_t, std::vector<SourceFrame>>>
      Known;
};
} // namespace

bool Watcher::hasEnded() const {
  return Target ? !ThreadStatus(Target->anyThread()).isAlive()
                : !ThreadStatus(Pid).isAlive();
}

Error Watcher::connect() {
  Runtime.reset();
  Calls.reset();
  Expected<Process> Opened = Process::open(Pid);
  if (!Opened)
    return Opened.takeError();
  Target = std::make_unique<Process>(std::move(*Opened));
  const std::optional<RemoteRuntime> Found = RemoteRuntime::find(*Target);
  if (!Found || Found->service().Now == live::State::Off)
    return Target->error("is not being profiled; run 'profdata-heap record "
                         "--pid=" +
                         Twine(Pid) + "' in another terminal first");
  // Each would take the other's stops for the end of a wait, and between them
  // they would start its timeout again for ever.
  if (!Target->claim())
    return Target->error("is already being watched by another 'profdata-heap "
                         "top'; quit that first");
  Expected<Injector> New = Injector::create(*Target, IgnoresSeccomp);
  if (!New)
    return New.takeError();
  Calls = std::make_unique<Injector>(std::move(*New));
  Runtime = std::make_unique<RemoteRuntime>(*Found);
  if (!Symbols)
    Symbols = std::make_unique<CachingSymbolizer>(createElfSymbolizer(
        {{}, Target->sharesOurMounts() ? "" : Target->root()},
        [this](const std::string &Message) { Warnings.push_back(Message); }));
  return Error::success();
}

static Expected<View> viewOf(StringRef Dump, Symbolizer &Symbols) {
  Expected<RawFile> File = RawFile::parse(Dump);
  if (!File)
    return File.takeError();
  ProfileBuilder Builder;
  if (Error E = RawImporter(Builder, Symbols).add(*File))
    return E;
  return View::create(std::move(Builder).finish());
}

static std::string describeChildren(pid_t Parent) {
  constexpr size_t MaxNamed = 3;
  std::vector<std::string> Names;
  for (const pid_t Id : descendantsOf(Parent)) {
    const std::optional<Process> Child = expectedToOptional(Process::open(Id));
    const std::optional<RemoteRuntime> Found =
        Child ? RemoteRuntime::find(*Child) : std::nullopt;
    if (!Found || Found->service().Now == live::State::Off)
      continue;
    if (Names.size() == MaxNamed) {
      Names.emplace_back("...");
      break;
    }
    Names.push_back(std::to_string(Id) + " (" +
                    escapeForTerminal(Child->name()) + ")");
  }
  return Names.empty() ? ""
                       : "children are not counted; watch one with "
                         "'profdata-heap top PID': " +
                             join(Names, ", ");
}

Error Watcher::refresh() {
  if (!Runtime || Target->hasEnded() ||
      Runtime->service().Now == live::State::Off)
    if (Error E = connect())
      return E;
  if (Target->isStopped())
    return Target->error(IsStopped);
  NoteOnChildren = describeChildren(Target->id());
  const Clock::time_point Start = Clock::now();
  if (!Figures.isEmpty() && Runtime->service().HasChanged == 0 &&
      Calls->hasSleptSinceLastCall()) {
    Figures.noteIdle((Start - std::exchange(LastRefresh, Start)) / 1ns);
    return Error::success();
  }
  Expected<std::string> Dump = Runtime->dump(*Calls, 5s);
  if (!Dump)
    return Dump.takeError();
  LastRefresh = Clock::now();
  TimeOfDump = Calls->timeOfLastCall();
  Expected<View> Next = viewOf(*Dump, *Symbols);
  if (!Next)
    return Next.takeError();
  Figures.update(std::move(*Next));
  return Error::success();
}
