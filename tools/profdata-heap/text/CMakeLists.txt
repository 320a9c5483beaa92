target_sources(heapprof-report PRIVATE
  Charts.cpp
  ContextList.cpp
  GroupList.cpp
  Page.cpp
  Processes.cpp
  Stacks.cpp
  Summary.cpp
  TextReport.cpp)
