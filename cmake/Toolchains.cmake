# Finds the LLVMs to build for. The tools link one of them, which is also the
# driver's default, and each gets a plugin of its own. This sets:
#
#   HEAPPROF_TOOLCHAINS        their major versions, the default first
#   HEAPPROF_LLVM_<N>_BIN_DIR  where Clang N is
#   heapprof-llvm-<N>-headers  a target with the headers of LLVM N

function(_heapprof_ask_llvm config question answer)
  execute_process(COMMAND ${config} ${question}
    OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  set(${answer} "${output}" PARENT_SCOPE)
endfunction()

# Adds the LLVM of an llvm-config, or says at the given level why it will not do.
function(_heapprof_add_toolchain config level)
  foreach(fact version bindir includedir has-rtti shared-mode cppflags)
    _heapprof_ask_llvm(${config} --${fact} ${fact})
  endforeach()
  string(REGEX MATCH "^[0-9]+" major "${version}")
  list(JOIN HEAPPROF_LLVM_VERSIONS ", " supported)

  if(NOT major)
    set(problem "it does not run")
  elseif(NOT major IN_LIST HEAPPROF_LLVM_VERSIONS)
    set(problem "it is version ${version}, and not one of ${supported}")
  elseif(major IN_LIST HEAPPROF_TOOLCHAINS)
    return()
  elseif(NOT EXISTS ${includedir}/llvm/Pass.h)
    set(problem "its headers are missing; install llvm-${major}-dev")
  elseif(NOT EXISTS ${bindir}/clang)
    set(problem "there is no clang in ${bindir}; install clang-${major}")
  elseif(NOT shared-mode STREQUAL "shared")
    set(problem "a plugin needs its shared library (LLVM_LINK_LLVM_DYLIB=ON)")
  elseif(NOT has-rtti)
    set(problem "a plugin needs it built with RTTI (LLVM_ENABLE_RTTI=ON)")
  endif()
  if(problem)
    message(${level} "Cannot use the LLVM of ${config}: ${problem}.")
    return()
  endif()

  string(REGEX MATCHALL "-D[^ ]+" definitions "${cppflags}")
  add_library(heapprof-llvm-${major}-headers INTERFACE)
  target_compile_options(heapprof-llvm-${major}-headers INTERFACE ${definitions})
  target_include_directories(heapprof-llvm-${major}-headers SYSTEM INTERFACE
    ${includedir})
  set(HEAPPROF_LLVM_${major}_BIN_DIR ${bindir} PARENT_SCOPE)
  set(HEAPPROF_TOOLCHAINS ${HEAPPROF_TOOLCHAINS} ${major} PARENT_SCOPE)
endfunction()

list(TRANSFORM HEAPPROF_LLVM_VERSIONS PREPEND /usr/lib/llvm- OUTPUT_VARIABLE roots)
find_package(LLVM CONFIG QUIET HINTS ${roots})
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "No LLVM was found. Run scripts/setup, or set LLVM_DIR.")
endif()
_heapprof_add_toolchain(${LLVM_TOOLS_BINARY_DIR}/llvm-config FATAL_ERROR)
add_library(heapprof-llvm-headers ALIAS heapprof-llvm-${LLVM_VERSION_MAJOR}-headers)
set(HEAPPROF_LLVM_BIN_DIR ${LLVM_TOOLS_BINARY_DIR} CACHE INTERNAL
  "Where the scripts find lit")

# The driver and profdata-heap start too often to load libLLVM.so.
foreach(library BinaryFormat DebugInfoDWARF Demangle Object Option Support)
  if(NOT TARGET LLVM${library})
    message(FATAL_ERROR "The LLVM in ${LLVM_INSTALL_PREFIX} lacks its static "
      "libraries, such as libLLVM${library}.a. Some distributions have them in a "
      "package of their own, such as llvm-static.")
  endif()
endforeach()

set(HEAPPROF_OTHER_LLVMS AUTO CACHE STRING
  "The llvm-config of each further LLVM to build a plugin for, or AUTO")
if(HEAPPROF_OTHER_LLVMS STREQUAL "AUTO")
  foreach(version IN LISTS HEAPPROF_LLVM_VERSIONS)
    unset(config)
    find_program(config llvm-config-${version} NO_CACHE)
    if(config)
      _heapprof_add_toolchain(${config} NOTICE)
    endif()
  endforeach()
else()
  foreach(config IN LISTS HEAPPROF_OTHER_LLVMS)
    _heapprof_add_toolchain(${config} FATAL_ERROR)
  endforeach()
endif()
