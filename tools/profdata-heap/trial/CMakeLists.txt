target_sources(heapprof-report PRIVATE
  Reports.cpp
  Run.cpp
  Statistics.cpp
  Streams.cpp
  Tracer.cpp
  Trial.cpp)

install(FILES trial.schema.json DESTINATION share/heapprof)
