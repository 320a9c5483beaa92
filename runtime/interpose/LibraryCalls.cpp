//===- LibraryCalls.cpp - Counts one library's calls of libc --------------===//

#include "runtime/interpose/LibraryCalls.h"

#include "runtime/interpose/Interceptor.h"
#include "runtime/os/DynamicSymbols.h"

#include <gnu/libc-version.h>

namespace heapprof::rt {

#pragma GCC visibility push(hidden)
extern StandIn FirstStandIn[] asm("__start_heapprof_library_stand_ins");
extern StandIn EndOfStandIns[] asm("__stop_heapprof_library_stand_ins");
extern NextFunction FirstNext[] asm("__start_heapprof_library_next");
extern NextFunction EndOfNext[] asm("__stop_heapprof_library_next");
#pragma GCC visibility pop

using os::DynamicSymbols;
using os::LoadedModule;

bool countLibcCallsOf(const LoadedModule &Library) {
  const auto Executable = LoadedModule::executable();
  const auto Libc = LoadedModule::containing(gnu_get_libc_version());
  if (!Executable || !Libc)
    return false;
  NextFunction::resolveAll({FirstNext, EndOfNext});

  const DynamicSymbols Own(Library);
  const DynamicSymbols OfExecutable(*Executable);
  const DynamicSymbols OfLibc(*Libc);
  return Own.rebind([&](std::string_view Name) -> const void * {
    for (StandIn &Each : std::span(FirstStandIn, EndOfStandIns)) {
      if (Name != Each.Name)
        continue;
      // Either of these may mean something else by the name.
      if (Own.defines(Name) || OfExecutable.defines(Name))
        return nullptr;
      // An extension is for a function that not every glibc has.
      if (!Each.Linked)
        Each.Next = OfLibc.addressOf(Name);
      return Each.Linked || Each.Next ? Each.Ours() : nullptr;
    }
    return nullptr;
  });
}

} // namespace heapprof::rt
