heapprof_add_unit_test(profile-tests
  SOURCES
    BadInputTest.cpp
    ClassifyTest.cpp
    MergeTest.cpp
    MomentsTest.cpp
    PackingTest.cpp
    PlacementsTest.cpp
    PropertyTest.cpp
    ReportTest.cpp
    UsageTest.cpp
  LIBRARIES heapprof-test-profiles)
heapprof_precompile(support profile-tests)
heapprof_precompile(gtest profile-tests)
