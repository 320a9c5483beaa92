heapprof_add_unit_test(findings-tests
  SOURCES FindingsTest.cpp RustNamesTest.cpp
  LIBRARIES heapprof-test-profiles)
