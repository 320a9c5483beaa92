# The functions that find_package(heapprof) gives to other projects.

cmake_policy(VERSION 3.20...3.25)

# Stops unless each of the project's C and C++ compilers is our driver.
function(_heapprof_require_driver caller)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  set(remedy "")
  foreach(language C CXX)
    if(NOT language IN_LIST languages)
      continue()
    endif()
    separate_arguments(arguments NATIVE_COMMAND "${CMAKE_${language}_COMPILER_ARG1}")
    execute_process(
      COMMAND "${CMAKE_${language}_COMPILER}" ${arguments}
              -fheap-profile -E -x c /dev/null
      RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
    if(NOT status EQUAL 0)
      string(APPEND remedy
        "\n  -DCMAKE_${language}_COMPILER=${heapprof_${language}_COMPILER}")
    endif()
  endforeach()
  if(remedy)
    message(FATAL_ERROR "${caller} needs a compiler that accepts "
      "-fheap-profile. Configure a new build folder with:${remedy}")
  endif()
endfunction()

# Compiles the target with a flag, and links with it the target and whatever
# uses the target. Further arguments are flags for compiling alone.
function(_heapprof_add_flags target flag)
  # clangd and clang-tidy pass over what follows -mllvm, so they can use the
  # compile database as it is. They must also be told where our header is.
  foreach(compile_flag IN ITEMS "${flag}" ${ARGN})
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:C,CXX>:SHELL:-mllvm \"${compile_flag}\">")
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE
    "$<TARGET_PROPERTY:heapprof::api,INTERFACE_INCLUDE_DIRECTORIES>")
  target_link_options(${target} PUBLIC "${flag}")
endfunction()

# heapprof_profile(<target> [SAMPLED] [ATOMIC] [IGNORELIST <file>...])
function(heapprof_profile target)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "ATOMIC;SAMPLED" "" "IGNORELIST")
  if(ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR
      "heapprof_profile: unknown arguments: ${ARG_UNPARSED_ARGUMENTS}")
  endif()
  _heapprof_require_driver(heapprof_profile)

  set(mode -fheap-profile)
  if(ARG_SAMPLED)
    set(mode -fheap-profile=sampled)
  endif()
  set(flags "")
  if(ARG_ATOMIC)
    list(APPEND flags -fheap-profile-update=atomic)
  endif()
  foreach(file IN LISTS ARG_IGNORELIST)
    cmake_path(ABSOLUTE_PATH file)
    list(APPEND flags "-fheap-profile-ignorelist=${file}")
  endforeach()
  _heapprof_add_flags(${target} ${mode} ${flags})
endfunction()

# heapprof_use_profile(<target> <file>)
function(heapprof_use_profile target file)
  if(ARGN)
    message(FATAL_ERROR "heapprof_use_profile: unknown arguments: ${ARGN}")
  endif()
  _heapprof_require_driver(heapprof_use_profile)

  cmake_path(ABSOLUTE_PATH file)
  _heapprof_add_flags(${target} "-fheap-profile-use=${file}")
endfunction()
