target_sources(heapprof-report PRIVATE
  Charts.cpp
  ContextList.cpp
  Detail.cpp
  GroupList.cpp
  Printer.cpp
  Processes.cpp
  StackOutline.cpp
  Stacks.cpp
  Summary.cpp
  TextReport.cpp
  Timeline.cpp)
