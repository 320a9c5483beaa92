; DEFINE: %{opt} = opt -S -load-pass-plugin=%plugin -passes=heapprof-select,heapprof-count %s
; RUN: not %{opt} -mtriple=riscv64-linux-gnu 2>&1 | FileCheck %s
; RUN: not %{opt} -mtriple=aarch64_be-linux-gnu 2>&1 | FileCheck %s
; RUN: not %{opt} -mtriple=aarch64-linux-gnu_ilp32 2>&1 | FileCheck %s
; RUN: not %{opt} -mtriple=x86_64-linux-gnux32 2>&1 | FileCheck %s
; RUN: not %{opt} -mtriple=x86_64-apple-macosx 2>&1 | FileCheck %s
; CHECK: error: -fheap-profile supports only x86-64 and AArch64 Linux, not '{{.+}}'

; The device half of an offloading program is left alone.
; RUN: %{opt} -mtriple=nvptx64-nvidia-cuda | FileCheck %s --check-prefix=GPU
; GPU:      define void @f(ptr %p) {
; GPU-NEXT:   store
; GPU-NEXT:   ret

define void @f(ptr %p) {
  store i32 0, ptr %p
  ret void
}
