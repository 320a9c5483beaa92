find_package(ZLIB REQUIRED)

target_sources(heapprof-report PRIVATE
  Contributions.cpp
  Dhat.cpp
  Folded.cpp
  Gzip.cpp
  Massif.cpp
  MemProfYaml.cpp
  Pprof.cpp)
target_include_directories(heapprof-report SYSTEM PRIVATE ${ZLIB_INCLUDE_DIRS})
target_link_libraries(heapprof-report PRIVATE ${ZLIB_LIBRARIES})
