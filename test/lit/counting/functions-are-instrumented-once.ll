; RUN: %{count} %s | %{count} | %{brief} | FileCheck %s --implicit-check-not=update

; CHECK-LABEL: @plain(
; CHECK:       update(1, %p)
define void @plain(ptr %p) {
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: @naked(
define void @naked() naked {
  store i32 0, ptr inttoptr (i64 4096 to ptr)
  unreachable
}

; CHECK-LABEL: @emitted_elsewhere(
define available_externally void @emitted_elsewhere(ptr %p) {
  store i32 0, ptr %p
  ret void
}
