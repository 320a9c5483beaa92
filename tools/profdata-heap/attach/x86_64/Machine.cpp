//===- Machine.cpp - Attaching on x86-64 ----------------------------------===//

#include "tools/profdata-heap/attach/Machine.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <cerrno>
#include <cpuid.h>
#include <csignal>
#include <cstring>
#include <elf.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <ucontext.h>

using namespace llvm;
using namespace heapprof;
using namespace heapprof::attach;

const uint16_t attach::ElfMachine = EM_X86_64;

const StringRef attach::Trampoline("\x48\x89\xc7"   // mov %rax, %rdi
                                   "\xb8\x0f\0\0\0" // mov $rt_sigreturn, %eax
                                   "\x0f\x05",      // syscall
                                   10);

// The kernel's own results for a call that is to start again.
constexpr int64_t RestartSys = -512;
constexpr int64_t RestartNoHandler = -514;
constexpr int64_t RestartBlock = -516;

constexpr uint64_t RedZoneSize = 128;
constexpr uint64_t SyscallSize = 2;
constexpr uint64_t UserCodeSegment = 0x33;

long attach::commonNumberOf(long Number) {
  switch (Number) {
  case SYS_poll:
  case SYS_pause:
    return SYS_ppoll;
  case SYS_select:
    return SYS_pselect6;
  case SYS_epoll_wait:
    return SYS_epoll_pwait;
  default:
    return Number;
  }
}

std::optional<Registers> Registers::of(pid_t Thread) {
  Registers Result;
  if (ptrace(PTRACE_GETREGS, Thread, nullptr, &Result.Values) != 0)
    return std::nullopt;
  return Result;
}

bool Registers::storeIn(pid_t Thread) const {
  return ptrace(PTRACE_SETREGS, Thread, nullptr, &Values) == 0;
}

uint64_t Registers::programCounter() const { return Values.rip; }
uint64_t Registers::stackPointer() const { return Values.rsp; }
uint64_t Registers::threadPointer() const { return Values.fs_base; }
uint64_t Registers::endOfFreeStack() const { return Values.rsp - RedZoneSize; }
uint64_t Registers::result() const { return Values.rdi; }

std::optional<SystemCall> Registers::systemCall() const {
  const auto Number = static_cast<long>(Values.orig_rax);
  if (Number < 0)
    return std::nullopt;
  return SystemCall{
      Number,
      {Values.rdi, Values.rsi, Values.rdx, Values.r10, Values.r8, Values.r9}};
}

bool Registers::wasInterrupted() const {
  const auto Result = static_cast<int64_t>(Values.rax);
  return systemCall() && Result <= RestartSys && Result >= RestartBlock;
}

void Registers::restartIfFailed() {
  // `close` has done its work even so.
  if (systemCall() && Values.orig_rax != SYS_close &&
      Values.rax == -uint64_t{EINTR})
    Values.rax = RestartNoHandler;
}

void Registers::call(uint64_t Function, ArrayRef<uint64_t> Arguments,
                     uint64_t Frame, uint64_t) {
  constexpr uint64_t DirectionFlag = 0x400;
  const std::array Places = {&Values.rdi, &Values.rsi, &Values.rdx};
  for (auto [Argument, Place] : zip_first(Arguments, Places))
    *Place = Argument;
  Values.rip = Function;
  // The frame begins with the return address.
  Values.rsp = Frame;
  Values.rax = 0;
  Values.orig_rax = -1;
  Values.eflags &= ~DirectionFlag;
}

bool Registers::divert(pid_t Thread, uint64_t Frame,
                       uint64_t TrampolineAddress) {
  Values.orig_rax = SYS_getpid;
  Values.rip = TrampolineAddress;
  Values.rsp = Frame + sizeof(uint64_t);
  return storeIn(Thread);
}

std::optional<SavedState> SavedState::of(pid_t Thread, const Registers &General,
                                         uint64_t SignalMask) {
  SavedState State;
  State.General = General;
  State.SignalMask = SignalMask;
  State.Vectors.resize(size_t{64} << 10);
  iovec Buffer = {State.Vectors.data(), State.Vectors.size()};
  if (ptrace(PTRACE_GETREGSET, Thread, NT_X86_XSTATE, &Buffer) != 0)
    return std::nullopt;
  State.Vectors.resize(Buffer.iov_len);
  return State;
}

bool SavedState::restoreVectors(pid_t Thread) const {
  iovec Buffer = {const_cast<char *>(Vectors.data()), Vectors.size()};
  return ptrace(PTRACE_SETREGSET, Thread, NT_X86_XSTATE, &Buffer) == 0;
}

bool SavedState::resetVectors(pid_t Thread) {
  // Round to nearest, and mask all exceptions.
  user_fpregs_struct Initial = {};
  Initial.cwd = 0x37f;
  Initial.mxcsr = 0x1f80;
  return ptrace(PTRACE_SETFPREGS, Thread, nullptr, &Initial) == 0;
}

/// Turns what XSAVE has written into the form that a signal frame has.
static std::string forSignalFrame(std::string Vectors) {
  // The kernel takes no more than the parts that the thread may use.
  uint64_t InUse = 0;
  std::memcpy(&InUse, &Vectors[sizeof(_fpstate)], sizeof InUse);
  uint32_t Size = sizeof(_fpstate) + sizeof(_xsave_hdr);
  for (unsigned Part = 2; Part < 64; ++Part)
    if (unsigned Length = 0, Offset = 0, Unused = 0;
        ((InUse >> Part) & 1) != 0 &&
        __get_cpuid_count(0xd, Part, &Length, &Offset, &Unused, &Unused) != 0)
      Size = std::max(Size, Offset + Length);

  const uint32_t EndMark = FP_XSTATE_MAGIC2;
  const _fpx_sw_bytes Description = {
      FP_XSTATE_MAGIC1, Size + uint32_t{sizeof EndMark}, InUse | 3, Size, {}};
  Vectors.resize(Description.extended_size);
  std::memcpy(&Vectors[sizeof(_fpstate) - sizeof Description], &Description,
              sizeof Description);
  std::memcpy(&Vectors[Size], &EndMark, sizeof EndMark);
  return Vectors;
}

std::string SavedState::toSignalFrame(uint64_t End, uint64_t TrampolineAddress,
                                      uint64_t &Frame) const {
  const std::string Extended = forSignalFrame(Vectors);
  const uint64_t ExtendedAt = alignDown(End - Extended.size(), 64);
  const uint64_t ContextAt = alignDown(ExtendedAt - sizeof(ucontext_t), 16);
  Frame = ContextAt - sizeof TrampolineAddress;

  user_regs_struct R = General.Values;
  // rt_sigreturn restarts no call, so the thread goes back to its instruction.
  if (General.wasInterrupted()) {
    R.rax = R.orig_rax;
    R.rip -= SyscallSize;
  }
  // In the order of REG_R8 and so on.
  const uint64_t Saved[] = {R.r8,
                            R.r9,
                            R.r10,
                            R.r11,
                            R.r12,
                            R.r13,
                            R.r14,
                            R.r15,
                            R.rdi,
                            R.rsi,
                            R.rbp,
                            R.rbx,
                            R.rdx,
                            R.rax,
                            R.rcx,
                            R.rsp,
                            R.rip,
                            R.eflags,
                            R.cs | (R.ss << 48)};
  // An alternate stack of size 0 is refused, which leaves the thread's as it
  // is.
  ucontext_t Context = {};
  copy(Saved, Context.uc_mcontext.gregs);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is the other process's.
  Context.uc_mcontext.fpregs = reinterpret_cast<fpregset_t>(ExtendedAt);
  std::memcpy(&Context.uc_sigmask, &SignalMask, sizeof SignalMask);

  std::string Bytes(ExtendedAt - Frame, '\0');
  std::memcpy(Bytes.data(), &TrampolineAddress, sizeof TrampolineAddress);
  std::memcpy(&Bytes[ContextAt - Frame], &Context, sizeof Context);
  return Bytes + Extended;
}

std::vector<Interruption> attach::findSignalFrames(ArrayRef<uint64_t> Stack,
                                                   uint64_t Address) {
  constexpr size_t Saved = offsetof(ucontext_t, uc_mcontext.gregs) / 8;
  constexpr size_t Vectors = offsetof(ucontext_t, uc_mcontext.fpregs) / 8;
  constexpr size_t Mask = offsetof(ucontext_t, uc_sigmask) / 8;
  // The kernel puts the vector registers just above the rest of a frame.
  constexpr uint64_t MaxDistance = 1024;
  std::vector<Interruption> Found;
  for (; Stack.size() > Mask; Stack = Stack.drop_front(), Address += 8)
    if (static_cast<uint16_t>(Stack[Saved + REG_CSGSFS]) == UserCodeSegment &&
        Stack[Vectors] - Address < MaxDistance && Stack[Vectors] % 64 == 0)
      Found.push_back({Stack[Saved + REG_RIP], Stack[Mask]});
  return Found;
}
