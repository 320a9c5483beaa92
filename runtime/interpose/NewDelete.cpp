//===- NewDelete.cpp - operator new and operator delete -------------------===//
//
// This file alone uses the C++ library, and is linked only into C++ programs.
//
// The standard defines most forms in terms of the four basic ones, so that a
// program may replace just those. The same is done here. A replacement is not
// tracked itself, but its calls to malloc are.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpose/Interceptor.h"
#include "runtime/interpose/Malloc.h"
#include "runtime/os/Modules.h"
#include "runtime/output/Caveats.h"

#include <bit>
#include <cstdlib>
#include <dlfcn.h>
#include <new>

using namespace heapprof;
using rt::arch::Frame;
using rt::os::LoadedModule;
using std::align_val_t;
using std::nothrow_t;

namespace {

/// An operator that one of the program's shared libraries may replace. The
/// executable's definition hides that one, so it has to pass the call on.
template <typename Signature> class LibraryReplacement {
public:
  explicit constexpr LibraryReplacement(const char *Symbol) : Symbol(Symbol) {}

  Signature *get() {
    if (!Known.load(std::memory_order_acquire)) [[unlikely]] {
      Function.store(reinterpret_cast<Signature *>(lookUp(Symbol)),
                     std::memory_order_relaxed);
      Known.store(true, std::memory_order_release);
    }
    return Function.load(std::memory_order_relaxed);
  }

private:
  /// Ignores those of the C++ library and of allocators, which only call
  /// malloc.
  [[gnu::cold]] static void *lookUp(const char *Symbol) {
    // In a static executable dlsym would fail, and allocate its message.
    if (!rt::os::isDynamicallyLinked())
      return nullptr;
    void *Found = dlsym(RTLD_NEXT, Symbol);
    if (!Found) {
      dlerror(); // NOLINT(concurrency-mt-unsafe): glibc's is per thread.
      return nullptr;
    }
    const std::optional<LoadedModule> Home = LoadedModule::containing(Found);
    if (!Home || Home == LoadedModule::containing(rt::underlyingMalloc()))
      return nullptr;
    for (const char *Library : {"libstdc++.so", "libc++.so", "libc++abi.so"})
      if (Home->name().find(Library) != std::string_view::npos)
        return nullptr;
    return Found;
  }

  const char *Symbol;
  std::atomic<Signature *> Function = nullptr;
  std::atomic<bool> Known = false;
};

constinit LibraryReplacement<void *(size_t)> LibraryNew("_Znwm");
constinit LibraryReplacement<void *(size_t, align_val_t)>
    LibraryAlignedNew("_ZnwmSt11align_val_t");
constinit LibraryReplacement<void(void *)> LibraryDelete("_ZdlPv");
constinit LibraryReplacement<void(void *, align_val_t)>
    LibraryAlignedDelete("_ZdlPvSt11align_val_t");

} // namespace

/// Keeps dlsym out of the program's own run; see NextFunction::resolveAll.
static void lookUpReplacements(int, char **, char **) {
  LibraryNew.get();
  LibraryAlignedNew.get();
  LibraryDelete.get();
  LibraryAlignedDelete.get();

  // An allocator's archive has its own operator, which does not call malloc.
  if (!rt::os::isDynamicallyLinked() && !rt::allocatorIsGlibc() &&
      !rt::Contexts::isInterceptor(reinterpret_cast<uintptr_t>(
          static_cast<void *(*)(size_t)>(operator new))))
    rt::Caveats::warn(
        "untracked_allocator",
        "operator new was linked in statically along with an allocator, so its "
        "blocks may not be tracked; link the allocator as a shared library");
}
[[gnu::section(".preinit_array"), gnu::used]] static const auto LookUpAtStart =
    lookUpReplacements;

template <typename Allocator>
[[gnu::always_inline]] static inline void *allocateOrThrow(Allocator Allocate) {
  for (;;) {
    if (void *Block = Allocate())
      return Block;
    const std::new_handler Handler = std::get_new_handler();
    if (!Handler)
      throw std::bad_alloc();
    Handler();
  }
}

template <typename Allocator>
[[gnu::always_inline]] static inline void *
allocateOrNull(Allocator Allocate) noexcept {
  try {
    return Allocate();
  } catch (...) {
    return nullptr;
  }
}

#define OPERATOR [[gnu::weak, gnu::visibility("default")]] INTERCEPTOR_CODE

// NOLINTBEGIN(misc-new-delete-overloads)

OPERATOR void *operator new(size_t Size) {
  if (auto *Replacement = LibraryNew.get())
    return Replacement(Size);
  const Frame Caller = Frame::ofCaller();
  return allocateOrThrow([&] { return rt::trackedMalloc(Size, Caller); });
}

OPERATOR void *operator new(size_t Size, align_val_t Alignment) {
  if (auto *Replacement = LibraryAlignedNew.get())
    return Replacement(Size, Alignment);
  // As in libstdc++, no new-handler can mend this.
  if (!std::has_single_bit(static_cast<size_t>(Alignment)))
    throw std::bad_alloc();
  const Frame Caller = Frame::ofCaller();
  return allocateOrThrow([&] {
    return rt::trackedAlignedAlloc(static_cast<size_t>(Alignment), Size,
                                   Caller);
  });
}

OPERATOR void operator delete(void *Block) noexcept {
  auto *Replacement = LibraryDelete.get();
  Replacement ? Replacement(Block) : std::free(Block);
}

OPERATOR void operator delete(void *Block, align_val_t Alignment) noexcept {
  auto *Replacement = LibraryAlignedDelete.get();
  Replacement ? Replacement(Block, Alignment) : std::free(Block);
}

OPERATOR void *operator new[](size_t Size) { return operator new(Size); }
OPERATOR void *operator new[](size_t Size, align_val_t Alignment) {
  return operator new(Size, Alignment);
}

OPERATOR void *operator new(size_t Size, const nothrow_t &) noexcept {
  return allocateOrNull([=] { return operator new(Size); });
}
OPERATOR void *operator new[](size_t Size, const nothrow_t &) noexcept {
  return allocateOrNull([=] { return operator new[](Size); });
}
OPERATOR void *operator new(size_t Size, align_val_t Alignment,
                            const nothrow_t &) noexcept {
  return allocateOrNull([=] { return operator new(Size, Alignment); });
}
OPERATOR void *operator new[](size_t Size, align_val_t Alignment,
                              const nothrow_t &) noexcept {
  return allocateOrNull([=] { return operator new[](Size, Alignment); });
}

OPERATOR void operator delete(void *Block, size_t) noexcept {
  operator delete(Block);
}
OPERATOR void operator delete(void *Block, const nothrow_t &) noexcept {
  operator delete(Block);
}
OPERATOR void operator delete(void *Block, size_t,
                              align_val_t Alignment) noexcept {
  operator delete(Block, Alignment);
}
OPERATOR void operator delete(void *Block, align_val_t Alignment,
                              const nothrow_t &) noexcept {
  operator delete(Block, Alignment);
}

OPERATOR void operator delete[](void *Block) noexcept {
  operator delete(Block);
}
OPERATOR void operator delete[](void *Block, size_t) noexcept {
  operator delete[](Block);
}
OPERATOR void operator delete[](void *Block, const nothrow_t &) noexcept {
  operator delete[](Block);
}
OPERATOR void operator delete[](void *Block, align_val_t Alignment) noexcept {
  operator delete(Block, Alignment);
}
OPERATOR void operator delete[](void *Block, size_t,
                                align_val_t Alignment) noexcept {
  operator delete[](Block, Alignment);
}
OPERATOR void operator delete[](void *Block, align_val_t Alignment,
                                const nothrow_t &) noexcept {
  operator delete[](Block, Alignment);
}

// NOLINTEND(misc-new-delete-overloads)
