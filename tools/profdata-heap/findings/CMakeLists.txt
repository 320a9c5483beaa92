target_sources(heapprof-report PRIVATE
  ByteRules.cpp
  Containers.cpp
  FieldRules.cpp
  Findings.cpp
  LiveRules.cpp
  Origin.cpp
  Rules.cpp
  Sites.cpp
  Wrappers.cpp)
