//===- Modules.h - Which loaded module defines a symbol ---------*- C++ -*-===//
//
// dlsym cannot serve here. It stops at the first definition, which may be that
// of the allocator library underneath us; it does not see what was loaded with
// RTLD_LOCAL; and it may allocate, and changes what dlerror returns.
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
  explicit Module(const dl_phdr_info &Info);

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
  const ElfW(Dyn) *Dynamic = nullptr;
  const ElfW(Sym) *Symbols = nullptr;
  const ElfW(Versym) *Versions = nullptr;
  const char *Strings = nullptr;
  const uint32_t *GnuHash = nullptr;
  const uint32_t *SysVHash = nullptr;
};

/// Calls \p Visit with each module in load order, until it returns true. Holds
/// the lock on the list of modules meanwhile, and does not allocate.
template <typename Visitor> void visitModules(Visitor Visit) {
  dl_iterate_phdr(
      [](dl_phdr_info *Info, size_t, void *Context) -> int {
        return (*static_cast<Visitor *>(Context))(Module(*Info));
      },
      &Visit);
}

} // namespace heapprof::alloc

#endif // HEAPPROF_ALLOCATOR_MODULES_H
