heapprof_add_unit_test(profile-tests
  SOURCES
    BadInputTest.cpp
    ClassifyTest.cpp
    MergeTest.cpp
    PropertyTest.cpp
    ReportTest.cpp
  LIBRARIES heapprof-test-profiles)
