; RUN: %{count} %s | %{brief} | FileCheck %s --implicit-check-not=update

declare i32 @memcmp(ptr, ptr, i64)

; CHECK-LABEL: @small(
; CHECK:       call void @llvm.memcpy.inline
; CHECK:       update(3, %from)
; CHECK:       call void @llvm.memset.inline
; CHECK:       update(19, %to)
define void @small(ptr %to, ptr %from) {
  call void @llvm.memcpy(ptr %to, ptr %from, i64 17, i1 false)
  call void @llvm.memset(ptr %to, i8 0, i64 128, i1 false)
  ret void
}

; CHECK-LABEL: @large(
; CHECK:       call ptr @memcpy(ptr %to, ptr %from, i64 129) [[KEPT:#[0-9]+]]
; CHECK:       call ptr @memmove(ptr %to, ptr %from, i64 %n) [[KEPT]]
; CHECK:       call i32 @memcmp(ptr %to, ptr %from, i64 8) [[ORDERED:#[0-9]+]]
define i32 @large(ptr %to, ptr %from, i64 %n) {
  call void @llvm.memcpy(ptr %to, ptr %from, i64 129, i1 false)
  call void @llvm.memmove(ptr %to, ptr %from, i64 %n, i1 false)
  %order = call i32 @memcmp(ptr %to, ptr %from, i64 8)
  ret i32 %order
}

; CHECK-LABEL: @on_the_stack(
; CHECK:       call void @llvm.memset.p0.i64
define void @on_the_stack() {
  %local = alloca [200 x i8]
  call void @llvm.memset(ptr %local, i8 0, i64 200, i1 false)
  ret void
}

; CHECK: "no-builtin-memcmp"
; CHECK: attributes [[KEPT]] = { nobuiltin
; CHECK: attributes [[ORDERED]] = { nobuiltin
