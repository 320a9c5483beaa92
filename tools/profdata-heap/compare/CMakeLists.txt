target_sources(heapprof-report PRIVATE
  Alignment.cpp
  Budget.cpp
  Comparison.cpp
  JsonComparison.cpp
  Matching.cpp
  TextComparison.cpp)
target_sources(profdata-heap PRIVATE Commands.cpp)

install(FILES comparison.schema.json DESTINATION share/heapprof)
