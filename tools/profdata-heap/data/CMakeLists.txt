target_sources(heapprof-report PRIVATE
  CsvReport.cpp
  Json.cpp
  JsonDetail.cpp
  JsonReport.cpp
  JsonSurvey.cpp)

install(FILES report.schema.json DESTINATION share/heapprof)
