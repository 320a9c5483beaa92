//===- Process.cpp - Another process, as /proc shows it -------------------===//

#include "tools/profdata-heap/attach/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::attach;

static std::string pathOf(pid_t Thread, StringRef Name) {
  return ("/proc/" + Twine(Thread) + "/" + Name).str();
}

static std::string readFile(const Twine &Path) {
  const auto File = MemoryBuffer::getFileAsStream(Path);
  return File ? (*File)->getBuffer().str() : "";
}

std::string attach::readProcFile(pid_t Thread, StringRef Name) {
  return readFile(pathOf(Thread, Name));
}

ThreadStatus::ThreadStatus(pid_t Thread)
    : Lines("\n" + readProcFile(Thread, "status")) {}

StringRef ThreadStatus::text(StringRef Key) const {
  const StringRef Rest =
      StringRef(Lines).split(("\n" + Key + ":").str()).second;
  return Rest.split('\n').first.trim();
}

uint64_t ThreadStatus::number(StringRef Key) const {
  uint64_t Value = 0;
  return text(Key).consumeInteger(10, Value) ? 0 : Value;
}

bool ThreadStatus::isAlive() const {
  const StringRef State = text("State");
  return !State.empty() && State[0] != 'Z' && State[0] != 'X';
}

static std::vector<pid_t> threadsOf(pid_t Id) {
  std::vector<pid_t> All;
  std::error_code Failed;
  for (sys::fs::directory_iterator Each(pathOf(Id, "task"), Failed), End;
       !Failed && Each != End; Each.increment(Failed))
    if (pid_t Thread = 0; to_integer(sys::path::filename(Each->path()), Thread))
      All.push_back(Thread);
  return All;
}

std::vector<pid_t> attach::descendantsOf(pid_t Id) {
  std::vector<pid_t> Family = {Id};
  for (size_t Next = 0; Next < Family.size(); ++Next)
    for (const pid_t Thread : threadsOf(Family[Next])) {
      const std::string Children =
          readProcFile(Thread, "task/" + std::to_string(Thread) + "/children");
      for (const StringRef Word : split(Children, ' '))
        if (pid_t Child = 0; to_integer(Word, Child))
          Family.push_back(Child);
    }
  Family.erase(Family.begin());
  return Family;
}

Process::Descriptor::~Descriptor() { close(Number); }

Expected<Process> Process::open(pid_t Id) {
  const ThreadStatus Status(Id);
  if (Id <= 0 || Status.number("Tgid") == 0)
    return createStringError("there is no process " + Twine(Id));
  Process P(static_cast<pid_t>(Status.number("Tgid")));
  P.Name = ThreadStatus(P.Id).text("Name");
  if (P.Id == getpid())
    return P.error("is this tool itself");
  const pid_t Thread = P.anyThread();
  if (!ThreadStatus(Thread).isAlive())
    return P.error("has ended");
  if (ThreadStatus(Thread).text("VmSize").empty())
    return P.error("has no program: it is the kernel's, or is ending");

  const int Memory = ::open(pathOf(Thread, "mem").c_str(), O_RDWR | O_CLOEXEC);
  if (Memory < 0)
    return P.refusal();
  P.Memory = std::make_unique<Descriptor>(Memory);
  for (const Mapping &Each : P.mappings())
    if (Each.Name == "[stack]")
      P.SomeAddress = Each.End - 1;
  return P;
}

Error Process::error(const Twine &Text) const {
  return createStringError("process " + Twine(Id) + " (" + Name + ") " + Text);
}

Error Process::refusal() const {
  const auto Because = [&](const Twine &Reason) {
    return error("may not be traced, as " + Reason);
  };
  const std::string Scope = readFile("/proc/sys/kernel/yama/ptrace_scope");
  if (Scope == "3\n")
    return Because("kernel.yama.ptrace_scope is 3, which holds until a reboot; "
                   "start the program under 'profdata-heap record'");
  if (geteuid() != 0) {
    const uint64_t Owner = ThreadStatus(Id).number("Uid");
    struct stat File = {};
    if (Owner != getuid())
      return Because("it belongs to user " + Twine(Owner) +
                     "; run this as that user, or with sudo");
    // The kernel gives such a process's files to root.
    if (stat(pathOf(Id, "mem").c_str(), &File) == 0 && File.st_uid != Owner)
      return Because("it is not dumpable: it is set-uid, has changed its user, "
                     "or has called prctl(PR_SET_DUMPABLE, 0); run this with "
                     "sudo");
    if (Scope == "1\n" || Scope == "2\n")
      return Because("kernel.yama.ptrace_scope is " + StringRef(Scope).trim() +
                     "; run this with sudo, or allow it with 'sudo sysctl "
                     "kernel.yama.ptrace_scope=0'");
  }
  return Because("the system forbids ptrace; run this with the capability "
                 "CAP_SYS_PTRACE, which a container gets from "
                 "--cap-add=SYS_PTRACE, and check SELinux or AppArmor");
}

bool Process::isStopped() const {
  return ThreadStatus(anyThread()).text("State").starts_with("T");
}

std::vector<pid_t> Process::threads() const { return threadsOf(Id); }

pid_t Process::anyThread() const {
  if (!ThreadStatus(Id).isAlive())
    for (const pid_t Thread : threads())
      if (ThreadStatus(Thread).isAlive())
        return Thread;
  return Id;
}

std::vector<Mapping> Process::mappings() const {
  std::vector<Mapping> All;
  const std::string Maps = readProcFile(anyThread(), "maps");
  for (const StringRef Line : split(Maps, '\n')) {
    // The range, permissions, offset, device, inode and name.
    SmallVector<StringRef, 6> Fields;
    Line.split(Fields, ' ', /*MaxSplit=*/5);
    Mapping New;
    if (Fields.size() < 5 ||
        !to_integer(Fields[0].split('-').first, New.Begin, 16) ||
        !to_integer(Fields[0].split('-').second, New.End, 16) ||
        !to_integer(Fields[2], New.Offset, 16))
      continue;
    New.Name = Fields.size() > 5 ? Fields[5].trim() : "";
    All.push_back(std::move(New));
  }
  return All;
}

std::string Process::root() const { return pathOf(anyThread(), "root"); }

bool Process::sharesOurMounts() const {
  return sys::fs::equivalent(root(), "/") &&
         sys::fs::equivalent(pathOf(anyThread(), "ns/mnt"),
                             "/proc/self/ns/mnt");
}

bool Process::claim() const {
  return flock(Memory->Number, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

bool Process::readBytes(uint64_t Address, void *Data, size_t Size) const {
  for (size_t Done = 0; Done < Size;) {
    const ssize_t Part = pread(Memory->Number, static_cast<char *>(Data) + Done,
                               Size - Done, static_cast<off_t>(Address + Done));
    if (Part <= 0)
      return false;
    Done += Part;
  }
  return true;
}

bool Process::writeBytes(uint64_t Address, StringRef Bytes) const {
  return pwrite(Memory->Number, Bytes.data(), Bytes.size(),
                static_cast<off_t>(Address)) == std::ssize(Bytes);
}

std::string Process::readString(uint64_t Address) const {
  char Text[512] = {};
  std::ignore =
      pread(Memory->Number, Text, sizeof Text - 1, static_cast<off_t>(Address));
  return Text;
}
