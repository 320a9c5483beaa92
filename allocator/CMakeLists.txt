add_library(heapprof-allocator-flags INTERFACE)
# Exceptions of the C++ library pass through, hence the unwind tables.
target_compile_options(heapprof-allocator-flags INTERFACE
  -fno-exceptions -fno-rtti -fasynchronous-unwind-tables -fno-plt
  -falign-functions=64 -ftls-model=initial-exec)
target_link_libraries(heapprof-allocator-flags INTERFACE heapprof-freestanding)

function(heapprof_add_allocator_part name kind)
  add_library(${name} ${kind} ${ARGN})
  target_link_libraries(${name} PRIVATE heapprof-allocator-flags)
  if(NOT kind STREQUAL "OBJECT")
    heapprof_install_private_library(${name})
  endif()
endfunction()

heapprof_add_allocator_part(heapprof-placement OBJECT
  HintWord.cpp
  Options.cpp
  Routing.cpp
  Statistics.cpp
  Threads.cpp
  slabs/Heap.cpp
  slabs/Pool.cpp)
heapprof_add_allocator_part(heapprof-placement-entries OBJECT
  Malloc.cpp Modules.cpp NewDelete.cpp)
heapprof_add_allocator_part(heapprof_align8 STATIC Align8.cpp)

heapprof_add_allocator_part(heapprof_placement_static STATIC
  Extensions.cpp Malloc.cpp StaticBacking.cpp $<TARGET_OBJECTS:heapprof-placement>)
set(any HEAPPROF_FOR_JEMALLOC HEAPPROF_FOR_MIMALLOC HEAPPROF_FOR_TCMALLOC)
target_compile_definitions(heapprof_placement_static PRIVATE HEAPPROF_STATIC ${any})
heapprof_add_wraps(heapprof_placement_static heapprof_placement_static)

# The shared libraries differ only in the allocator, if any, that they bring, and
# in which parts of Extensions.def they have.
function(heapprof_add_allocator name extensions)
  set(target heapprof_${name})
  set(versions ${CMAKE_CURRENT_SOURCE_DIR}/Versions.map)
  heapprof_add_allocator_part(${target} SHARED Backing.cpp Extensions.cpp
    $<TARGET_OBJECTS:heapprof-placement> $<TARGET_OBJECTS:heapprof-placement-entries>)
  target_compile_definitions(${target} PRIVATE
    HEAPPROF_BRINGS_ALLOCATOR=$<BOOL:${ARGN}> ${extensions})
  # Blocks and thread destructors outlive a dlclose, hence nodelete.
  target_link_options(${target} PRIVATE -nostdlib++
    LINKER:--as-needed,-z,defs,-z,now,-z,nodelete
    LINKER:--version-script=${versions})
  target_link_libraries(${target} PRIVATE
    -Wl,--push-state,--no-as-needed ${ARGN} -Wl,--pop-state)
  set_target_properties(${target} PROPERTIES
    LINK_DEPENDS ${versions} INSTALL_RPATH_USE_LINK_PATH ON)
endfunction()

heapprof_add_allocator(system "")
# For a program whose link names an allocator.
heapprof_add_allocator(linked "${any}")

find_library(HEAPPROF_MIMALLOC_LIBRARY mimalloc)
find_path(HEAPPROF_MIMALLOC_INCLUDE_DIR mimalloc.h)
set(version "")
if(HEAPPROF_MIMALLOC_INCLUDE_DIR)
  file(STRINGS ${HEAPPROF_MIMALLOC_INCLUDE_DIR}/mimalloc.h version
    REGEX "^#define MI_MALLOC_VERSION ")
endif()
if(NOT HEAPPROF_MIMALLOC_LIBRARY OR NOT version)
  message(NOTICE "Hints will not use mimalloc, which was not found.")
elseif(version MATCHES "VERSION 30[01]( |$)")
  message(NOTICE "Hints will not use mimalloc, as 3.0.1 corrupts aligned blocks.")
else()
  heapprof_add_allocator(mimalloc HEAPPROF_FOR_MIMALLOC ${HEAPPROF_MIMALLOC_LIBRARY})
endif()

find_library(HEAPPROF_JEMALLOC_LIBRARY jemalloc)
if(HEAPPROF_JEMALLOC_LIBRARY)
  heapprof_add_allocator(jemalloc HEAPPROF_FOR_JEMALLOC ${HEAPPROF_JEMALLOC_LIBRARY})
else()
  message(NOTICE "Hints will not use jemalloc, which was not found.")
endif()
