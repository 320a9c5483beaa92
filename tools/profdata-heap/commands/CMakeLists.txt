target_sources(profdata-heap PRIVATE
  Command.cpp
  Compare.cpp
  Export.cpp
  Merge.cpp
  Record.cpp
  Show.cpp
  TryHints.cpp)

if(can_attach)
  target_sources(profdata-heap PRIVATE Top.cpp)
else()
  target_sources(profdata-heap PRIVATE NoAttaching.cpp)
endif()
