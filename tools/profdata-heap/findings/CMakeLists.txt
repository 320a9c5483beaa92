target_sources(heapprof-report PRIVATE
  Findings.cpp)
