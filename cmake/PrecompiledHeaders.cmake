# Parsing other projects' headers would take half of the time of a build. Only a
# target with many files gains from this, and all must have the same flags.
# CMAKE_DISABLE_PRECOMPILE_HEADERS turns it off.

set(heapprof_standard_headers algorithm array atomic bit optional span string_view)
set(heapprof_support_headers map vector llvm/ADT/DenseMap.h llvm/ADT/StringExtras.h
  llvm/ADT/StringMap.h llvm/Support/Error.h llvm/Support/FormatVariadic.h
  llvm/Support/JSON.h)
set(heapprof_ir_headers llvm/Analysis/LoopInfo.h llvm/IR/IRBuilder.h
  llvm/IR/IntrinsicInst.h llvm/IR/Module.h llvm/IR/PassManager.h)
set(heapprof_gtest_headers gtest/gtest.h random)

# `kind` names one of the lists above. The other arguments are targets.
function(heapprof_precompile kind)
  list(TRANSFORM heapprof_${kind}_headers
    REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>" OUTPUT_VARIABLE headers)
  foreach(target IN LISTS ARGN)
    target_precompile_headers(${target} PRIVATE ${headers})
  endforeach()
endfunction()
