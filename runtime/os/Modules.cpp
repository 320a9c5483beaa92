//===- Modules.cpp - The executable and its libraries ---------------------===//

#include "runtime/os/Modules.h"

#include "runtime/os/File.h"
#include "runtime/os/Memory.h"
#include "runtime/os/Notes.h"

#include <algorithm>
#include <charconv>
#include <dlfcn.h>
#include <elf.h>
#include <link.h>
#include <span>
#include <sys/auxv.h>

namespace heapprof::rt::os {

static std::span<const Elf64_Phdr> executablesSegments() {
  return {reinterpret_cast<const Elf64_Phdr *>(getauxval(AT_PHDR)),
          getauxval(AT_PHNUM)};
}

bool isDynamicallyLinked() {
  return std::ranges::count(executablesSegments(), PT_INTERP,
                            &Elf64_Phdr::p_type) != 0;
}

bool loaderIsIdle() {
  // The executable's _r_debug may be a copy, which the loader does not update.
  const auto Executable = LoadedModule::executable();
  for (const Elf64_Dyn *Entry = Executable ? Executable->dynamicSection()
                                           : nullptr;
       Entry && Entry->d_tag != DT_NULL; ++Entry)
    if (Entry->d_tag == DT_DEBUG && Entry->d_un.d_ptr != 0)
      return reinterpret_cast<const r_debug *>(Entry->d_un.d_ptr)->r_state ==
             r_debug::RT_CONSISTENT;
  return true;
}

/// Where the executable's file says that its header goes.
static uintptr_t executablesHeader() {
  for (const Elf64_Phdr &Segment : executablesSegments())
    if (Segment.p_type == PT_LOAD && Segment.p_offset == 0)
      return Segment.p_vaddr;
  return 0;
}

std::optional<LoadedModule> LoadedModule::containing(uintptr_t Address) {
  dl_find_object Found;
  if (_dl_find_object(reinterpret_cast<void *>(Address), &Found) != 0)
    return std::nullopt;
  LoadedModule Module;
  Module.LinkMap = Found.dlfo_link_map;
  Module.UnwindIndex = static_cast<const uint8_t *>(Found.dlfo_eh_frame);
  // For an executable with gaps, the loader reports a single segment.
  Module.Begin = Module.name().empty()
                     ? Module.bias() + executablesHeader()
                     : reinterpret_cast<uintptr_t>(Found.dlfo_map_start);
  return Module;
}

std::optional<LoadedModule> LoadedModule::executable() {
  return containing(getauxval(AT_ENTRY));
}

std::optional<LoadedModule> LoadedModule::loader() {
  return containing(getauxval(AT_BASE));
}

uintptr_t LoadedModule::bias() const {
  return static_cast<const link_map *>(LinkMap)->l_addr;
}

std::string_view LoadedModule::name() const {
  return static_cast<const link_map *>(LinkMap)->l_name;
}

std::span<const Elf64_Phdr> LoadedModule::segments() const {
  if (name().empty())
    return executablesSegments();
  const auto *Bytes = reinterpret_cast<const char *>(Begin);
  const auto &Header = *reinterpret_cast<const Elf64_Ehdr *>(Begin);
  if (!isReadable(Begin) || std::string_view(Bytes, SELFMAG) != ELFMAG)
    return {};
  // A tool such as patchelf may have moved the program headers out of reach.
  const uintptr_t Table = Begin + Header.e_phoff;
  const uintptr_t End = Table + (Header.e_phnum * sizeof(Elf64_Phdr));
  if (End > Begin + arch::MinPageSize &&
      (!isReadable(Table) || !isReadable(End - 8)))
    return {};
  return {reinterpret_cast<const Elf64_Phdr *>(Table), Header.e_phnum};
}

const Elf64_Dyn *LoadedModule::dynamicSection() const {
  return static_cast<const link_map *>(LinkMap)->l_ld;
}

std::optional<LoadedModule> LoadedModule::next() const {
  for (const link_map *Map = static_cast<const link_map *>(LinkMap)->l_next;
       Map; Map = Map->l_next)
    if (const auto Found = containing(Map->l_ld))
      return Found;
  return std::nullopt;
}

std::string_view LoadedModule::note(std::string_view Owner,
                                    uint32_t Type) const {
  for (const Elf64_Phdr &Segment : segments())
    if (Segment.p_type == PT_NOTE && isReadable(bias() + Segment.p_vaddr))
      if (const auto Value = findNote(Segment, bias(), Owner, Type);
          !Value.empty())
        return Value;
  return {};
}

std::string_view LoadedModule::buildId() const {
  return note("GNU", NT_GNU_BUILD_ID);
}

uint32_t LoadedModule::instrumentationVersion() const {
  const std::string_view Value = note(VersionNoteOwner, VersionNoteType);
  return Value.empty() ? 0 : static_cast<uint8_t>(Value.front());
}

bool LoadedModule::hasGoRuntime() const {
  constexpr uint32_t GoBuildId = 4;
  return !note({"Go\0", 3}, GoBuildId).empty();
}

std::string_view fileMappedAt(uintptr_t Begin, char *Buffer, size_t Size) {
  const File Maps = File::openToRead("/proc/thread-self/maps");
  for (uint64_t Offset = 0;;) {
    std::string_view Lines(Buffer, Maps.readAt(Offset, Buffer, Size));
    if (Lines.find('\n') == std::string_view::npos)
      return {};
    for (size_t Length;
         (Length = Lines.find('\n')) != std::string_view::npos;) {
      std::string_view Line(Lines.data(), Length);
      Lines.remove_prefix(Length + 1);
      Offset += Length + 1;

      uintptr_t Address = 0;
      std::from_chars(Line.begin(), Line.end(), Address, 16);
      const size_t Slash = Line.find('/');
      if (Address != Begin || Slash == std::string_view::npos)
        continue;
      Line.remove_prefix(Slash);
      if (constexpr std::string_view Mark = " (deleted)"; Line.ends_with(Mark))
        Line.remove_suffix(Mark.size());
      return Line;
    }
  }
}

std::string_view executedName() {
  return reinterpret_cast<const char *>(getauxval(AT_EXECFN));
}

} // namespace heapprof::rt::os
