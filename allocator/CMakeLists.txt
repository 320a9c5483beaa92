# Builds libheapprof_<backend>.so from the sources that all back ends share and
# the given ones. See Backend.h for what <backend>/FastPath.h must provide.
function(heapprof_add_allocator backend)
  set(target heapprof_${backend})
  set(versions ${CMAKE_CURRENT_SOURCE_DIR}/Versions.map)
  add_library(${target} SHARED
    HintWord.cpp
    Host.cpp
    Malloc.cpp
    Modules.cpp
    NewDelete.cpp
    Options.cpp
    Pacing.cpp
    Statistics.cpp
    ${ARGN})
  target_compile_definitions(${target} PRIVATE
    HEAPPROF_FAST_PATH="allocator/${backend}/FastPath.h")
  # Exceptions of the C++ library pass through, hence the unwind tables.
  target_compile_options(${target} PRIVATE
    -fno-exceptions -fno-rtti -fasynchronous-unwind-tables -fno-plt
    -falign-functions=64 -ftls-model=initial-exec)
  # Blocks and thread destructors outlive a dlclose, hence nodelete.
  target_link_options(${target} PRIVATE -nostdlib++
    LINKER:--as-needed,-z,defs,-z,now,-z,nodelete
    LINKER:--version-script=${versions})
  target_link_libraries(${target} PRIVATE heapprof-freestanding)
  set_target_properties(${target} PROPERTIES
    LINKER_LANGUAGE CXX LINK_DEPENDS ${versions})
  heapprof_install_private_library(${target})
endfunction()

# The profiler works without either back end.
find_library(HEAPPROF_MIMALLOC_LIBRARY mimalloc)
find_path(HEAPPROF_MIMALLOC_INCLUDE_DIR mimalloc.h)
set(mimalloc_version "")
if(HEAPPROF_MIMALLOC_INCLUDE_DIR)
  file(STRINGS ${HEAPPROF_MIMALLOC_INCLUDE_DIR}/mimalloc.h mimalloc_version
    REGEX "^#define MI_MALLOC_VERSION ")
endif()
# mimalloc 3.0.1 corrupts aligned blocks, and a later 3 can be replaced by it.
if(NOT HEAPPROF_MIMALLOC_LIBRARY OR NOT mimalloc_version MATCHES "VERSION 2")
  message(NOTICE "Hints will not use mimalloc, as its version 2 was not found.")
else()
  heapprof_add_allocator(mimalloc
    mimalloc/Arenas.cpp
    mimalloc/ClassHeaps.cpp
    mimalloc/FreeLists.cpp
    mimalloc/Orphans.cpp
    mimalloc/Pages.cpp
    mimalloc/Segments.cpp
    mimalloc/SlowPath.cpp
    mimalloc/Thread.cpp)
  target_link_libraries(heapprof_mimalloc PRIVATE ${HEAPPROF_MIMALLOC_LIBRARY})
  target_include_directories(heapprof_mimalloc SYSTEM PRIVATE
    ${HEAPPROF_MIMALLOC_INCLUDE_DIR})
endif()

find_library(HEAPPROF_JEMALLOC_LIBRARY jemalloc)
find_path(HEAPPROF_JEMALLOC_INCLUDE_DIR jemalloc/jemalloc.h)
set(jemalloc_version "")
if(HEAPPROF_JEMALLOC_INCLUDE_DIR)
  file(STRINGS ${HEAPPROF_JEMALLOC_INCLUDE_DIR}/jemalloc/jemalloc.h jemalloc_version
    REGEX "^#define JEMALLOC_VERSION_MAJOR |define je_mallctl mallctl$")
endif()
if(NOT HEAPPROF_JEMALLOC_LIBRARY OR NOT jemalloc_version MATCHES "mallctl.*MAJOR 5")
  message(NOTICE "Hints will not use jemalloc, as no version 5 without a prefix "
    "was found.")
else()
  heapprof_add_allocator(jemalloc
    jemalloc/Arenas.cpp
    jemalloc/Extensions.cpp
    jemalloc/Extents.cpp
    jemalloc/Library.cpp
    jemalloc/SlowPath.cpp
    jemalloc/Thread.cpp)
  target_link_libraries(heapprof_jemalloc PRIVATE ${HEAPPROF_JEMALLOC_LIBRARY})
  target_include_directories(heapprof_jemalloc SYSTEM PRIVATE
    ${HEAPPROF_JEMALLOC_INCLUDE_DIR})
endif()
