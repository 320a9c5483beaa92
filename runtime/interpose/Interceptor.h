//===- Interceptor.h - Stands in for a libc function ------------*- C++ -*-===//
//
//     INTERCEPTOR(size_t, strlen, const char *S) { return NEXT(strlen)(S); }
//
// defines `strlen` for the whole process. NEXT is the definition that the
// program would have had otherwise: libc's, or that of its allocator. The
// interceptor is weak, so it gives way to one in the executable itself.
//
// An EXTENSION stands in for a function that only some libraries have. Programs
// test for those by weak references, so the runtime must not define them. It
// takes their place at start-up instead, if they exist; see Bindings.h.
//
// A static executable has no next definition to look up. This folder is built a
// second time for those, with HEAPPROF_STATIC, and the linker's --wrap makes
// the connections. An extension is then linked only if the program uses it.
//
// The preloaded runtime has the interceptors that count accesses only for the
// use of instrumented libraries. It builds them with HEAPPROF_FOR_LIBRARIES,
// which exports none of them and lists them apart; see LibraryCalls.h.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_RUNTIME_INTERPOSE_INTERCEPTOR_H
#define HEAPPROF_RUNTIME_INTERPOSE_INTERCEPTOR_H

#include "format/Bundled.h"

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

  /// For a runtime that was loaded late, and so has no library after it.
  static void resolveAllAfterStart();

  /// Looks all of them up, as dlsym is not safe at any later time: it could be
  /// in a signal handler, or discard a message that dlerror has yet to return.
  static void resolveAll();
  static void resolveAll(std::span<NextFunction> Functions);

private:
  [[gnu::cold, clang::preserve_most]] void *resolve();

  std::atomic<void *> Address = nullptr;
  const char *Name;
};

/// An entry in the list of all the functions that the runtime stands in for.
struct StandIn {
  const char *Name;
  /// Returns our function.
  const void *(*Ours)();
  /// What the name means within our own module. It differs from our function if
  /// the executable has its own. Null for an extension.
  const void *(*Linked)();

  // The rest are for extensions.

  /// Only a library that also defines this name is meant.
  const char *Alongside = nullptr;
  /// The library's function, and that which Alongside names.
  void *Next = nullptr;
  void *Sibling = nullptr;

  /// For a wrapper of a bundled allocator's function, that function.
  const void *(*Wrapped)() = nullptr;
};

} // namespace heapprof::rt

#ifdef HEAPPROF_FOR_LIBRARIES
#define EXPORTED gnu::visibility("hidden")
#else
#define EXPORTED gnu::visibility("default")
#endif

#define INTERCEPTOR_CODE [[gnu::section(HEAPPROF_INTERCEPTOR_SECTION)]]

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
#define LIST_STAND_IN(Name, Function, Symbol) static_assert(true)

#define EXTENSION(Other, Result, Name, ...)                                    \
  INTERCEPTOR(Result, Name, __VA_ARGS__)
#define ORIGINAL(Name) NEXT(Name)

#else

#ifdef HEAPPROF_FOR_LIBRARIES
#define INTERCEPTOR_SYMBOL(Name) "__heapprof_counted_" #Name
#define LIST_SECTION(Name) gnu::section("heapprof_library_" Name)
#else
#define INTERCEPTOR_SYMBOL(Name) #Name
#define LIST_SECTION(Name) gnu::section("heapprof_" Name)
#endif
#define DECLARE_NEXT(Result, Name, ...)                                        \
  using Type_##Name = Result(__VA_ARGS__);                                     \
  [[LIST_SECTION("next"),                                                      \
    gnu::used]] static constinit ::heapprof::rt::NextFunction                  \
      Next_##Name(#Name)
#define DECLARE_LIBC DECLARE_NEXT
#define NEXT(Name) reinterpret_cast<Type_##Name *>(Next_##Name.address())

#define IN_LIST_OF_STAND_INS                                                   \
  [[LIST_SECTION("stand_ins"), gnu::used, gnu::retain]] alignas(               \
      ::heapprof::rt::StandIn) static constinit ::heapprof::rt::StandIn
#define ADDRESS_GETTER(Function)                                               \
  [] { return reinterpret_cast<const void *>(&Function); }
#define LIST_STAND_IN(Name, Function, Symbol)                                  \
  IN_LIST_OF_STAND_INS StandIn_##Name = {#Name, ADDRESS_GETTER(Function),      \
                                         ADDRESS_GETTER(Symbol)}

/// Takes over \p Name only in a library that also defines \p Other. Any library
/// may have a `tc_delete`, and mean something else by it.
#define EXTENSION(Other, Result, Name, ...)                                    \
  INTERCEPTOR_CODE static Result heapprof_##Name(__VA_ARGS__);                 \
  IN_LIST_OF_STAND_INS StandIn_##Name = {                                      \
      #Name, ADDRESS_GETTER(heapprof_##Name), nullptr, #Other};                \
  Result heapprof_##Name(__VA_ARGS__)
/// The function that an extension stands in for, or null.
#define ORIGINAL(Name)                                                         \
  reinterpret_cast<decltype(&heapprof_##Name)>(StandIn_##Name.Next)

#endif

/// For a function of the runtime's own that libraries call.
#define LIST_ENTRY_POINT(Name)                                                 \
  extern "C" void entry_##Name() asm(#Name);                                   \
  LIST_STAND_IN(Name, entry_##Name, entry_##Name)

/// For a function that is written in terms of others.
#define REPLACEMENT(Result, Name, ...)                                         \
  extern "C" [[gnu::weak, EXPORTED, gnu::alias("heapprof_" #Name)]] Result     \
      exported_##Name(__VA_ARGS__) asm(INTERCEPTOR_SYMBOL(Name));              \
  extern "C" INTERCEPTOR_CODE Result heapprof_##Name(__VA_ARGS__);             \
  LIST_STAND_IN(Name, heapprof_##Name, exported_##Name);                       \
  Result heapprof_##Name(__VA_ARGS__)

#define INTERCEPTOR(Result, Name, ...)                                         \
  DECLARE_NEXT(Result, Name, __VA_ARGS__);                                     \
  REPLACEMENT(Result, Name, __VA_ARGS__)

#endif // HEAPPROF_RUNTIME_INTERPOSE_INTERCEPTOR_H
