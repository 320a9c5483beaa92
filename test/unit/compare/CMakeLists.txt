heapprof_add_unit_test(compare-tests
  SOURCES CompareTest.cpp
  LIBRARIES heapprof-test-profiles)
