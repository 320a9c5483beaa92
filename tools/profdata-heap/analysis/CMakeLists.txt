target_sources(heapprof-report PRIVATE
  CallTree.cpp
  Cost.cpp
  Demangle.cpp
  FrameTable.cpp
  Groups.cpp
  Names.cpp
  PermanentBlocks.cpp
  RustDemangle.cpp
  Selection.cpp
  StackOutline.cpp
  StructView.cpp
  Suppressions.cpp
  UsageSummary.cpp
  View.cpp)
