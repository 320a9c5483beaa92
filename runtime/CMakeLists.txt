enable_language(ASM)

set(arch arch/${HEAPPROF_PROCESSOR})
include(${arch}/Flags.cmake)

# The runtime lives inside malloc, in programs that may be written in C. It is
# always optimized, so that nothing of the C++ library is left to link. Its loops
# must not become calls of libc, which would clobber the upper halves of the
# vector registers behind instrumented code's back.
add_library(heapprof-freestanding INTERFACE)
target_compile_options(heapprof-freestanding INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-O2 -fvisibility=hidden -fno-stack-protector
    -fno-builtin-memset -fno-builtin-memcpy -fno-builtin-memmove
    -fno-sanitize=all -fno-lto -U_FORTIFY_SOURCE
    -U_GLIBCXX_ASSERTIONS>)

set(assertions $<$<BOOL:${HEAPPROF_ASSERTIONS}>:HEAPPROF_ASSERTIONS>)
target_compile_definitions(heapprof-freestanding INTERFACE ${assertions})

function(heapprof_add_runtime name kind)
  add_library(${name} ${kind} ${ARGN})
  target_link_libraries(${name} PRIVATE heapprof-freestanding)
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fPIE
    -ftls-model=local-exec ${arch_flags} -fno-exceptions -fno-rtti>)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  if(kind STREQUAL "STATIC")
    heapprof_install_private_library(${name})
  endif()
endfunction()

file(GLOB core CONFIGURE_DEPENDS
  os/*.cpp support/*.cpp stacks/*.cpp tracking/*.cpp survey/*.cpp
  output/*.cpp)
list(FILTER core EXCLUDE REGEX DynamicSymbols)
file(GLOB shadow CONFIGURE_DEPENDS shadow/*.cpp shadow/*/*.cpp)
list(FILTER shadow EXCLUDE REGEX StripePlan)
heapprof_add_runtime(heapprof-rt-core OBJECT ${core} ${shadow}
  ${arch}/CountFunctions.S
  ${arch}/EntryPoints.S
  counting/Bursts.cpp
  counting/GranuleCounting.cpp)
target_compile_definitions(heapprof-rt-core INTERFACE ${assertions})

set(interceptors
  interpose/Api.cpp
  interpose/Bundled.cpp
  interpose/DumpThread.cpp
  interpose/Interceptor.cpp
  interpose/Libraries.cpp
  interpose/Malloc.cpp
  interpose/Mmap.cpp
  interpose/Process.cpp
  interpose/Signals.cpp
  interpose/Startup.cpp
  interpose/Threads.cpp)
set(extensions
  interpose/extensions/Jemalloc.cpp
  interpose/extensions/Mimalloc.cpp
  interpose/extensions/SizedFree.cpp
  interpose/extensions/Tcmalloc.cpp)

set(dynamic ${extensions}
  interpose/Bindings.cpp
  interpose/extensions/OperatorNew.cpp
  os/DynamicSymbols.cpp)

set(linked ${interceptors}
  interpose/Io.cpp
  interpose/Memory.cpp
  interpose/Strings.cpp
  $<TARGET_OBJECTS:heapprof-rt-core>)
heapprof_add_runtime(heapprof_rt STATIC ${linked} ${dynamic}
  interpose/extensions/BoundedStrings.cpp)

include(CheckSymbolExists)
check_symbol_exists(strlcpy string.h HEAPPROF_LIBC_HAS_STRLCPY)
heapprof_add_runtime(heapprof_rt_static STATIC ${linked})
heapprof_add_runtime(heapprof_rt_static_extensions STATIC ${extensions}
  $<$<BOOL:${HEAPPROF_LIBC_HAS_STRLCPY}>:interpose/extensions/BoundedStrings.cpp>)
foreach(target heapprof_rt_static heapprof_rt_static_extensions)
  target_compile_definitions(${target} PRIVATE HEAPPROF_STATIC)
endforeach()

heapprof_add_wraps(heapprof_rt_static
  heapprof_rt_static heapprof_rt_static_extensions)

heapprof_add_runtime(heapprof_rt_cxx STATIC interpose/NewDelete.cpp)
target_compile_options(heapprof_rt_cxx PRIVATE -fexceptions -frtti)
# A link takes from this what its bundled allocator needs.
heapprof_add_runtime(heapprof_rt_wrappers STATIC
  interpose/wrappers/Operators.cpp
  interpose/wrappers/Prefixed.cpp
  interpose/wrappers/Standard.cpp)
set_source_files_properties(interpose/wrappers/Operators.cpp
  PROPERTIES COMPILE_OPTIONS -fexceptions)
heapprof_add_runtime(heapprof_rt_shared STATIC
  ${arch}/CountFunctions.S ${arch}/SharedThunks.S library/Startup.cpp)
target_compile_definitions(heapprof_rt_shared PRIVATE HEAPPROF_IN_LIBRARY)
# It runs before the loader has filled in the PLT.
set_source_files_properties(library/Startup.cpp
  PROPERTIES COMPILE_OPTIONS "-fPIC;-fno-plt;-g0")

# Detail mode links one of these as well.
heapprof_add_runtime(heapprof_rt_detail STATIC
  counting/ByteCounting.cpp counting/ContextTypes.cpp
  interpose/DetailApi.cpp ${arch}/DetailEntryPoints.S)
heapprof_add_runtime(heapprof_rt_shared_detail STATIC ${arch}/DetailThunks.S)

# And sampled mode one of these.
heapprof_add_runtime(heapprof_rt_sampled STATIC counting/LinkedForSampling.cpp)
heapprof_add_runtime(heapprof_rt_shared_sampled STATIC ${arch}/SampledThunks.S)

# What the preloaded runtime needs only for instrumented libraries.
add_library(heapprof-rt-for-libraries OBJECT ${shadow}
  ${arch}/DetailEntryPoints.S
  ${arch}/EntryPoints.S
  counting/Bursts.cpp
  counting/ByteCounting.cpp
  counting/ContextTypes.cpp
  counting/GranuleCounting.cpp
  counting/LateCounting.cpp
  interpose/DetailApi.cpp
  interpose/Io.cpp
  interpose/LibraryCalls.cpp
  interpose/Memory.cpp
  interpose/Strings.cpp
  interpose/extensions/BoundedStrings.cpp)
target_compile_definitions(heapprof-rt-for-libraries
  PRIVATE HEAPPROF_FOR_LIBRARIES)

# What it has in common with the library that `record --pid` loads into a running
# process.
set(startup interpose/Api.cpp interpose/Startup.cpp)
set(common ${core} ${interceptors} ${dynamic})
list(REMOVE_ITEM common ${startup})
add_library(heapprof-rt-loaded OBJECT ${common})
set_target_properties(heapprof-rt-loaded heapprof-rt-for-libraries
  PROPERTIES POSITION_INDEPENDENT_CODE ON)

add_library(heapprof_preload SHARED ${startup}
  counting/NoCounting.cpp interpose/Adoption.cpp interpose/Preload.cpp
  shadow/StripePlan.cpp
  $<TARGET_OBJECTS:heapprof-rt-loaded>
  $<TARGET_OBJECTS:heapprof-rt-for-libraries>)
target_link_options(heapprof_preload PRIVATE
  -nostdlib++ LINKER:--as-needed,--gc-sections,-z,defs,-z,now,-z,initfirst)
heapprof_install_private_library(heapprof_preload)

add_library(heapprof_attach SHARED
  attach/Attach.cpp attach/EarlierThreads.cpp attach/Redirection.cpp
  $<TARGET_OBJECTS:heapprof-rt-loaded>)
target_link_options(heapprof_attach PRIVATE
  -nostdlib++ LINKER:--as-needed,-z,defs,-z,now,-z,nodelete)
heapprof_install_private_library(heapprof_attach)

foreach(target heapprof_preload heapprof_attach heapprof-rt-loaded
    heapprof-rt-for-libraries)
  target_link_libraries(${target} PRIVATE heapprof-freestanding)
  target_compile_definitions(${target} PRIVATE HEAPPROF_PRELOAD)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${arch_flags}
    -ftls-model=initial-exec -ffunction-sections -fno-exceptions -fno-rtti>)
endforeach()

heapprof_precompile(standard heapprof-rt-core heapprof_rt heapprof_rt_static
  heapprof-rt-loaded heapprof-rt-for-libraries)

configure_file(heapprof_rt.exports
  ${PROJECT_BINARY_DIR}/${HEAPPROF_LIB_DIR}/heapprof_rt.exports COPYONLY)
install(FILES heapprof_rt.exports DESTINATION ${HEAPPROF_LIB_DIR})

configure_file(${PROJECT_SOURCE_DIR}/include/heapprof/heapprof.h
  ${PROJECT_BINARY_DIR}/include/heapprof/heapprof.h COPYONLY)
install(FILES ${PROJECT_SOURCE_DIR}/include/heapprof/heapprof.h
  DESTINATION include/heapprof)
