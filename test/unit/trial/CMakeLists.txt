heapprof_add_unit_test(trial-tests
  SOURCES StatisticsTest.cpp
  LIBRARIES heapprof-report)
# Where libc++abi is installed, its <cxxabi.h> clashes with libstdc++.
target_compile_definitions(trial-tests PRIVATE GTEST_HAS_CXXABI_H_=0)
