# Clang's CMake package insists on every Clang tool being installed, and only
# its option table is needed here.
find_library(HEAPPROF_CLANG_OPTIONS_LIBRARY libclangOptions.a
  PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH)
if(NOT HEAPPROF_CLANG_OPTIONS_LIBRARY)
  message(FATAL_ERROR "libclangOptions.a is not in ${LLVM_LIBRARY_DIRS}. "
    "On Debian, install libclang-${LLVM_VERSION_MAJOR}-dev.")
endif()

add_executable(heap-clang
  CommandLine.cpp
  CompileFlags.cpp
  Conflicts.cpp
  Exec.cpp
  Installation.cpp
  Job.cpp
  LinkFlags.cpp
  Main.cpp
  Request.cpp)
target_compile_definitions(heap-clang PRIVATE
  HEAPPROF_LIB_DIR="${HEAPPROF_LIB_DIR}"
  HEAPPROF_LLVM_BIN_DIR="${HEAPPROF_LLVM_BIN_DIR}")

# The driver runs before every compile, and loading libLLVM.so would take
# longer than all of its own work.
target_link_libraries(heap-clang PRIVATE
  heapprof-llvm-headers ${HEAPPROF_CLANG_OPTIONS_LIBRARY}
  LLVMBinaryFormat LLVMOption LLVMSupport LLVMTargetParser)
target_link_options(heap-clang PRIVATE LINKER:--as-needed LINKER:--gc-sections)
install(TARGETS heap-clang DESTINATION bin)

# Puts a symbolic link under the prefix.
function(heapprof_add_link name destination)
  cmake_path(GET name PARENT_PATH folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  file(CREATE_LINK ${destination} ${PROJECT_BINARY_DIR}/${name} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/${name} DESTINATION ${folder})
endfunction()

heapprof_add_link(bin/heap-clang++ heap-clang)
heapprof_add_link(libexec/heapprof/clang ../../bin/heap-clang)
heapprof_add_link(libexec/heapprof/clang++ ../../bin/heap-clang)

# CMake takes "heap-" for a toolchain's prefix, and archives LTO objects only
# with tools that carry it too.
heapprof_add_link(bin/heap-llvm-ar ${HEAPPROF_LLVM_BIN_DIR}/llvm-ar)
heapprof_add_link(bin/heap-llvm-ranlib ${HEAPPROF_LLVM_BIN_DIR}/llvm-ranlib)
