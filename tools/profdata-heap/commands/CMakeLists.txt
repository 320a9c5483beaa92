target_sources(profdata-heap PRIVATE
  Command.cpp
  Compare.cpp
  Export.cpp
  Merge.cpp
  Record.cpp
  Show.cpp
  TryHints.cpp)

# This is compiled for every processor, so that it is always checked.
add_library(heapprof-no-attaching OBJECT NoAttaching.cpp)
target_link_libraries(heapprof-no-attaching PRIVATE heapprof-report)

if(can_attach)
  target_sources(profdata-heap PRIVATE Top.cpp)
else()
  target_sources(profdata-heap PRIVATE $<TARGET_OBJECTS:heapprof-no-attaching>)
endif()
