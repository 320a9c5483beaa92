//===- Run.cpp - The current run and its dumps ----------------------------===//

#include "runtime/output/Run.h"

#include "runtime/os/Modules.h"
#include "runtime/output/CountedLibraries.h"
#include "runtime/output/OutputPath.h"
#include "runtime/output/RawWriter.h"
#include "runtime/output/Service.h"
#include "runtime/output/Snapshot.h"
#include "runtime/support/Diagnostics.h"
#include "runtime/support/Lock.h"
#include "runtime/support/Options.h"
#include "runtime/survey/History.h"
#include "runtime/tracking/Alarm.h"
#include "runtime/tracking/Tracker.h"
#include "runtime/tracking/World.h"

#include <cerrno>
#include <csignal>
#include <cstdio>

namespace heapprof::rt::run {

using os::Clock;
using os::File;
using os::FileKind;

/// Guards all of the below, and the right to stop the world. Paths are static
/// because a dump may be taken on a small stack.
static Lock RunLock;
static raw::Run Current;
static Clock::Ticks StartTime;
static PathText StartFolder;
static PathText Destination;
/// Destination is not a name that someone else could have guessed.
static bool UserChoseDestination;
/// A later dump of the run may take the place of an earlier one.
static bool MayReplace;
static bool Ended;
/// The errno value of the last dump of the run, if there was one.
static std::optional<int> LastOutcome;

namespace {
/// Holds RunLock. The holder takes no signals, so a handler never waits for its
/// own thread.
class [[nodiscard]] RunGuard {
public:
  explicit RunGuard(long Microseconds = os::Forever)
      : Holds(RunLock.lockWithin(Microseconds)) {}
  RunGuard(const RunGuard &) = delete;
  RunGuard &operator=(const RunGuard &) = delete;
  ~RunGuard() {
    if (Holds)
      RunLock.unlock();
    os::restoreSignalsAfterWriting(Mask);
  }

  explicit operator bool() const { return Holds; }

private:
  os::SignalMask Mask = os::blockAllSignals();
  bool Holds;
};
} // namespace

static void begin() {
  Current = {};
  os::fillWithRandomBits(Current.Id);
  Current.Pid = os::processId();
  Current.Rank = TheOptions.Rank ? static_cast<int64_t>(*TheOptions.Rank)
                                 : raw::Run::NoRank;
  StartTime = Clock::now();
  Tracker::restartTimeline(StartTime);
  TheHistory.restart(StartTime);
  Ended = false;
  LastOutcome.reset();
}

/// For a thread within a World::Update, which must not wait for RunLock.
template <typename Function> static void ifNotDumping(Function Work) {
  // In a sandbox, `malloc` makes no system call that an allocator would not.
  if (!os::isInSandbox()) {
    if (const RunGuard Guard(0); Guard)
      Work();
  } else if (RunLock.lockWithin(0)) {
    Work();
    RunLock.unlock();
  }
}

static void onAlarm(Clock::Ticks Due) {
  std::atomic_ref(TheService.HasChanged) = 1;
  ifNotDumping([=] { TheHistory.catchUp(Due); });
}

static void beforeRelease(uint64_t Bytes) {
  if (TheHistory.wantsReadingBefore(Bytes))
    ifNotDumping([] { TheHistory.readBeforeRelease(); });
}

void start() {
  char Folder[MaxPathSize];
  if (os::currentFolder(Folder, sizeof Folder))
    StartFolder.assign(Folder, Folder[1] != '\0' ? "/" : "");
  if (const std::optional<char> Letter = findUnknownSequence(TheOptions.Output))
    say("warning: '%", *Letter,
        "' in the output's name has no meaning, and "
        "stays as it is; there are %e, %h, %n, %p, %r, %t and %%");
  Contexts::start();
  TheThreadNames.setInitial(fileNameOf(os::executedName()).data());
  TheAlarm.start(onAlarm, beforeRelease);
  begin();
  if (TheOptions.Enabled)
    TheService.Now = live::State::Profiling;
}

static void chooseDestination(const char *Path, const PathFields &Fields) {
  MayReplace = Path || !namesEachDump(TheOptions.Output);
  if (Path) {
    Destination.assign(Path);
  } else {
    const std::string_view Pattern = TheOptions.Output;
    Destination.assign(Pattern.starts_with('/') ? std::string_view()
                                                : StartFolder);
    appendExpanded(Destination, Pattern, Fields);
  }
  if (!fileNameOf(Destination).empty() &&
      os::kindOfFile(Destination.cString()) == FileKind::Folder)
    Destination.append('/');
  UserChoseDestination = !fileNameOf(Destination).empty();
  if (!UserChoseDestination)
    appendExpanded(Destination, DefaultPattern, Fields);
}

/// Returns 0, or the errno value for the first folder that is still missing.
static int createFolders(std::string_view Path) {
  static PathText Folder;
  Folder.assign();
  for (const char Character : folderOf(Path)) {
    if (Folder.append(Character); Character != '/')
      continue;
    if (const int Error = os::createFolder(Folder.cString());
        Error != 0 && Error != EEXIST &&
        os::kindOfFile(Folder.cString()) == FileKind::Missing)
      return Error;
  }
  return 0;
}

/// Renames a finished file to Destination, or to the first numbered name after
/// it that holds nothing of anyone else's. Updates Destination to match.
static int publish(const char *Finished) {
  static PathText Plain;
  Plain.assign(Destination);
  for (uint64_t Number = 1; !Destination.wasCut(); ++Number) {
    const char *Name = Destination.cString();
    const int Error = os::renameUnlessTaken(Finished, Name);
    if (Error != EEXIST)
      return Error;
    const FileKind Kind = os::kindOfFile(Name);
    if (Kind == FileKind::Empty ||
        (Kind == FileKind::Regular && MayReplace && isDumpOf(Current, Name)))
      return os::renameReplacing(Finished, Name);
    numberPath(Destination, Plain, Number);
  }
  return ENAMETOOLONG;
}

/// Returns 0 or an errno value.
static int save(const Snapshot &Figures, const PathFields &Fields) {
  const auto WriteTo = [&](File Out) {
    int Error = Out.openError();
    if (Error == 0)
      Error = writeRawProfile(Out, Current, Fields.Program, Fields.Host,
                              Figures, Caveats::forDump(Figures.isExact()));
    return Error != 0 ? Error : Out.close();
  };

  if (Destination.wasCut())
    return ENAMETOOLONG;
  if (UserChoseDestination &&
      os::kindOfFile(Destination.cString()) == FileKind::Stream)
    return WriteTo(File::openToWrite(Destination.cString()));

  static PathText Temporary;
  uint64_t Random[2];
  os::fillWithRandomBits(Random);
  Temporary.assign(folderOf(Destination), ".heapprof.", Random[0] ^ Random[1],
                   ".tmp");
  if (Temporary.wasCut())
    return ENAMETOOLONG;
  int Error = WriteTo(File::createNew(Temporary.cString()));
  if (Error == ENOENT) {
    Error = createFolders(Temporary);
    if (Error == 0)
      Error = WriteTo(File::createNew(Temporary.cString()));
  }
  if (Error == 0)
    Error = publish(Temporary.cString());
  if (Error != 0)
    os::removeFile(Temporary.cString());
  return Error;
}

static int saveInMemory(const Snapshot &Figures, const PathFields &Fields,
                        live::Dump &Profile) {
  Contexts::resolvePaths();
  const File Out = File::createInMemory();
  int Error = Out.openError();
  if (Error == 0)
    Error = writeRawProfile(Out, Current, Fields.Program, Fields.Host, Figures,
                            Caveats::forDump(Figures.isExact()));
  return Error != 0 ? Error : Out.map(Profile.Address, Profile.Size);
}

/// Returns 0 or an errno value.
static int writeDump(Occasion Why, const char *Path,
                     const ExitingThread *Exiting,
                     live::Dump *InMemory = nullptr) {
  if (Caveats::BeforeDump)
    Caveats::BeforeDump();
  const Snapshot Figures(Exiting);
  Current.DumpNumber += InMemory ? 0 : 1;
  Current.DurationNs = Clock::toNanoseconds(Figures.Time - StartTime);
  Current.PeakBytes = Figures.PeakBytes;
  Current.Flags = (ThePolicy->countsAccesses() ? raw::Run::CountsAccesses : 0) |
                  CountedLibraries::flagsOfRun() |
                  (Sampler::isActive() ? raw::Run::Sampled : 0) |
                  (Why == Occasion::Exit ? raw::Run::Exited : 0) |
                  (Figures.Scanned ? raw::Run::Scanned : 0) |
                  (Figures.SawPages ? raw::Run::SawPages : 0) |
                  (os::isSingleThreaded() ? raw::Run::OneThread : 0);

  char Host[128];
  os::hostName(Host, sizeof Host);
  const PathFields Fields = {fileNameOf(Contexts::Modules[0].Path),
                             Host,
                             Current.Pid,
                             TheOptions.Rank,
                             Current.DumpNumber,
                             os::secondsSinceEpoch()};
  if (InMemory)
    return os::callWithDescriptors(
        [&] { return saveInMemory(Figures, Fields, *InMemory); });
  chooseDestination(Path, Fields);
  const int Error = os::callWithDescriptors([&] {
    Contexts::resolvePaths();
    return save(Figures, Fields);
  });
  const bool IsNews = Why != Occasion::Interval || LastOutcome != Error;
  if (IsNews && Error != 0)
    say("error: cannot write the profile ", Destination, ": ",
        os::describeError(Error));
  else if (IsNews && !TheOptions.Quiet)
    say("wrote ", Destination);
  return Error;
}

static bool isEnding(Occasion Why) {
  return Why == Occasion::MayExit || Why == Occasion::End ||
         Why == Occasion::Exit;
}

static bool dump(Occasion Why, const char *Path, const ExitingThread *Exiting) {
  // A child that no fork handler saw, as after vfork, has its parent's figures.
  if (!TheOptions.Enabled || os::processId() != Current.Pid)
    return false;
  // A program that is to die or be replaced does not wait for ever.
  const RunGuard Guard(Why == Occasion::End || Why == Occasion::MayExit
                           ? File::StallMicroseconds
                           : os::Forever);
  if (!Guard) {
    say("error: cannot write the profile, as an earlier dump does not end");
    return false;
  }
  if (Ended && Why != Occasion::Request)
    return false;
  if (!TheOptions.DumpAtExit && isEnding(Why)) {
    Ended = Why != Occasion::MayExit;
    return true;
  }

  live::Dump Profile = {};
  LastOutcome = writeDump(Why, Path, Exiting, HandOver ? &Profile : nullptr);
  if (HandOver && LastOutcome == 0)
    HandOver(Profile);
  // If this failed, another ending may yet succeed.
  Ended |= LastOutcome == 0 && (Why == Occasion::End || Why == Occasion::Exit);
  return LastOutcome == 0;
}

bool dump(Occasion Why, const char *Path) { return dump(Why, Path, nullptr); }

int dumpToMemory(live::Dump &Profile) {
  if (!TheOptions.Enabled || os::processId() != Current.Pid)
    return ENODATA;
  const RunGuard Guard(0);
  if (!Guard)
    return EAGAIN;
  std::atomic_ref(TheService.HasChanged) = 0;
  TheAlarm.set(std::min(TheAlarm.due(), Clock::now()));
  const int Error = writeDump(Occasion::Request, nullptr, nullptr, &Profile);
  // The tool has blocked the signal that comes with this, and not the program.
  if (Error == EFBIG)
    os::restoreSignalsAfterWriting(~os::maskOf(SIGXFSZ));
  return Error;
}

void betweenDumps(void (*Work)()) {
  const RunGuard Guard;
  Work();
}

[[gnu::noinline]] static void dumpForHandler() {
  // `exit` would do just this next. It may need a thread that the scan is about
  // to pause, such as one that drains a pipe.
  if (TheOptions.DumpAtExit && TheOptions.LeakScan && !os::isSingleThreaded())
    fcloseall();
  const Thread *Own = Thread::attached();
  const ExitingThread Exiting = {arch::Frame::ofCaller(),
                                 Own ? Own->Stack : os::currentStack(0)};
  dump(Occasion::Exit, nullptr, &Exiting);
}

[[gnu::noinline, clang::disable_tail_calls]] void dumpAtExit() {
  __builtin_unwind_init();
  dumpForHandler();
}

void carryOn() {
  const RunGuard Guard;
  Ended = false;
}

void reset() {
  const RunGuard Guard;
  TheWorld.stop();
  TheTracker.reset();
  Snapshot::noteForgottenBlocks();
  begin();
  TheWorld.resume();
}

void whileStopped(void (*Work)(void *), void *Argument) {
  const RunGuard Guard;
  TheWorld.stop();
  Work(Argument);
  TheWorld.resume();
}

void resolveModulePaths() {
  if (!Contexts::hasRelativePaths())
    return;
  if (const RunGuard Guard(File::StallMicroseconds); Guard)
    os::callWithDescriptors([] {
      Contexts::resolvePaths();
      return 0;
    });
}

void afterForkInChild() {
  RunLock.breakAfterFork();
  const RunGuard Guard;
  TheTracker.restartAfterFork();
  begin();
}

} // namespace heapprof::rt::run
