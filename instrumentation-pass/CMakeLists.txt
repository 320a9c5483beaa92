add_library(HeapProf MODULE
  Plugin.cpp
  counting/Accesses.cpp
  counting/Barriers.cpp
  counting/BlockOperations.cpp
  counting/CallSites.cpp
  counting/CountAccesses.cpp
  counting/IgnoreList.cpp
  counting/Marks.cpp
  counting/MinCut.cpp
  counting/Operations.cpp
  counting/Pointers.cpp
  counting/SelectFunctions.cpp
  counting/ShadowUpdate.cpp
  counting/TripCounts.cpp
  counting/UpdatePlan.cpp
  counting/UpdatePosition.cpp
  counting/UpdateRewriter.cpp
  detail/CellUpdate.cpp
  detail/CountBytes.cpp
  detail/Lookups.cpp
  hints/Alignment.cpp
  hints/Automaton.cpp
  hints/HintPasses.cpp
  hints/HintWord.cpp
  hints/Remarks.cpp
  hints/Rewriter.cpp
  hints/SiteMatcher.cpp
  types/DebugTypes.cpp
  types/Inference.cpp
  types/Layout.cpp
  types/Receivers.cpp
  types/Sizes.cpp
  types/TypePasses.cpp)
target_link_libraries(HeapProf PRIVATE heapprof-profile LLVM)
set_target_properties(HeapProf PROPERTIES PREFIX "" VISIBILITY_INLINES_HIDDEN ON)
heapprof_install_private_library(HeapProf)
