# Unit tests stay out of the default build: `cmake --build . -t unit-tests`.
add_custom_target(unit-tests)

function(heapprof_add_unit_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} EXCLUDE_FROM_ALL ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} GTest::gtest_main)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/unit/bin)
  add_dependencies(unit-tests ${name})
endfunction()

# Made-up profiles, for the tests of everything that reads them.
add_library(heapprof-test-profiles STATIC EXCLUDE_FROM_ALL profile/TestProfiles.cpp)
target_link_libraries(heapprof-test-profiles PUBLIC heapprof-report GTest::gtest)
# Where libc++abi is installed, its <cxxabi.h> lies among LLVM's headers and
# clashes with libstdc++. GoogleTest can do without.
target_compile_definitions(heapprof-test-profiles PUBLIC GTEST_HAS_CXXABI_H_=0)
# Optimizing these tests would take far longer than running them.
target_compile_options(heapprof-test-profiles PUBLIC -O0)

heapprof_add_subdirectories()
