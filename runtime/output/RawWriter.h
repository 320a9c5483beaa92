//===- RawWriter.h - Writes a .heapraw file ---------------------*- C++ -*-===//

#ifndef HEAPPROF_RUNTIME_OUTPUT_RAWWRITER_H
#define HEAPPROF_RUNTIME_OUTPUT_RAWWRITER_H

#include "format/RawProfile.h"
#include "runtime/os/File.h"
#include "runtime/output/Caveats.h"
#include "runtime/output/Snapshot.h"

#include <string_view>

namespace heapprof::rt {

/// Returns 0 or an errno value. \p Run's strings are filled in from \p Program
/// and \p Host. Not reentrant.
int writeRawProfile(const os::File &Out, raw::Run Run, std::string_view Program,
                    std::string_view Host, const Snapshot &Figures,
                    std::span<const Caveat> Notes);

/// Whether the file at \p Path is a dump of \p Run.
bool isDumpOf(const raw::Run &Run, const char *Path);

} // namespace heapprof::rt

#endif // HEAPPROF_RUNTIME_OUTPUT_RAWWRITER_H
