target_sources(heapprof-report PRIVATE
  Containers.cpp
  Findings.cpp
  Rules.cpp)
