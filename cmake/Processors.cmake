# Sets HEAPPROF_PROCESSOR, and builds the runtimes of other processors. Each of
# those is a build of this project with HEAPPROF_RUNTIMES_FOR set to its triple.

set(processors x86_64 aarch64)
list(JOIN processors " and " supported)
set(HEAPPROF_PROCESSOR ${CMAKE_SYSTEM_PROCESSOR})
if(NOT HEAPPROF_PROCESSOR IN_LIST processors)
  message(FATAL_ERROR "heapprof runs on ${supported}, not on ${HEAPPROF_PROCESSOR}.")
endif()

set(HEAPPROF_CROSS_TARGETS "" CACHE STRING
  "Other targets to build the runtimes for, such as aarch64-linux-gnu")
set(HEAPPROF_CROSS_LIBRARY_PATH "" CACHE PATH
  "A further folder in which to look for that target's mimalloc and jemalloc")
list(TRANSFORM processors APPEND -linux-gnu OUTPUT_VARIABLE triples)
list(REMOVE_ITEM triples ${HEAPPROF_PROCESSOR}-linux-gnu)
foreach(triple IN LISTS HEAPPROF_CROSS_TARGETS)
  if(NOT triple IN_LIST triples)
    message(FATAL_ERROR "HEAPPROF_CROSS_TARGETS can have ${triples}, not ${triple}.")
  endif()
endforeach()

function(heapprof_add_cross_runtimes)
  include(ExternalProject)
  foreach(triple IN LISTS HEAPPROF_CROSS_TARGETS)
    string(REGEX MATCH "^[^-]+" processor ${triple})
    set(settings
      -DHEAPPROF_RUNTIMES_FOR=${triple}
      -DCMAKE_SYSTEM_NAME=Linux
      -DCMAKE_SYSTEM_PROCESSOR=${processor}
      -DCMAKE_LIBRARY_PATH=${HEAPPROF_CROSS_LIBRARY_PATH}
      -DCMAKE_INSTALL_PREFIX=<INSTALL_DIR>
      -DCMAKE_INSTALL_MESSAGE=NEVER)
    foreach(name CMAKE_BUILD_TYPE CMAKE_C_COMPILER CMAKE_CXX_COMPILER
        CMAKE_CXX_COMPILER_LAUNCHER HEAPPROF_WERROR LLVM_TOOLS_BINARY_DIR)
      list(APPEND settings "-D${name}=${${name}}")
    endforeach()
    foreach(language ASM C CXX)
      list(APPEND settings -DCMAKE_${language}_COMPILER_TARGET=${triple})
    endforeach()

    # Installing into this tree lets the driver work in place.
    ExternalProject_Add(runtimes-${triple}
      SOURCE_DIR ${PROJECT_SOURCE_DIR}
      PREFIX ${PROJECT_BINARY_DIR}/cross
      BINARY_DIR ${PROJECT_BINARY_DIR}/cross/${triple}
      INSTALL_DIR ${PROJECT_BINARY_DIR}
      CMAKE_ARGS --log-level=WARNING ${settings}
      BUILD_ALWAYS ON)
    install(DIRECTORY ${PROJECT_BINARY_DIR}/${HEAPPROF_LIB_DIR}/${triple}
      DESTINATION ${HEAPPROF_LIB_DIR} USE_SOURCE_PERMISSIONS)
  endforeach()
endfunction()
