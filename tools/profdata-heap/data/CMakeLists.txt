target_sources(heapprof-report PRIVATE
  CsvReport.cpp
  Json.cpp
  JsonDetail.cpp
  JsonReport.cpp)

install(FILES report.schema.json DESTINATION share/heapprof)
