target_sources(heapprof-report PRIVATE
  Charts.cpp
  ContextList.cpp
  Detail.cpp
  GroupList.cpp
  GroupNames.cpp
  Printer.cpp
  Processes.cpp
  StackOutline.cpp
  Stacks.cpp
  Summary.cpp
  TextReport.cpp
  Timeline.cpp)
