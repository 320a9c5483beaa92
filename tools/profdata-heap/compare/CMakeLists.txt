target_sources(heapprof-report PRIVATE
  Alignment.cpp
  Budget.cpp
  Comparison.cpp
  GroupMatching.cpp
  HtmlComparison.cpp
  JsonComparison.cpp
  Matching.cpp
  TextComparison.cpp)

install(FILES comparison.schema.json DESTINATION share/heapprof)
