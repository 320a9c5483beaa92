cmake_minimum_required(VERSION 3.25)

# The versions of LLVM that heapprof works with, the preferred one first.
set(HEAPPROF_LLVM_VERSIONS 22 21 20 19)

# The runtime needs Clang's calling conventions, so that is the default compiler.
list(TRANSFORM HEAPPROF_LLVM_VERSIONS PREPEND clang++- OUTPUT_VARIABLE names)
if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(CMAKE_CXX_COMPILER NAMES ${names} clang++)
endif()
list(TRANSFORM HEAPPROF_LLVM_VERSIONS PREPEND clang- OUTPUT_VARIABLE names)
if(NOT DEFINED CMAKE_C_COMPILER AND NOT DEFINED ENV{CC})
  find_program(CMAKE_C_COMPILER NAMES ${names} clang)
endif()

project(heapprof VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "heapprof must be compiled with Clang, not with "
    "${CMAKE_CXX_COMPILER}. Set CC and CXX, and configure a new build folder.")
endif()

option(HEAPPROF_WERROR "Treat warnings as errors" OFF)
option(HEAPPROF_BUILD_TESTS "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

string(COMPARE EQUAL "${CMAKE_BUILD_TYPE}" Debug is_debug)
option(HEAPPROF_ASSERTIONS "Check the runtime's invariants" ${is_debug})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/PrecompiledHeaders.cmake)
include(cmake/Processors.cmake)
if(NOT HEAPPROF_RUNTIMES_FOR)
  include(cmake/Toolchains.cmake)
endif()

# The build tree has the layout of an installed one, so both work in place.
set(HEAPPROF_LIB_DIR lib/heapprof)
if(HEAPPROF_RUNTIMES_FOR)
  string(APPEND HEAPPROF_LIB_DIR /${HEAPPROF_RUNTIMES_FOR})
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-Wall -Wextra $<$<BOOL:${HEAPPROF_WERROR}>:-Werror>)
include_directories(${PROJECT_SOURCE_DIR})

# Places a library that the driver hands to clang or the linker.
function(heapprof_install_private_library target)
  set_target_properties(${target} PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${HEAPPROF_LIB_DIR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${HEAPPROF_LIB_DIR})
  install(TARGETS ${target} DESTINATION ${HEAPPROF_LIB_DIR})
endfunction()

# Writes response files for static links, with a --wrap for each function that
# the given libraries stand in for. NAME_allocator.wraps is for links with
# mimalloc or tcmalloc, as other programs may use their names.
function(heapprof_add_wraps name)
  set(stem ${PROJECT_BINARY_DIR}/${HEAPPROF_LIB_DIR}/${name})
  set(wraps ${stem}.wraps ${stem}_allocator.wraps)
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE files)
  add_custom_command(OUTPUT ${wraps}
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-nm -j --defined-only ${files}
            | sed -nE -e "s/^__wrap_(mi_|tc_)/-Wl,--wrap=\\1/w ${stem}_allocator.wraps"
                      -e "s/^__wrap_/-Wl,--wrap=/w ${stem}.wraps"
    DEPENDS ${ARGN}
    VERBATIM)
  add_custom_target(${name}-wraps ALL DEPENDS ${wraps})
  install(FILES ${wraps} DESTINATION ${HEAPPROF_LIB_DIR})
endfunction()

# Puts a symbolic link under the prefix.
function(heapprof_add_link name destination)
  cmake_path(GET name PARENT_PATH folder)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  file(CREATE_LINK ${destination} ${PROJECT_BINARY_DIR}/${name} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/${name} DESTINATION ${folder})
endfunction()

# Adds every folder within the current one that has a CMakeLists.txt.
function(heapprof_add_subdirectories)
  file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(part IN LISTS parts)
    cmake_path(GET part PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

add_subdirectory(runtime)
add_subdirectory(allocator)
if(HEAPPROF_RUNTIMES_FOR)
  return()
endif()

heapprof_add_cross_runtimes()
add_subdirectory(cmake)
add_subdirectory(driver)
add_subdirectory(profile)
add_subdirectory(instrumentation-pass)
add_subdirectory(tools/profdata-heap)
add_subdirectory(reader)
add_subdirectory(bench/design)
include(cmake/Packages.cmake)

if(HEAPPROF_BUILD_TESTS)
  add_subdirectory(test)
endif()
