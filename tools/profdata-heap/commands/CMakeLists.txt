target_sources(profdata-heap PRIVATE
  Command.cpp
  Compare.cpp
  Export.cpp
  Merge.cpp
  Record.cpp
  Show.cpp
  Top.cpp
  TryHints.cpp)
