configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)

add_subdirectory(fuzz)

find_package(GTest)
if(GTest_FOUND)
  add_subdirectory(unit)
endif()
