; RUN: %{count} %s | %{brief} | FileCheck %s --implicit-check-not=update

@global = global [8 x i32] zeroinitializer
@per_thread = thread_local global i32 0
@callback = global ptr @address_taken

; CHECK-LABEL: @direct(
define void @direct(ptr byval(i32) %copy, ptr addrspace(256) %segment, i64 %i, i1 %c) {
  %local = alloca [8 x i32]
  %either = select i1 %c, ptr %local, ptr @global
  %element = getelementptr i32, ptr %either, i64 %i
  store i32 0, ptr %element
  %tls = call ptr @llvm.threadlocal.address(ptr @per_thread)
  store i32 0, ptr %tls
  store i32 0, ptr %copy
  store i32 0, ptr addrspace(256) %segment
  ret void
}

; CHECK-LABEL: @virtual_call(
; CHECK:       update(1, %object)
define ptr @virtual_call(ptr %object) {
  %table = load ptr, ptr %object, !tbaa !0
  %method = load ptr, ptr %table
  ret ptr %method
}

; CHECK-LABEL: @caller(
define void @caller(ptr %unknown) {
  %local = alloca i32
  call void @parameters(ptr %local, ptr %local, ptr null, i64 0)
  call void @parameters(ptr null, ptr %unknown, ptr @global, i64 1)
  call void @address_taken(ptr %local)
  ret void
}

; CHECK-LABEL: define internal void @parameters(
; CHECK:       update(1, %mixed)
; CHECK:       update(1, %absolute)
define internal void @parameters(ptr %out, ptr %mixed, ptr %base, i64 %offset) {
  store i32 0, ptr %out
  store i32 0, ptr %mixed
  %absolute = getelementptr i8, ptr %base, i64 %offset
  store i32 0, ptr %absolute
  call void @parameters(ptr %out, ptr %out, ptr %base, i64 0)
  ret void
}

; CHECK-LABEL: define internal void @address_taken(
; CHECK:       update(1, %p)
define internal void @address_taken(ptr %p) {
  store i32 0, ptr %p
  ret void
}

!0 = !{!1, !1, i64 0}
!1 = !{!"vtable pointer", !2, i64 0}
!2 = !{!"Simple C++ TBAA"}
