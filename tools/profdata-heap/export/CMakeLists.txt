target_sources(heapprof-report PRIVATE
  MemProfYaml.cpp)
