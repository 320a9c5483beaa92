heapprof_add_unit_test(export-tests
  SOURCES ExportTest.cpp
  LIBRARIES heapprof-test-profiles heapprof-reader)
