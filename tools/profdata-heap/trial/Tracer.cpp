//===- Tracer.cpp - Read memory as processes exit -------------------------===//

#include "tools/profdata-heap/trial/Tracer.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <sys/ptrace.h>
#include <sys/wait.h>

using namespace llvm;
using namespace heapprof::trial;

/// Returns the empty string if the file cannot be read.
static std::string readProcFile(pid_t Thread, StringRef Name) {
  const auto File =
      MemoryBuffer::getFileAsStream("/proc/" + Twine(Thread) + "/" + Name);
  return File ? (*File)->getBuffer().str() : "";
}

/// The rest of the line of a status file that \p Key begins.
static StringRef fieldOf(StringRef Status, StringRef Key) {
  return Status.split(Key).second.split('\n').first.trim();
}

/// Returns 0 if the field is missing.
static uint64_t numberOf(StringRef Status, StringRef Key) {
  uint64_t Value = 0;
  return fieldOf(Status, Key).consumeInteger(10, Value) ? 0 : Value;
}

static Linkage linkageOf(StringRef Maps) {
  for (const StringRef Library :
       {"/libheapprof_mimalloc.so", "/libheapprof_jemalloc.so",
        "/libheapprof_system.so", "/libheapprof_linked.so"})
    if (Maps.contains(Library))
      return Linkage::HintedLibrary;
  const bool HasLibraries = Maps.contains(".so.") || Maps.contains(".so\n");
  return Maps.empty() || HasLibraries ? Linkage::Dynamic : Linkage::Static;
}

std::error_code Tracer::attach(pid_t Process) {
  constexpr long Options = PTRACE_O_TRACEEXIT | PTRACE_O_TRACEEXEC |
                           PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK |
                           PTRACE_O_TRACEVFORK;
  if (ptrace(PTRACE_SEIZE, Process, nullptr, Options) != 0)
    return errnoAsErrorCode();
  return {};
}

void Tracer::readMemory(pid_t Thread) {
  const std::string Status = readProcFile(Thread, "status");
  const auto Process = static_cast<pid_t>(numberOf(Status, "\nTgid:"));
  const uint64_t PeakKiB = numberOf(Status, "\nVmHWM:");
  const uint64_t FinalKiB = numberOf(Status, "\nVmRSS:");
  if (PeakKiB == 0 || FinalKiB == 0)
    return;
  const auto [Entry, IsNew] = Latest.try_emplace(Process);
  ProcessMemory &Memory = Entry->second;
  if (IsNew)
    Memory.Linked = linkageOf(readProcFile(Thread, "maps"));
  if (IsNew || Thread == Process)
    Memory.Name = fieldOf(Status, "Name:");
  Memory.PeakBytes = std::max(Memory.PeakBytes, PeakKiB * 1024);
  Memory.FinalBytes = FinalKiB * 1024;
}

void Tracer::handle(pid_t Thread, int Status) {
  if (!WIFSTOPPED(Status)) {
    // The end of a main thread is reported only once all others have gone.
    if (const auto Entry = Latest.find(Thread); Entry != Latest.end()) {
      Ended.push_back(std::move(Entry->second));
      Latest.erase(Entry);
    }
    return;
  }

  ++Stops;
  long Signal = 0;
  switch (Status >> 16) {
  case 0:
    Signal = WSTOPSIG(Status);
    break;
  case PTRACE_EVENT_EXIT:
    readMemory(Thread);
    break;
  case PTRACE_EVENT_EXEC:
    Latest.erase(Thread);
    break;
  case PTRACE_EVENT_STOP:
    // A process that job control has stopped must stay so until SIGCONT.
    if (WSTOPSIG(Status) != SIGTRAP) {
      ptrace(PTRACE_LISTEN, Thread, nullptr, nullptr);
      return;
    }
    break;
  default:
    break;
  }
  // This fails only if the thread was killed meanwhile, which wait() reports.
  ptrace(PTRACE_CONT, Thread, nullptr, Signal);
}
