//===- Process.h - Another process, as /proc shows it -----------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_ATTACH_PROCESS_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_ATTACH_PROCESS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <optional>
#include <string>
#include <sys/types.h>
#include <vector>

namespace heapprof::attach {

struct Mapping {
  uint64_t Begin = 0;
  uint64_t End = 0;
  uint64_t Offset = 0;
  /// A path, a name such as "[stack]", or nothing.
  std::string Name;

  bool contains(uint64_t Address) const {
    return Begin <= Address && Address < End;
  }
};

/// A thread's status file.
class ThreadStatus {
public:
  explicit ThreadStatus(pid_t Thread);

  /// Empty if the field or the thread is missing.
  llvm::StringRef text(llvm::StringRef Key) const;
  uint64_t number(llvm::StringRef Key) const;
  bool isAlive() const;

private:
  std::string Lines;
};

/// Returns the empty string if the file cannot be read.
std::string readProcFile(pid_t Thread, llvm::StringRef Name);

/// Its children, then theirs, and so on.
std::vector<pid_t> descendantsOf(pid_t Id);

/// One program in one process: an `exec` ends it.
class Process {
public:
  /// Fails, with the reason and a remedy, unless this user may trace it.
  static llvm::Expected<Process> open(pid_t Id);

  pid_t id() const { return Id; }
  llvm::StringRef name() const { return Name; }
  /// "process 123 (name) <Text>"
  llvm::Error error(const llvm::Twine &Text) const;
  /// Explains why the kernel has refused to let us trace it.
  llvm::Error refusal() const;

  bool hasEnded() const { return !read<char>(SomeAddress); }
  /// Whether job control has stopped it.
  bool isStopped() const;
  std::vector<pid_t> threads() const;
  /// One that is alive, which the main thread need not be.
  pid_t anyThread() const;
  std::vector<Mapping> mappings() const;
  /// The folder in which its absolute paths begin.
  std::string root() const;
  bool sharesOurMounts() const;
  /// Returns false if another tool has claimed it. A claim ends with this
  /// object, or with the tool.
  bool claim() const;

  /// These also reach memory that the process itself may not write.
  bool readBytes(uint64_t Address, void *Data, size_t Size) const;
  bool writeBytes(uint64_t Address, llvm::StringRef Bytes) const;

  template <typename T> std::optional<T> read(uint64_t Address) const {
    T Value{};
    return readBytes(Address, &Value, sizeof Value) ? std::optional(Value)
                                                    : std::nullopt;
  }
  template <typename T> bool write(uint64_t Address, const T &Value) const {
    return writeBytes(Address,
                      {reinterpret_cast<const char *>(&Value), sizeof Value});
  }
  /// It is cut after a few hundred bytes.
  std::string readString(uint64_t Address) const;

private:
  struct Descriptor {
    explicit Descriptor(int Number) : Number(Number) {}
    Descriptor(const Descriptor &) = delete;
    ~Descriptor();

    int Number;
  };

  explicit Process(pid_t Id) : Id(Id) {}

  pid_t Id;
  std::string Name;
  /// The descriptor of its memory, which stays with this program even if the
  /// pid comes to mean another.
  std::unique_ptr<Descriptor> Memory;
  /// It can be read for as long as the program runs.
  uint64_t SomeAddress = 0;
};

} // namespace heapprof::attach

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_ATTACH_PROCESS_H
