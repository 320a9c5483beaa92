# Clang's CMake package insists on every Clang tool being installed, and only
# its option table is needed here.
find_library(clang_options NAMES libclangOptions.a libclangDriver.a
  PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH NO_CACHE)
if(NOT clang_options)
  message(FATAL_ERROR "Clang's static libraries, such as libclangDriver.a, are "
    "not in ${LLVM_LIBRARY_DIRS}. On Debian, install "
    "libclang-${LLVM_VERSION_MAJOR}-dev.")
endif()

foreach(version IN LISTS HEAPPROF_TOOLCHAINS)
  string(APPEND toolchain_dirs "${version}=${HEAPPROF_LLVM_${version}_BIN_DIR}:")
endforeach()

add_executable(heap-clang
  BundledAllocator.cpp
  CacheMarkers.cpp
  CommandLine.cpp
  CompileFlags.cpp
  Conflicts.cpp
  Exec.cpp
  Installation.cpp
  Job.cpp
  LinkFlags.cpp
  Main.cpp
  Request.cpp
  Toolchain.cpp)
target_compile_definitions(heap-clang PRIVATE
  HEAPPROF_LIB_DIR="${HEAPPROF_LIB_DIR}"
  HEAPPROF_OWN_TARGET="${HEAPPROF_PROCESSOR}-linux-gnu"
  HEAPPROF_TOOLCHAIN_DIRS="${toolchain_dirs}")

# The driver runs before every compile, and loading libLLVM.so would take
# longer than all of its own work.
target_link_libraries(heap-clang PRIVATE
  heapprof-llvm-headers ${clang_options}
  LLVMBinaryFormat LLVMObject LLVMOption LLVMSupport LLVMTargetParser)
target_link_options(heap-clang PRIVATE LINKER:--as-needed LINKER:--gc-sections)
install(TARGETS heap-clang DESTINATION bin)

# Every version has its names, so that the driver can say what one lacks.
list(TRANSFORM HEAPPROF_LLVM_VERSIONS PREPEND - OUTPUT_VARIABLE suffixes)
foreach(suffix IN LISTS suffixes ITEMS "")
  foreach(name clang${suffix} clang++${suffix} clang-scan-deps${suffix})
    if(NOT name STREQUAL "clang")
      heapprof_add_link(bin/heap-${name} heap-clang)
    endif()
    heapprof_add_link(libexec/heapprof/${name} ../../bin/heap-clang)
  endforeach()
endforeach()

# CMake takes "heap-" for a toolchain's prefix, and archives LTO objects only
# with tools that carry it too.
foreach(tool llvm-ar llvm-ranlib)
  heapprof_add_link(bin/heap-${tool} ${HEAPPROF_LLVM_BIN_DIR}/${tool})
  foreach(version IN LISTS HEAPPROF_TOOLCHAINS)
    heapprof_add_link(bin/heap-${tool}-${version}
      ${HEAPPROF_LLVM_${version}_BIN_DIR}/${tool})
  endforeach()
endforeach()
