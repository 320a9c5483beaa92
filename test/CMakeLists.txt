foreach(version IN LISTS HEAPPROF_TOOLCHAINS)
  string(APPEND toolchains "\"${version}\": \"${HEAPPROF_LLVM_${version}_BIN_DIR}\", ")
endforeach()
configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)

add_subdirectory(fuzz)

find_package(GTest)
if(GTest_FOUND)
  add_subdirectory(unit)
endif()
