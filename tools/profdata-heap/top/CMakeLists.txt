if(NOT can_attach)
  return()
endif()

set(CURSES_NEED_NCURSES ON)
set(CURSES_NEED_WIDE ON)
find_package(Curses REQUIRED)

target_sources(profdata-heap PRIVATE
  Child.cpp
  Screen.cpp
  Session.cpp
  Sites.cpp
  Watcher.cpp)
target_include_directories(profdata-heap SYSTEM PRIVATE ${CURSES_INCLUDE_DIRS})
target_link_libraries(profdata-heap PRIVATE ${CURSES_LIBRARIES})
