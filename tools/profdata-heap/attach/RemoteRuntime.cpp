//===- RemoteRuntime.cpp - The runtime in another process -----------------===//

#include "tools/profdata-heap/attach/RemoteRuntime.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include <dlfcn.h>
#include <sys/mman.h>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::attach;

constexpr std::chrono::seconds PatienceOfChanges(20);

std::optional<RemoteRuntime> RemoteRuntime::find(const Process &Target) {
  std::optional<RemoteRuntime> Idle;
  for (const Module &Each : Module::listOf(Target)) {
    const uint64_t Note = Each.findNote(live::NoteType);
    if (Note == 0)
      continue;
    const RemoteRuntime Found(Target,
                              Note + Target.read<int32_t>(Note).value_or(0));
    const live::Service Service = Found.service();
    if (Service.Version != live::Version)
      continue;
    if (Service.Now != live::State::Off)
      return Found;
    if (Each.addressOf(HEAPPROF_SERVE_UNDER_LOCK) != 0)
      Idle = Found;
  }
  return Idle;
}

namespace {
/// Calls the functions of libc that load a library.
class LibraryLoader {
public:
  LibraryLoader(const Process &Target, const Module &Libc,
                BorrowedThread &Thread, const SafePoints &Points)
      : Target(Target), Libc(Libc), Thread(Thread), Points(Points) {}

  /// Returns dlerror's message or the empty string, unless it must try again.
  std::optional<std::string> load(StringRef Library) {
    const std::optional<uint64_t> Errno = call("__errno_location");
    if (!Errno)
      return std::nullopt;
    const int SavedErrno = Target.read<int>(*Errno).value_or(0);
    std::optional<std::string> Failure = "it cannot see the file";
    if (sys::fs::equivalent(Library, Target.root() + Library))
      Failure = open(Library.str());
    if (Failure && !Failure->empty())
      Failure = openCopy(Library);
    Target.write(*Errno, SavedErrno);
    return Failure;
  }

private:
  std::optional<uint64_t> call(StringRef Name,
                               ArrayRef<uint64_t> Arguments = {}) {
    return Thread.call(Libc.addressOf(Name), Arguments,
                       [&](const SystemCall &First) {
                         return Points.waitsForLoader(Thread, First);
                       });
  }
  uint64_t place(const std::string &Text) {
    return Thread.place({Text.c_str(), Text.size() + 1});
  }

  std::optional<std::string> open(const std::string &Path) {
    const std::optional<uint64_t> Handle =
        call("dlopen", {place(Path), RTLD_NOW});
    if (Handle != 0)
      return Handle ? std::optional("") : std::nullopt;
    std::string Message = Target.readString(call("dlerror").value_or(0));
    // This frees the message.
    call("dlerror");
    return Message;
  }

  /// For a process in a container, or of a user who may not read our file.
  std::optional<std::string> openCopy(StringRef Library) {
    const auto File = static_cast<int>(
        call("memfd_create", {place("libheapprof_attach.so"), MFD_CLOEXEC})
            .value_or(-1));
    if (File < 0)
      return "it can neither read the file nor be given a copy";
    const std::string Number = std::to_string(File);
    const std::error_code Cause = sys::fs::copy_file(
        Library, "/proc/" + Twine(Thread.id()) + "/fd/" + Number);
    // The loader knows a library by its name, so this is spelled as the program
    // would not spell one of its own.
    const std::optional<std::string> Failure =
        Cause ? Cause.message() : open("/proc/self/./fd/./" + Number);
    call("close", {static_cast<uint64_t>(File)});
    return Failure;
  }

  const Process &Target;
  const Module &Libc;
  BorrowedThread &Thread;
  const SafePoints &Points;
};
} // namespace

Expected<RemoteRuntime>
RemoteRuntime::load(const Process &Target, Injector &Calls, StringRef Library) {
  const std::vector<Module> Modules = Module::listOf(Target);
  const Module *Libc = findDefiner(Modules, "gnu_get_libc_version");
  if (!Libc)
    return Target.error("has ended");
  std::optional<std::string> Failure;
  if (Error E = Calls.run(
          Needs::AllocatorAndLoader, PatienceOfChanges,
          [&](BorrowedThread &Thread, const SafePoints &Points) {
            Failure =
                LibraryLoader(Target, *Libc, Thread, Points).load(Library);
            return Failure.has_value();
          }))
    return E;
  if (std::optional<RemoteRuntime> Loaded = find(Target))
    return *Loaded;
  if (Target.hasEnded())
    return Target.error("has ended");
  return Target.error("cannot load '" + Library + "': " + Failure.value_or(""));
}

live::Service RemoteRuntime::service() const {
  return Target->read<live::Service>(Address).value_or(live::Service{});
}

void RemoteRuntime::setRecorder(pid_t Recorder) const {
  Target->write<uint64_t>(Address + offsetof(live::Service, Recorder),
                          Recorder);
}

bool RemoteRuntime::ask(BorrowedThread &Thread, const SafePoints &Points,
                        live::Request &Asked) const {
  const uint64_t Place =
      Thread.place({reinterpret_cast<const char *>(&Asked), sizeof Asked});
  const auto Serve = reinterpret_cast<uint64_t>(service().Serve);
  if (Serve == 0 || !Thread.call(Serve, {Place}, [&](const SystemCall &First) {
        return Points.waitsForLoader(Thread, First);
      }))
    return false;
  const std::optional<live::Request> Answer =
      Target->read<live::Request>(Place);
  if (!Answer || Answer->Error == EAGAIN)
    return false;
  Asked = *Answer;
  return true;
}

Error RemoteRuntime::change(Injector &Calls, live::Request &Asked) const {
  return Calls.run(Needs::AllocatorAndLoader, PatienceOfChanges,
                   [&](BorrowedThread &Thread, const SafePoints &Points) {
                     // The call would wait for a process that waits for us.
                     takeLastDump();
                     return ask(Thread, Points, Asked);
                   });
}

Expected<uint64_t>
RemoteRuntime::attach(Injector &Calls,
                      std::optional<uint64_t> SampleBytes) const {
  live::Request Asked = {.What = live::Action::Attach,
                         .SampleBytes = SampleBytes.value_or(0)};
  if (Error E = change(Calls, Asked))
    return E;
  if (Asked.Error == EINVAL && !SampleBytes)
    return attach(Calls, Asked.SampleBytes);
  if (Asked.Error == EINVAL)
    return Target->error("was first attached to with --sample-bytes=" +
                         Twine(Asked.SampleBytes) +
                         ", which cannot change; pass that");
  if (Asked.Error != 0)
    return Target->error("cannot have its calls of malloc redirected: " +
                         sys::StrError(Asked.Error));
  return Asked.SampleBytes;
}

Error RemoteRuntime::detach(Injector &Calls) const {
  live::Request Asked = {live::Action::Detach};
  Error E = change(Calls, Asked);
  if (!Target->hasEnded())
    return E;
  consumeError(std::move(E));
  return Error::success();
}

std::string RemoteRuntime::copy(live::Dump Profile) const {
  // The size is the process's word, so memory is taken only as it proves true.
  constexpr uint64_t Step = uint64_t{16} << 20;
  std::string Bytes;
  while (Bytes.size() < Profile.Size) {
    const size_t Done = Bytes.size();
    Bytes.resize(std::min(Profile.Size, Done + Step));
    if (!Target->readBytes(Profile.Address + Done, &Bytes[Done],
                           Bytes.size() - Done))
      return "";
  }
  return Bytes;
}

Expected<std::string> RemoteRuntime::dump(Injector &Calls,
                                          std::chrono::seconds Patience,
                                          function_ref<bool()> IsMoot) const {
  live::Request Asked = {live::Action::Dump};
  std::string Bytes;
  const auto Take = [&](BorrowedThread &Thread, const SafePoints &Points) {
    Asked.What = live::Action::Dump;
    if (!ask(Thread, Points, Asked))
      return false;
    if (Asked.Error != 0)
      return true;
    Bytes = copy(Asked.Profile);
    Asked.What = live::Action::Release;
    ask(Thread, Points, Asked);
    return !Bytes.empty();
  };
  if (Error E = Calls.run(Needs::WhatHandlersMay, Patience, Take, IsMoot))
    return E;
  if (Asked.Error == ENODATA)
    return Target->error("is no longer being profiled");
  if (Asked.Error != 0)
    return Target->error("cannot write its profile: " +
                         sys::StrError(Asked.Error));
  return Bytes;
}

std::string RemoteRuntime::takeLastDump() const {
  if (service().HasLastDump == 0)
    return "";
  std::string Bytes = copy(service().LastDump);
  Target->write<uint64_t>(Address + offsetof(live::Service, HasLastDump), 0);
  return Bytes;
}
