# A project of its own. With P as the prefix of heapprof:
#
#   cmake -S . -B build -DCMAKE_C_COMPILER=P/bin/heap-clang -DCMAKE_PREFIX_PATH=P
#
# Add -DPROFILE=orders.heapdata for the hinted build.
cmake_minimum_required(VERSION 3.20)
project(orders C)

set(PROFILE "" CACHE FILEPATH "A merged profile to take hints from")

find_package(heapprof REQUIRED)

add_executable(orders orders.c)
target_compile_options(orders PRIVATE -O2)
if(PROFILE)
  heapprof_use_profile(orders ${PROFILE})
else()
  heapprof_profile(orders)
endif()
