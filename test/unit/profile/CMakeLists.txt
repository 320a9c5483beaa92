heapprof_add_unit_test(profile-tests
  SOURCES
    BadInputTest.cpp
    ClassifyTest.cpp
    MergeTest.cpp
    PropertyTest.cpp
    ReportTest.cpp
    TestProfiles.cpp
  LIBRARIES heapprof-report)

# Where libc++abi is installed, its <cxxabi.h> lies among LLVM's headers and
# clashes with libstdc++. GoogleTest can do without.
target_compile_definitions(profile-tests PRIVATE GTEST_HAS_CXXABI_H_=0)
