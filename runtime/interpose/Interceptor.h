//===- Interceptor.h - Stands in for a libc function ------------*- C++ -*-===//
//
//     INTERCEPTOR(size_t, strlen, const char *S) { return NEXT(strlen)(S); }
//
// defines `strlen` for the whole process. NEXT is the definition that the
// program would have had otherwise: libc's, or that of its allocator. The
// interceptor is weak, so it gives way to one in the executable itself.
//
// A static executable has no next definition to look up. This folder is built a
// second time for those, with HEAPPROF_STATIC, and the linker's --wrap makes
// the connections.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_INTERPOSE_INTERCEPTOR_H
#define HEAPPROF_RUNTIME_INTERPOSE_INTERCEPTOR_H

#include <atomic>
#include <span>

namespace heapprof::rt {

#define HEAPPROF_LOOK_PAST_PRELOAD "__heapprof_look_past_preload"

/// A function that is looked up by name, after the executable.
class NextFunction {
public:
  explicit constexpr NextFunction(const char *Name) : Name(Name) {}

  void *address() {
    void *Known = Address.load(std::memory_order_relaxed);
    return Known ? Known : resolve();
  }

  /// Looks all of them up, as dlsym is not safe at any later time: it could be
  /// in a signal handler, or discard a message that dlerror has yet to return.
  static void resolveAll();

private:
  [[gnu::cold, clang::preserve_most]] void *resolve();

  std::atomic<void *> Address = nullptr;
  const char *Name;
};

} // namespace heapprof::rt

/// Frames of code in this section are left out of stacks.
#define INTERCEPTOR_CODE [[gnu::section("heapprof_interceptors")]]

// The C++ names are kept apart from the symbols, which libc's headers declare
// with their own overloads and attributes.
//
// DECLARE_NEXT is for a function that has an interceptor, and DECLARE_LIBC for
// one that has none.

#ifdef HEAPPROF_STATIC

#define INTERCEPTOR_SYMBOL(Name) "__wrap_" #Name
#define DECLARE_NEXT(Result, Name, ...)                                        \
  extern "C" Result next_##Name(__VA_ARGS__) asm("__real_" #Name)
#define DECLARE_LIBC(Result, Name, ...)                                        \
  extern "C" Result next_##Name(__VA_ARGS__) asm(#Name)
#define NEXT(Name) (&next_##Name)

#else

#define INTERCEPTOR_SYMBOL(Name) #Name
#define DECLARE_NEXT(Result, Name, ...)                                        \
  using Type_##Name = Result(__VA_ARGS__);                                     \
  [[gnu::section("heapprof_next"),                                             \
    gnu::used]] static constinit ::heapprof::rt::NextFunction                  \
      Next_##Name(#Name)
#define DECLARE_LIBC DECLARE_NEXT
#define NEXT(Name) reinterpret_cast<Type_##Name *>(Next_##Name.address())

#endif

/// For a function that is written in terms of others.
#define REPLACEMENT(Result, Name, ...)                                         \
  extern "C" [[gnu::weak, gnu::visibility("default"),                          \
               gnu::alias("heapprof_" #Name)]] Result                          \
      exported_##Name(__VA_ARGS__) asm(INTERCEPTOR_SYMBOL(Name));              \
  extern "C" INTERCEPTOR_CODE Result heapprof_##Name(__VA_ARGS__)

#define INTERCEPTOR(Result, Name, ...)                                         \
  DECLARE_NEXT(Result, Name, __VA_ARGS__);                                     \
  REPLACEMENT(Result, Name, __VA_ARGS__)

#endif // HEAPPROF_RUNTIME_INTERPOSE_INTERCEPTOR_H
