# These link the runtime without interpose/, which would take over their malloc.
heapprof_add_unit_test(runtime-tests
  SOURCES
    CallStackTest.cpp
    CardTableTest.cpp
    FiguresTest.cpp
    ObjectTableTest.cpp
    PeakTest.cpp
    RangeMapTest.cpp
    RegionSlotsTest.cpp
    SampleTableTest.cpp
    StackMapTest.cpp
    StripesTest.cpp
    UpdateRemoverTest.cpp
    ThinnedSeriesTest.cpp
    TimelineTest.cpp
    TrackerTest.cpp
  LIBRARIES heapprof-rt-core)
target_compile_options(runtime-tests PRIVATE -fno-rtti)
heapprof_precompile(gtest runtime-tests)
