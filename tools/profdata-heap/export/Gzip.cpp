//===- Gzip.cpp - A stream that compresses --------------------------------===//

#include "tools/profdata-heap/export/Gzip.h"
#include "llvm/Support/ErrorHandling.h"

using namespace llvm;
using namespace heapprof;

constexpr size_t ChunkSize = size_t{64} << 10;

GzipStream::GzipStream(raw_ostream &Out) : Out(Out) {
  constexpr int WithGzipHeader = 16;
  if (deflateInit2(&Zlib, Z_DEFAULT_COMPRESSION, Z_DEFLATED,
                   MAX_WBITS + WithGzipHeader, MAX_MEM_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    report_bad_alloc_error("cannot start zlib");
}

GzipStream::~GzipStream() {
  flush();
  compress("", Z_FINISH);
  deflateEnd(&Zlib);
}

void GzipStream::write_impl(const char *Data, size_t Size) {
  // zlib's sizes have 32 bits.
  for (StringRef Rest(Data, Size); !Rest.empty(); Rest = Rest.substr(ChunkSize))
    compress(Rest.take_front(ChunkSize), Z_NO_FLUSH);
}

void GzipStream::compress(StringRef Data, int Flush) {
  Zlib.next_in = Data.bytes_begin();
  Zlib.avail_in = Data.size();
  char Chunk[ChunkSize];
  do {
    Zlib.next_out = reinterpret_cast<Bytef *>(Chunk);
    Zlib.avail_out = sizeof Chunk;
    deflate(&Zlib, Flush);
    Out.write(Chunk, sizeof Chunk - Zlib.avail_out);
  } while (Zlib.avail_out == 0);
}
