//===- NewDelete.cpp - operator new and operator delete -------------------===//
//
// These save a call through the C++ library, and hide the operators of the
// backing allocator, which neither follow hints nor throw.
//
// They are exported under non-default versions only, which the static linker
// ignores and the dynamic linker binds. So a link still takes the program's own
// operators out of an archive, or libstdc++.a's, as it would without hints.
//
// If the program replaces malloc or any operator, each form does what the
// standard says: it calls the form that it is defined in terms of, or malloc.
//
// This library does not link the C++ library. When memory runs out it hands the
// call to the one that is loaded, which runs the new_handler and throws.
//
//===----------------------------------------------------------------------===//

#include "allocator/Backing.h"
#include "allocator/Modules.h"
#include "allocator/Routing.h"
#include "allocator/slabs/Support.h"

#include <atomic>
#include <cstdlib>
#include <dlfcn.h>
#include <new>
#include <tuple>

using namespace heapprof::alloc;
using std::align_val_t;
using Nothrow = const std::nothrow_t *;

// Each shape gives Then a result type, parameters and arguments.
// clang-format off
#define NEW(Then, ...)                    Then(__VA_ARGS__, void *, (size_t S), (S))
#define NEW_NOTHROW(Then, ...)            Then(__VA_ARGS__, void *, (size_t S, Nothrow N), (S, N))
#define ALIGNED_NEW(Then, ...)            Then(__VA_ARGS__, void *, (size_t S, align_val_t A), (S, A))
#define ALIGNED_NEW_NOTHROW(Then, ...)    Then(__VA_ARGS__, void *, (size_t S, align_val_t A, Nothrow N), (S, A, N))
#define DELETE(Then, ...)                 Then(__VA_ARGS__, void, (void *P), (P))
#define DELETE_SIZED(Then, ...)           Then(__VA_ARGS__, void, (void *P, size_t S), (P, S))
#define DELETE_NOTHROW(Then, ...)         Then(__VA_ARGS__, void, (void *P, Nothrow N), (P, N))
#define ALIGNED_DELETE(Then, ...)         Then(__VA_ARGS__, void, (void *P, align_val_t A), (P, A))
#define ALIGNED_DELETE_SIZED(Then, ...)   Then(__VA_ARGS__, void, (void *P, size_t S, align_val_t A), (P, S, A))
#define ALIGNED_DELETE_NOTHROW(Then, ...) Then(__VA_ARGS__, void, (void *P, align_val_t A, Nothrow N), (P, A, N))
// clang-format on

// heapprof_X is our definition of a form, and boundX the one that the dynamic
// linker chose.
#define DECLARE(Name, Symbol, Result, Parameters, Arguments)                   \
  EXPORT Result heapprof_##Name Parameters;                                    \
  EXPORT [[gnu::weak]] Result bound##Name Parameters __asm__(Symbol);
#define OPERATOR(Name, Symbol, Version, Base, Shape)                           \
  Shape(DECLARE, Name, Symbol)
#include "allocator/Operators.def"

namespace {

enum Form : uint8_t {
#define OPERATOR(Name, ...) Name,
#include "allocator/Operators.def"
  NumForms
};

enum class Route : uint8_t {
  Unknown,
  /// Nothing is replaced, so every form may go straight to Routing.h.
  Direct,
  /// malloc is not ours, but the operators are.
  ThroughMalloc,
  /// The program replaces an operator.
  ThroughOperators,
};

} // namespace

static constexpr std::string_view Symbols[] = {
#define OPERATOR(Name, Symbol, ...) Symbol,
#include "allocator/Operators.def"
};

static constinit std::atomic<Route> ChosenRoute = Route::Unknown;
/// Replacements in the program's shared libraries, which our definitions hide.
static constinit std::atomic<void *> Hidden[NumForms];
static constinit std::atomic<const char *> ReplacingLibrary = nullptr;

static bool isAllocator(const Module &Library) {
  return Library.find("malloc");
}

/// Whether the operators of \p Library are the program's own.
static bool mayReplaceOperators(const Module &Library) {
  const std::string_view Path = Library.path();
  for (const char *Name : {"libstdc++.so", "libc++.so", "libc++abi.so"})
    if (Path.find(Name) != std::string_view::npos)
      return false;
  return !isAllocator(Library);
}

static void findHiddenReplacements() {
  bool IsBehindUs = false;
  visitModules([&](const Module &Library) {
    if (IsBehindUs && mayReplaceOperators(Library))
      for (unsigned Each = 0; Each != NumForms; ++Each)
        if (void *Found = Library.find(Symbols[Each]); Found && !Hidden[Each]) {
          ReplacingLibrary = Library.path();
          Hidden[Each] = Found;
        }
    IsBehindUs |= Library.isThisLibrary();
    return false;
  });
}

/// Threads that race here reach the same result.
static Route route() {
  if (const Route Known = ChosenRoute; Known != Route::Unknown)
    return Known;
  findHiddenReplacements();
  bool IsReplaced = ReplacingLibrary != nullptr;
#define OPERATOR(Name, ...) IsReplaced |= &bound##Name != &heapprof_##Name;
#include "allocator/Operators.def"
  if (IsReplaced)
    return ChosenRoute = Route::ThroughOperators;
  return ChosenRoute = bindsToUs() ? Route::Direct : Route::ThroughMalloc;
}

/// Decides before later calls of dlopen can add to the list of modules.
[[gnu::constructor]] static void chooseRoute() {
  // If a dlopen brought us, its dlclose must not take the replacements away.
  if (route() == Route::ThroughOperators && ReplacingLibrary &&
      backing().IsInCharge)
    dlopen(ReplacingLibrary, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

/// The C++ library's definition. It is not cached, as it may be unloaded.
static void *standardOperator(Form Which) {
  void *Found = nullptr;
  visitModules([&](const Module &Library) {
    if (Library.find("_ZSt15get_new_handlerv") && !isAllocator(Library))
      Found = Library.find(Symbols[Which]);
    return Found != nullptr;
  });
  if (!Found) {
    print("heapprof: error: no loaded C++ library defines %.*s\n",
          static_cast<int>(Symbols[Which].size()), Symbols[Which].data());
    std::abort();
  }
  return Found;
}

template <typename T, typename... Ts>
static constexpr bool IsAmong = (std::is_same_v<T, Ts> || ...);

template <typename... Ts> static size_t alignmentAmong(Ts... Rest) {
  return static_cast<size_t>(std::get<align_val_t>(std::tuple(Rest...)));
}

/// Calls \p Base with those of the arguments that it takes.
template <typename Function, typename T, typename... Ts>
static auto callBase(Function *Base, T First, Ts... Rest) {
  if constexpr (IsAmong<align_val_t, Ts...>)
    return Base(First, align_val_t{alignmentAmong(Rest...)});
  else
    return Base(First);
}

template <typename... Ts> static void *callMalloc(size_t Size, Ts... Rest) {
  void *Block = nullptr;
  if constexpr (IsAmong<align_val_t, Ts...>)
    return posix_memalign(&Block,
                          std::max(alignmentAmong(Rest...), sizeof Block),
                          std::max<size_t>(Size, 1)) == 0
               ? Block
               : nullptr;
  else
    return std::malloc(std::max<size_t>(Size, 1));
}

template <Form Which, Form Base, auto *BoundBase, typename... Ts>
[[gnu::noinline]] static void *performSlowly(size_t Size, Ts... Rest) {
  using Signature = void *(size_t, Ts...);
  const bool Delegates = route() == Route::ThroughOperators && Which != Base;
  if (void *Replacement = Hidden[Which])
    return reinterpret_cast<Signature *>(Replacement)(Size, Rest...);
  if (!Delegates)
    if (void *Block = callMalloc(Size, Rest...))
      return Block;
  // Only the C++ library can catch what the base of a nothrow form throws.
  if (Which != Base && !IsAmong<Nothrow, Ts...>)
    return callBase(BoundBase, Size, Rest...);
  return reinterpret_cast<Signature *>(standardOperator(Which))(Size, Rest...);
}

template <Form Which, Form Base, auto *BoundBase, typename... Ts>
[[gnu::noinline]] static void performSlowly(void *Block, Ts... Rest) {
  const bool Delegates = route() == Route::ThroughOperators && Which != Base;
  if (void *Replacement = Hidden[Which])
    reinterpret_cast<void (*)(void *, Ts...)>(Replacement)(Block, Rest...);
  else if (Delegates)
    callBase(BoundBase, Block, Rest...);
  else
    std::free(Block);
}

static bool isDirect() {
  return ChosenRoute.load(std::memory_order_relaxed) == Route::Direct;
}

template <Form Which, Form Base, auto *BoundBase, typename... Ts>
static void *perform(size_t Size, Ts... Rest) {
  if (isDirect()) [[likely]] {
    void *Block;
    if constexpr (IsAmong<align_val_t, Ts...>)
      Block = allocateAligned(Size, alignmentAmong(Rest...));
    else
      Block = allocate(Size);
    if (Block) [[likely]]
      return Block;
  }
  return performSlowly<Which, Base, BoundBase>(Size, Rest...);
}

template <Form Which, Form Base, auto *BoundBase, typename... Ts>
static void perform(void *Block, Ts... Rest) {
  if (isDirect()) [[likely]]
    deallocate(Block);
  else
    performSlowly<Which, Base, BoundBase>(Block, Rest...);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE(Name, Base, Result, Parameters, Arguments)                      \
  Result heapprof_##Name Parameters {                                          \
    return perform<Name, Base, bound##Base> Arguments;                         \
  }
#define OPERATOR(Name, Symbol, Version, Base, Shape)                           \
  __asm__(".symver heapprof_" #Name "," Symbol "@" Version "\n"                \
          ".symver heapprof_" #Name "," Symbol "@HEAPPROF_UNVERSIONED");       \
  Shape(DEFINE, Name, Base)
#include "allocator/Operators.def"
// NOLINTEND(bugprone-macro-parentheses)
