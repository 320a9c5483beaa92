//===- CacheMarkers.cpp - Shows our inputs to compiler caches -------------===//

#include "driver/CacheMarkers.h"
#include "driver/Exec.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace heapprof::driver {

Expected<int> preprocessAndMark(const std::string &Clang, const Arguments &Args,
                                StringRef Output, ArrayRef<StringRef> Inputs) {
  Expected<int> Status = runAndWait(Clang, Args);
  if (!Status || *Status != 0)
    return Status;

  std::error_code EC;
  raw_fd_ostream OS(Output, EC, sys::fs::OF_Append);
  if (EC)
    return createFileError(Output, EC);
  for (const StringRef Input : Inputs) {
    const ErrorOr<MD5::MD5Result> Hash = sys::fs::md5_contents(Input);
    if (!Hash)
      return createFileError(Input, Hash.getError());
    // A line number has 31 bits.
    for (const uint64_t Bits : {Hash->low(), Hash->high()}) {
      OS << "# " << (Bits >> 33) << " \"";
      // ccache takes the name as it stands, so as little as possible is
      // escaped.
      for (const char &Each : Input)
        isASCII(Each) ? OS.write_escaped({&Each, 1}) : OS << Each;
      OS << "\"\n";
    }
  }
  OS.flush();
  if (const std::error_code Failure = OS.error()) {
    OS.clear_error();
    return createFileError(Output, Failure);
  }
  return 0;
}

} // namespace heapprof::driver
