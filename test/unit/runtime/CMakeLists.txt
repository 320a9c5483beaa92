# The runtime's library would take over the test's own malloc, so the parts under
# test are built again.
set(runtime ${PROJECT_SOURCE_DIR}/runtime)
heapprof_add_unit_test(runtime-tests
  SOURCES
    CardTableTest.cpp
    FiguresTest.cpp
    ObjectTableTest.cpp
    RegionSlotsTest.cpp
    TimelineTest.cpp
    ${runtime}/os/File.cpp
    ${runtime}/os/Memory.cpp
    ${runtime}/os/Process.cpp
    ${runtime}/shadow/bytes/RegionSlots.cpp
    ${runtime}/support/Arena.cpp
    ${runtime}/support/CardTable.cpp
    ${runtime}/tracking/ObjectTable.cpp
    ${runtime}/tracking/Timeline.cpp)
