//===- Payload.h - The message within a merged file -------------*- C++ -*-===//

#ifndef HEAPPROF_PROFILE_IO_PAYLOAD_H
#define HEAPPROF_PROFILE_IO_PAYLOAD_H

#include "heapdata.pb.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace heapprof {

/// Unpacks the merged file \p Data, and parses its payload into \p Message.
llvm::Error parsePayload(llvm::StringRef Data,
                         google::protobuf::MessageLite &Message);

/// Cuts \p Data, which is the data of \p Table or a copy of it, into strings.
/// Returns none if the table is invalid.
std::vector<llvm::StringRef> readStrings(const proto::Strings &Table,
                                         llvm::StringRef Data);

inline void appendString(proto::Strings &Table, llvm::StringRef Text) {
  Table.add_size(Text.size());
  Table.mutable_data()->append(Text);
}

} // namespace heapprof

#endif // HEAPPROF_PROFILE_IO_PAYLOAD_H
