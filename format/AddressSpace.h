//===- AddressSpace.h - What is assumed of addresses ------------*- C++ -*-===//

#ifndef HEAPPROF_FORMAT_ADDRESSSPACE_H
#define HEAPPROF_FORMAT_ADDRESSSPACE_H

#include <cstddef>

namespace heapprof {

/// Linux hands out higher addresses only to a program that asks for them.
constexpr unsigned AddressBits = 47;

constexpr size_t PageSize = 4096;

} // namespace heapprof

#endif // HEAPPROF_FORMAT_ADDRESSSPACE_H
