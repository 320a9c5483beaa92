//===- Notes.h - The ELF notes of a loaded module ---------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_OS_NOTES_H
#define HEAPPROF_RUNTIME_OS_NOTES_H

#include "runtime/os/Addresses.h"

#include <algorithm>
#include <elf.h>
#include <functional>
#include <string_view>

namespace heapprof::rt::os {

/// The note of a module that was linked with -fheap-profile.
constexpr std::string_view VersionNoteOwner = "heapprof";
constexpr uint32_t VersionNoteType = 1;

/// Returns the note's value, or nothing. It calls no function of libc's, so it
/// works while the loader is still relocating.
inline std::string_view findNote(const Elf64_Phdr &Notes, uintptr_t Bias,
                                 std::string_view Name, uint32_t Type) {
  const uintptr_t Alignment = Notes.p_align == 8 ? 8 : 4;
  uintptr_t Next = Bias + Notes.p_vaddr;
  const uintptr_t End = Next + Notes.p_memsz;
  while (Next + sizeof(Elf64_Nhdr) <= End) {
    const auto &Note = *reinterpret_cast<const Elf64_Nhdr *>(Next);
    const uintptr_t Owner = Next + sizeof Note;
    const uintptr_t Value = alignUp(Owner + Note.n_namesz, Alignment);
    Next = alignUp(Value + Note.n_descsz, Alignment);
    if (Note.n_type == Type && Value + Note.n_descsz <= End &&
        Note.n_namesz == Name.size() + 1 &&
        std::equal(Name.begin(), Name.end(),
                   reinterpret_cast<const char *>(Owner), std::equal_to()))
      return {reinterpret_cast<const char *>(Value), Note.n_descsz};
  }
  return {};
}

} // namespace heapprof::rt::os

#endif // HEAPPROF_RUNTIME_OS_NOTES_H
