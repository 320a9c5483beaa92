set(sources
  CountAccesses.cpp
  Plugin.cpp
  analysis/Barriers.cpp
  analysis/Masks.cpp
  analysis/MinCut.cpp
  analysis/Operations.cpp
  analysis/Pointers.cpp
  target/Cells.cpp
  target/Target.cpp
  target/aarch64/AArch64Target.cpp
  target/aarch64/CellUpdate.cpp
  target/aarch64/Intrinsics.cpp
  target/aarch64/Routines.cpp
  target/aarch64/SampledUpdate.cpp
  target/aarch64/SVEIntrinsics.cpp
  target/x86_64/CellUpdate.cpp
  target/x86_64/CounterUpdate.cpp
  target/x86_64/Intrinsics.cpp
  target/x86_64/SampledUpdate.cpp
  target/x86_64/UpdatePosition.cpp
  target/x86_64/X86Target.cpp
  counting/Accesses.cpp
  counting/BlockOperations.cpp
  counting/BundledAllocator.cpp
  counting/CallSites.cpp
  counting/IgnoreList.cpp
  counting/SelectFunctions.cpp
  counting/Selection.cpp
  counting/TripCounts.cpp
  counting/UpdatePlan.cpp
  counting/UpdateRewriter.cpp
  sampled/Regions.cpp
  sampled/SampleAccesses.cpp
  detail/CountBytes.cpp
  detail/Groups.cpp
  detail/Lookups.cpp
  detail/PendingRange.cpp
  detail/RuntimeCalls.cpp
  detail/Sweeps.cpp
  types/DebugTypes.cpp
  types/Inference.cpp
  types/Layout.cpp
  types/Receivers.cpp
  types/Sizes.cpp
  types/TypePasses.cpp
  hints/Automaton.cpp
  hints/CallAlignment.cpp
  hints/HintPasses.cpp
  hints/HintWord.cpp
  hints/Remarks.cpp
  hints/Rewriter.cpp
  hints/SiteMatcher.cpp)

# A plugin takes LLVM from the compiler that loads it, so an installed heapprof
# does not depend on every version that it has a plugin for.
foreach(version IN LISTS HEAPPROF_TOOLCHAINS)
  set(plugin HeapProf-${version})
  add_library(${plugin} MODULE ${sources})
  target_link_libraries(${plugin} PRIVATE heapprof-plan-reader-${version})
  heapprof_precompile(ir ${plugin})
  set_target_properties(${plugin} PROPERTIES
    PREFIX "" VISIBILITY_INLINES_HIDDEN ON INSTALL_RPATH_USE_LINK_PATH ON)
  # Tools that read the compile database need to see each file only once.
  if(NOT version EQUAL LLVM_VERSION_MAJOR)
    set_target_properties(${plugin} heapprof-plan-reader-${version} PROPERTIES
      EXPORT_COMPILE_COMMANDS OFF)
  endif()
  heapprof_install_private_library(${plugin})
endforeach()
heapprof_add_link(${HEAPPROF_LIB_DIR}/HeapProf.so HeapProf-${LLVM_VERSION_MAJOR}.so)
