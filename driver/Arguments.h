//===- Arguments.h - A list of command-line arguments -----------*- C++ -*-===//

#ifndef HEAPPROF_DRIVER_ARGUMENTS_H
#define HEAPPROF_DRIVER_ARGUMENTS_H

#include <string>
#include <vector>

namespace heapprof::driver {

/// A command line without the program's name.
using Arguments = std::vector<std::string>;

} // namespace heapprof::driver

#endif // HEAPPROF_DRIVER_ARGUMENTS_H
