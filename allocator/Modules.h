//===- Modules.h - Which loaded module defines a symbol ---------*- C++ -*-===//
//
// dlsym cannot serve here. It stops at the first definition, which may be that
// of the allocator library underneath us; it does not see what was loaded with
// RTLD_LOCAL; and it may allocate, and changes what dlerror returns. Nor can
// dl_iterate_phdr, which a program may wrap with code that allocates.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_ALLOCATOR_MODULES_H
#define HEAPPROF_ALLOCATOR_MODULES_H

#include <link.h>
#include <string_view>

namespace heapprof::alloc {

/// The executable or a shared library.
class Module {
public:
  explicit Module(const link_map &Map);

  /// Empty for the executable.
  const char *path() const { return Path; }
  bool isThisLibrary() const;

  /// The default version of a function that this module exports, or null.
  void *find(std::string_view Name) const;

private:
  void *match(uint32_t Index, std::string_view Name) const;
  void *findByGnuHash(std::string_view Name) const;

  const char *Path;
  ElfW(Addr) Base;
  const ElfW(Dyn) * Dynamic;
  const ElfW(Sym) *Symbols = nullptr;
  const ElfW(Versym) *Versions = nullptr;
  const char *Strings = nullptr;
  const uint32_t *GnuHash = nullptr;
  const uint32_t *SysVHash = nullptr;
};

/// Calls \p Visit with each module in load order, until it returns true. No
/// library may be unloaded meanwhile.
template <typename Visitor> void visitModules(Visitor Visit) {
  for (const link_map *Each = _r_debug.r_map; Each && !Visit(Module(*Each));)
    Each = Each->l_next;
}

} // namespace heapprof::alloc

#endif // HEAPPROF_ALLOCATOR_MODULES_H
