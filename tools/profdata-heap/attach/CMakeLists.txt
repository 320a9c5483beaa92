if(NOT can_attach)
  return()
endif()

target_sources(profdata-heap PRIVATE
  BorrowedThread.cpp
  Injector.cpp
  Modules.cpp
  Process.cpp
  Recording.cpp
  RemoteRuntime.cpp
  SafePoints.cpp
  ${HEAPPROF_PROCESSOR}/Machine.cpp)
