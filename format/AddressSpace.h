//===- AddressSpace.h - What is assumed of addresses ------------*- C++ -*-===//

#ifndef HEAPPROF_FORMAT_ADDRESSSPACE_H
#define HEAPPROF_FORMAT_ADDRESSSPACE_H

namespace heapprof {

// How wide the addresses of a program can be, without their tags. Linux hands
// out higher ones only to a program that asks for them.
constexpr unsigned X86AddressBits = 47;
constexpr unsigned AArch64AddressBits = 48;

} // namespace heapprof

#endif // HEAPPROF_FORMAT_ADDRESSSPACE_H
