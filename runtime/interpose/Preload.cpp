//===- Preload.cpp - What only the preloaded library defines --------------===//

#include "runtime/interpose/Interceptor.h"
#include "runtime/interpose/Malloc.h"
#include "runtime/platform/Modules.h"
#include "runtime/support/Diagnostics.h"

#include <dlfcn.h>
#include <elf.h>

namespace heapprof::rt {

// jemalloc would take the size that the program knows for the padded one. With
// any allocator these mean `free`, so a program may find them by a weak
// reference.
extern "C" void heapprof_free(void *Block);
REPLACEMENT(void, dallocx, void *Block, int) { heapprof_free(Block); }
REPLACEMENT(void, sdallocx, void *Block, size_t, int) { heapprof_free(Block); }

void warnOfUnseenAllocations() {
  // An executable that takes malloc's address lends it one, but no definition.
  Dl_info Owner;
  void *Entry = nullptr;
  dladdr1(dlsym(RTLD_DEFAULT, "malloc"), &Owner, &Entry, RTLD_DL_SYMENT);
  if (!interposesMalloc() && Entry &&
      static_cast<const Elf64_Sym *>(Entry)->st_shndx != SHN_UNDEF)
    say("warning: ", Owner.dli_fname,
        " defines malloc itself, so its allocations cannot be tracked");

  if (allocatorIsGlibc())
    return;
  using platform::LoadedModule;
  const auto Allocator = LoadedModule::containing(underlyingMalloc());
  if (Allocator &&
      Allocator == LoadedModule::containing(dlsym(RTLD_DEFAULT, "_Znwm")))
    say("warning: C++ code would use the operator new of ", Allocator->name(),
        ", which is not tracked; put libstdc++.so.6 before it in LD_PRELOAD");
  dlerror(); // NOLINT(concurrency-mt-unsafe): there is one thread.
}

/// See nextDefinition in Interceptor.cpp. dlsym goes by its return address.
extern "C" [[gnu::visibility("default"), clang::disable_tail_calls]] void *
lookPastPreload(const char *Name) asm(HEAPPROF_LOOK_PAST_PRELOAD);
void *lookPastPreload(const char *Name) { return dlsym(RTLD_NEXT, Name); }

} // namespace heapprof::rt
