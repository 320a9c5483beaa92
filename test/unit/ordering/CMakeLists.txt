# ThreadSanitizer checks against the C++ model, so one processor serves for all.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  return()
endif()

# The product's own sources, but for os/Memory.cpp.
file(GLOB runtime CONFIGURE_DEPENDS
  ../../../runtime/os/*.cpp
  ../../../runtime/stacks/*.cpp
  ../../../runtime/support/*.cpp
  ../../../runtime/tracking/*.cpp)
list(FILTER runtime EXCLUDE REGEX "/(AddressSpace|DynamicSymbols|Memory|Options)\\.cpp")
file(GLOB allocator CONFIGURE_DEPENDS
  ../../../allocator/Threads.cpp
  ../../../allocator/slabs/*.cpp)

# One translation unit builds several times faster than many. The sources stay
# out of compile_commands.json, or clang-tidy would check each of them again.
add_library(heapprof-under-tsan OBJECT EXCLUDE_FROM_ALL ${runtime} ${allocator})
set_target_properties(heapprof-under-tsan PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(heapprof-under-tsan PUBLIC
  -fsanitize=thread -O0 -gline-tables-only -fno-rtti -ffunction-sections)
target_link_options(heapprof-under-tsan PUBLIC -fsanitize=thread LINKER:--gc-sections)

heapprof_add_unit_test(ordering-tests
  SOURCES OrderingTest.cpp VisibleMemory.cpp
  LIBRARIES heapprof-under-tsan)
