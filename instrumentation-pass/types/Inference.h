//===- Inference.h - What type a call allocates -----------------*- C++ -*-===//
//
// Clang names the type of a `new` in `heapallocsite`. For any other call there
// are three clues, and a type is inferred only if none contradicts it:
//
//     struct Node *Nodes = malloc(N * sizeof(struct Node));
//     ~~~~~~~~~~~~~ receiver      ~~~~~~~~~~~~~~~~~~~~~~~ size, `N * 24`
//                                            ~~~~~~~~~~~ token, "Node"
//
// The token is the `alloc_token` metadata: the name of the type in the `sizeof`
// or else in the conversion. Only functions declared as allocators have one,
// and only from Clang 22 on.
//
//===----------------------------------------------------------------------===//

#ifndef HEAPPROF_INSTRUMENTATION_PASS_TYPES_INFERENCE_H
#define HEAPPROF_INSTRUMENTATION_PASS_TYPES_INFERENCE_H

#include "format/Detail.h"
#include "instrumentation-pass/analysis/LLVM.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

#include <optional>

namespace heapprof::types {

class Receivers;

/// The object is Prefix bytes, and then Element in the way that Form says.
struct AllocatedType {
  const llvm::DIType *Element;
  detail::Type::Shape Form;
  uint64_t Prefix = 0;
};

class Inference {
public:
  explicit Inference(const llvm::Module &M);

  /// Returns nothing if the type is unknown or in doubt, or is just bytes.
  std::optional<AllocatedType> infer(const llvm::CallBase &Call,
                                     const Receivers &InCaller) const;

private:
  const llvm::DIType *chooseType(const llvm::CallBase &Call,
                                 const llvm::DIType *Received) const;

  /// The entry is null for a name that several records have.
  llvm::StringMap<const llvm::DIType *> RecordsByName;
  /// The records that fill another record, as its only base or member.
  llvm::DenseSet<const llvm::DIType *> FillAnotherRecord;
};

} // namespace heapprof::types

#endif // HEAPPROF_INSTRUMENTATION_PASS_TYPES_INFERENCE_H
