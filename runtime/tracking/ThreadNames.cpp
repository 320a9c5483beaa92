//===- ThreadNames.cpp - The names that threads have had ------------------===//

#include "runtime/tracking/ThreadNames.h"

#include <algorithm>

namespace heapprof::rt {

ThreadNames::Name ThreadNames::cut(const char *Text) {
  Name Result = {};
  for (size_t Index = 0; Index + 1 < Result.size() && Text[Index] != '\0';
       ++Index)
    Result[Index] = Text[Index];
  return Result;
}

NameId ThreadNames::intern(const char *Text) {
  const Name Wanted = cut(Text);
  const LockGuard Guard(AppendLock);
  const size_t Known = std::min<size_t>(Size, Overflow);
  const size_t Id = std::find(Names, Names + Known, Wanted) - Names;
  if (Id == Known && Id < Overflow)
    Names[Id] = Wanted;
  Size = std::max<size_t>(Size, Id + 1);
  return Id;
}

} // namespace heapprof::rt
