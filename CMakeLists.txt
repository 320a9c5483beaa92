cmake_minimum_required(VERSION 3.25)

# The project needs Clang 22 to be of any use, so that is its default compiler.
if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(CMAKE_CXX_COMPILER clang++-22)
endif()
if(NOT DEFINED CMAKE_C_COMPILER AND NOT DEFINED ENV{CC})
  find_program(CMAKE_C_COMPILER clang-22)
endif()

project(heapprof VERSION 0.1.0 LANGUAGES C CXX)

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
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
set(HEAPPROF_LLVM_BIN_DIR ${LLVM_TOOLS_BINARY_DIR} CACHE INTERNAL
  "Where the driver finds clang and lld, and the scripts find lit")

# The build tree has the layout of an installed one, so both work in place.
set(HEAPPROF_LIB_DIR lib/heapprof)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-Wall -Wextra $<$<BOOL:${HEAPPROF_WERROR}>:-Werror>)
include_directories(${PROJECT_SOURCE_DIR})

add_library(heapprof-llvm-headers INTERFACE)
separate_arguments(llvm_definitions NATIVE_COMMAND ${LLVM_DEFINITIONS})
target_compile_options(heapprof-llvm-headers INTERFACE ${llvm_definitions})
target_include_directories(heapprof-llvm-headers SYSTEM INTERFACE
  ${LLVM_INCLUDE_DIRS})

# Places a library that the driver hands to clang or the linker.
function(heapprof_install_private_library target)
  set_target_properties(${target} PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${HEAPPROF_LIB_DIR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${HEAPPROF_LIB_DIR})
  install(TARGETS ${target} DESTINATION ${HEAPPROF_LIB_DIR})
endfunction()

# Adds every folder within the current one that has a CMakeLists.txt.
function(heapprof_add_subdirectories)
  file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(part IN LISTS parts)
    cmake_path(GET part PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

add_subdirectory(cmake)
add_subdirectory(driver)
add_subdirectory(runtime)
add_subdirectory(allocator)
add_subdirectory(profile)
add_subdirectory(instrumentation-pass)
add_subdirectory(tools/profdata-heap)
add_subdirectory(reader)
add_subdirectory(bench/design)

if(HEAPPROF_BUILD_TESTS)
  add_subdirectory(test)
endif()
