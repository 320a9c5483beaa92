//===- CacheMarkers.h - Shows our inputs to compiler caches -----*- C++ -*-===//
//
// ccache knows nothing of a profile or an ignore list. It learns which files a
// compile depends on from the line markers of `-E`, and otherwise compares that
// output itself. So each of our inputs gets markers there, whose line numbers
// are a hash of its contents:
//
//     # 1804289383 "app.heapdata"
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_DRIVER_CACHEMARKERS_H
#define HEAPPROF_DRIVER_CACHEMARKERS_H

#include "driver/Arguments.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace heapprof::driver {

/// Runs Clang, whose preprocessed text goes to \p Output or to "-", and appends
/// line markers for \p Inputs. Returns Clang's exit status.
llvm::Expected<int> preprocessAndMark(const std::string &Clang,
                                      const Arguments &Args,
                                      llvm::StringRef Output,
                                      llvm::ArrayRef<llvm::StringRef> Inputs);

} // namespace heapprof::driver

#endif // HEAPPROF_DRIVER_CACHEMARKERS_H
