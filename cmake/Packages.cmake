# `cpack` in the build folder makes a tarball and, on Debian, a .deb.
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Heap profiler for C and C++")
set(CPACK_PACKAGE_DESCRIPTION
  "For every call stack that allocates, heapprof reports how much was allocated,
how long the objects lived, and how often they were read or written. The
compiler can use that profile to place objects.")
set(CPACK_PACKAGE_CONTACT "The heapprof maintainers" CACHE STRING
  "The Maintainer field of the .deb")
set(CPACK_PACKAGE_FILE_NAME
  heapprof-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})

set(CPACK_GENERATOR TGZ)
if(EXISTS /etc/debian_version)
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# dpkg-shlibdeps adds the libraries. heap-llvm-ar leads to llvm-N.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(default ${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${default}, lld-${default}")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "llvm-${default}, clang-tools-${default}")
set(others "")
foreach(version IN LISTS HEAPPROF_TOOLCHAINS)
  if(NOT version EQUAL default)
    list(APPEND others clang-${version} lld-${version})
  endif()
endforeach()
list(JOIN others ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)

# dpkg-shlibdeps cannot read the libraries of another processor, so those get a
# package of their own, heapprof-cross.
if(HEAPPROF_CROSS_TARGETS)
  set(CPACK_DEB_COMPONENT_INSTALL ON)
  set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_NAME heapprof)
  set(CPACK_DEBIAN_CROSS_PACKAGE_SHLIBDEPS OFF)
  set(CPACK_DEBIAN_CROSS_PACKAGE_DEPENDS "heapprof (= ${PROJECT_VERSION})")
endif()

install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/heapprof)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION share/doc/heapprof)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples DESTINATION share/doc/heapprof
  USE_SOURCE_PERMISSIONS)

include(CPack)
