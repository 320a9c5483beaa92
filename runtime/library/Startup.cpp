//===- Startup.cpp - How an instrumented library finds a runtime ----------===//
//
// Each shared library has a hidden copy of this; see format/Library.h. With no
// runtime to be found, the library takes the counting out of its own code. That
// holds for every thread at once, and needs no counters.
//
// A constructor would be too late: that of another library may call a function
// of this one, such as its copy of a template. So the choice is made during
// relocation, when the interceptors of libc's functions may not be called yet.
//
//===----------------------------------------------------------------------===//

#include "format/Library.h"
#include "runtime/arch/Code.h"
#include "runtime/os/Notes.h"
#include "runtime/os/Syscall.h"

#include <link.h>
#include <span>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

namespace heapprof::rt {

using library::Link;
using os::systemCall;

#pragma GCC visibility push(hidden)
extern library::EntryPoints Entries asm("__heapprof_entry_points");
library::Function skipAdd asm("__heapprof_skip_add");

// The thunks of detail and of sampled code replace these.
// NOLINTBEGIN(misc-use-internal-linkage)
bool hasDetail() asm("__heapprof_has_detail");
const void *countdownSlot() asm("__heapprof_countdown_slot");
[[gnu::weak]] bool hasDetail() { return false; }
[[gnu::weak]] const void *countdownSlot() { return nullptr; }
// NOLINTEND(misc-use-internal-linkage)
#pragma GCC visibility pop

[[gnu::weak, gnu::visibility("default")]] void
adoptLibrary(Link &) asm(HEAPPROF_ADOPT_FUNCTION);

static Link Self;
static std::span<const Elf64_Phdr> Segments;
static uintptr_t Bias;
/// Its runtime may be hidden for now; see interpose/Bindings.h.
static bool ProgramIsInstrumented;

/// Prints one line, in one write.
static void say(std::string_view Kind, std::string_view AfterName) {
  const auto PartOf = [](std::string_view Text) {
    return iovec{const_cast<char *>(Text.data()), Text.size()};
  };
  const iovec Parts[] = {PartOf("heapprof: "), PartOf(Kind), PartOf(Self.Name),
                         PartOf(AfterName), PartOf("\n")};
  os::restartingCall(SYS_writev, STDERR_FILENO, Parts, std::size(Parts));
}

[[noreturn]] static void die(std::string_view AfterName) {
  say("error: ", AfterName);
  systemCall(SYS_exit_group, 1);
  __builtin_unreachable();
}

template <typename Editor>
static void editSegment(const Elf64_Phdr &Code, Editor Edit) {
  const uintptr_t Begin = Bias + Code.p_vaddr;
  const uintptr_t FirstPage = alignDown(Begin, os::pageSize());
  const size_t Size = Begin + Code.p_memsz - FirstPage;
  if (systemCall(SYS_mprotect, FirstPage, Size,
                 PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
    die(" cannot run uncounted, as the system forbids changing its code; run "
        "the program with `profdata-heap record`, or build the library without "
        "-fheap-profile");
  Edit(std::span(reinterpret_cast<uint8_t *>(Begin), Code.p_memsz));
  if ((Code.p_flags & PF_W) == 0)
    systemCall(SYS_mprotect, FirstPage, Size, PROT_READ | PROT_EXEC);
}

static void disable() {
  arch::disableUpdates(countdownSlot(), [](auto Edit) {
    for (const Elf64_Phdr &Each : Segments)
      if (Each.p_type == PT_LOAD && (Each.p_flags & PF_X) != 0)
        editSegment(Each, Edit);
  });
  // The code can no longer reach the other entry points.
  Entries.Add = skipAdd;
  Entries.Read = Entries.Write = Entries.Lanes = Entries.Type = [] {};
}

/// Returns true once in a process. Libraries share no symbol that would outlast
/// them all, so the mark is an empty page.
static bool isFirstToWarn() {
  return systemCall(SYS_mmap, arch::UnusedAddress, 1, PROT_NONE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1,
                    0) != -EEXIST;
}

static int examineModule(dl_phdr_info *Module, size_t, void *) {
  const std::span Headers(Module->dlpi_phdr, Module->dlpi_phnum);
  for (const Elf64_Phdr &Each : Headers) {
    const uintptr_t Begin = Module->dlpi_addr + Each.p_vaddr;
    if (Each.p_type == PT_NOTE && Module->dlpi_name[0] == '\0')
      ProgramIsInstrumented |=
          !os::findNote(Each, Module->dlpi_addr, os::VersionNoteOwner,
                        os::VersionNoteType)
               .empty();
    if (Each.p_type == PT_LOAD &&
        AddressRange{Begin, Begin + Each.p_memsz}.contains(
            reinterpret_cast<uintptr_t>(&Self))) {
      Self.Name = Module->dlpi_name;
      Segments = Headers;
      Bias = Module->dlpi_addr;
      return 1;
    }
  }
  return 0;
}

static void requireRuntimeOfProgram() {
  if (!Entries.Arm)
    die(" was built with -fheap-profile, and loaded into a program that "
        "hides the runtime's symbols; let it export __heapprof_*");
  if (hasDetail() && !Entries.Update)
    die(" was built with -fheap-profile=detail, and loaded into a program "
        "without that mode; link the program with -fheap-profile=detail");
  if (countdownSlot() && !Entries.Sample)
    die(" was built with -fheap-profile=sampled, and loaded into a program "
        "that hides the runtime's symbols; let it export __heapprof_*");
}

static void construct() {
  if (ProgramIsInstrumented)
    requireRuntimeOfProgram();
  else if (Self.WhenLoaded)
    Self.WhenLoaded(Self);
  else if (&adoptLibrary == nullptr && isFirstToWarn())
    say("warning: ",
        " was built with -fheap-profile, but the program was not, so nothing "
        "is counted; run the program with `profdata-heap record`");
}

/// Being an ifunc's resolver is what makes this run during relocation.
extern "C" [[gnu::used]] library::Function *heapprofFindRuntime() {
  // A linker may ask for it twice.
  if (Self.Name)
    return construct;
  ProgramIsInstrumented = Entries.Arm != nullptr;
  dl_iterate_phdr(examineModule, nullptr);
  if (ProgramIsInstrumented)
    return construct;
  Self.Entries = &Entries;
  Self.HasDetail = hasDetail();
  Self.Disable = disable;
  if (&adoptLibrary != nullptr)
    adoptLibrary(Self);
  else
    disable();
  return construct;
}

extern "C" [[gnu::ifunc("heapprofFindRuntime")]] void heapprofConstruct();

[[gnu::section(".init_array.0"),
  gnu::used]] static library::Function *const Constructor = heapprofConstruct;

} // namespace heapprof::rt
