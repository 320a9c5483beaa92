//===- Host.cpp - The allocator that we stand in for ----------------------===//

#include "allocator/Host.h"

#include "allocator/Modules.h"
#include "allocator/Support.h"

#include <atomic>
#include <cstring>

namespace heapprof::alloc::host {

/// Whether a module that is loaded before this one exports \p Name.
static bool isPrecededBy(std::string_view Name) {
  bool Found = false;
  visitModules([&](const Module &Each) {
    Found = !Each.isThisLibrary() && Each.find(Name);
    return Found || Each.isThisLibrary();
  });
  return Found;
}

bool isInCharge() {
  enum class Answer : uint8_t { Unknown, Yes, No };
  static constinit std::atomic<Answer> Known = Answer::Unknown;
  if (Known.load(std::memory_order_relaxed) == Answer::Unknown)
    Known = isPrecededBy("gnu_get_libc_version") ? Answer::Yes : Answer::No;
  return Known.load(std::memory_order_relaxed) == Answer::Yes;
}

bool bindsToUs() { return !isPrecededBy("malloc") && !isPrecededBy("free"); }

/// Never null, since libc has every function that is asked for.
static void *lookUp(std::string_view Name) {
  // What precedes us while we are in charge may be a wrapper that calls us.
  bool Eligible = isInCharge();
  void *Found = nullptr;
  visitModules([&](const Module &Each) {
    Found = Eligible ? Each.find(Name) : nullptr;
    Eligible |= Each.isThisLibrary();
    return Found != nullptr;
  });
  return Found;
}

/// Calls the host's function \p Name. Each signature has one cached address.
template <typename Result, typename... Ts>
static Result call(std::string_view Name, Ts... Arguments) {
  static constinit std::atomic<void *> Address = nullptr;
  if (!Address.load(std::memory_order_relaxed))
    Address = lookUp(Name);
  return reinterpret_cast<Result (*)(Ts...)>(Address.load())(Arguments...);
}

void *allocate(size_t Size, size_t Alignment, bool Zeroed) {
  void *Block = Alignment > MinAlignment
                    ? call<void *>("memalign", Alignment, Size)
                    : call<void *>("malloc", Size);
  return Block && Zeroed ? std::memset(Block, 0, Size) : Block;
}

void *reallocate(void *Block, size_t Size) {
  return call<void *>("realloc", Block, Size);
}

void deallocate(void *Block) { call<void>("free", Block); }

size_t usableSize(void *Block) {
  return call<size_t>("malloc_usable_size", Block);
}

} // namespace heapprof::alloc::host
