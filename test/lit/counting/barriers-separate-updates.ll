; RUN: %{count} %s | %{brief} | FileCheck %s --implicit-check-not=update

declare void @unknown()
declare i64 @pure(ptr) memory(read) nounwind willreturn
declare void @may_unwind() memory(none) willreturn
declare void @may_not_return() memory(none) nounwind

define void @recursive(i1 %again) {
  br i1 %again, label %recurse, label %done
recurse:
  call void @recursive(i1 false)
  br label %done
done:
  ret void
}

define void @frees_indirectly() {
  call void @frees()
  ret void
}

define void @frees() {
  call void @unknown()
  ret void
}

define weak void @replaceable() {
  ret void
}

; CHECK-LABEL: @harmless(
; CHECK:       store i32 3
; CHECK-NEXT:  update(5, %p)
define void @harmless(ptr %p) {
  store i32 0, ptr %p
  call i64 @pure(ptr %p)
  store i32 1, ptr %p
  call void @recursive(i1 true)
  store i32 2, ptr %p
  load atomic i32, ptr %p acquire, align 4
  store i32 3, ptr %p
  ret void
}

; CHECK-LABEL:   @barriers(
; CHECK-COUNT-7: update(1, %p)
define void @barriers(ptr %p) {
  store i32 0, ptr %p
  call void @frees_indirectly()
  store i32 0, ptr %p
  call void @replaceable()
  store i32 0, ptr %p
  call void @may_unwind()
  store i32 0, ptr %p
  call void @may_not_return()
  store i32 0, ptr %p
  call void asm sideeffect "syscall", ""()
  store i32 0, ptr %p
  fence release
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: @release(
; CHECK:       update(2, %p)
; CHECK-NEXT:  atomicrmw
define void @release(ptr %p) {
  store i32 0, ptr %p
  atomicrmw sub ptr %p, i32 1 release
  ret void
}
