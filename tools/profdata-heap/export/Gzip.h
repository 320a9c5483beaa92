//===- Gzip.h - A stream that compresses ------------------------*- C++ -*-===//

#ifndef HEAPPROF_TOOLS_PROFDATA_HEAP_EXPORT_GZIP_H
#define HEAPPROF_TOOLS_PROFDATA_HEAP_EXPORT_GZIP_H

#include "llvm/Support/raw_ostream.h"
#define ZLIB_CONST
#include <zlib.h>

namespace heapprof {

/// Writes a gzip file, which is whole once this is destroyed.
class GzipStream final : public llvm::raw_ostream {
public:
  explicit GzipStream(llvm::raw_ostream &Out);
  ~GzipStream() override;

private:
  void write_impl(const char *Data, size_t Size) override;
  uint64_t current_pos() const override { return Zlib.total_in; }
  void compress(llvm::StringRef Data, int Flush);

  llvm::raw_ostream &Out;
  z_stream Zlib = {};
};

} // namespace heapprof

#endif // HEAPPROF_TOOLS_PROFDATA_HEAP_EXPORT_GZIP_H
