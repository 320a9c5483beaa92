//===- Library.h - An instrumented library in a stock host ------*- C++ -*-===//
//
// A shared library has no runtime of its own. It uses the executable's, if that
// was instrumented. If not, it offers itself to the runtime that `record` has
// preloaded, by calling
//
//     void HEAPPROF_ADOPT_FUNCTION(library::Link &)
//
// while the loader relocates it, which is before any of its code can run. The
// runtime then either fills in the entry points or calls Disable. It does so at
// once or, for a library that the program starts with, before any constructor.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_FORMAT_LIBRARY_H
#define HEAPPROF_FORMAT_LIBRARY_H

#define HEAPPROF_ADOPT_FUNCTION "__heapprof_adopt_library_v2"

namespace heapprof::library {

using Function = void();

/// Where the library's thunks jump to. See Shadow.h, Sampling.h and Detail.h.
struct EntryPoints {
  Function *Arm;
  Function *ArmAtomic;
  Function *Add;
  Function *Sample;
  Function *Update;
  Function *Read;
  Function *Write;
  Function *Lanes;
  Function *Type;
};

struct Link {
  /// The path that the library was loaded by.
  const char *Name;
  EntryPoints *Entries;
  bool HasDetail;
  /// Makes the library run without counting, and without a runtime.
  Function *Disable;

  // The rest are the runtime's to set.

  /// Unless it is null, the library's first constructor calls it.
  void (*WhenLoaded)(Link &);
  Link *Next;
};

} // namespace heapprof::library

#endif // HEAPPROF_FORMAT_LIBRARY_H
