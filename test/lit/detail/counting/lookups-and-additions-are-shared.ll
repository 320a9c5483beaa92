; An older LLVM proves less about addresses, so fewer updates are merged.
; REQUIRES: llvm-22
; RUN: %{count} -heapprof-detail %s | FileCheck %s --implicit-check-not='asm sideeffect'

declare void @allocate()

; CHECK-LABEL: @neighbours(
; CHECK: asm sideeffect "movq %gs:
; CHECK: asm sideeffect "{{.*}}movdqu
define i32 @neighbours(ptr %p, i64 %i) {
  %first = getelementptr i32, ptr %p, i64 %i
  %next = add i64 %i, 1
  %second = getelementptr i32, ptr %p, i64 %next
  %a = load i32, ptr %first
  %b = load i32, ptr %second
  %sum = add i32 %a, %b
  ret i32 %sum
}

; CHECK-LABEL: @barrier(
; CHECK: asm sideeffect "movq %gs:
; CHECK: asm sideeffect "{{.*}}addb
; CHECK: {{^}}then:
; CHECK: asm sideeffect "{{.*}}movl
; CHECK: call void @allocate()
; CHECK: {{^}}join:
; CHECK: asm sideeffect "movq %gs:
; CHECK: asm sideeffect "{{.*}}movabsq
define void @barrier(ptr %p, i1 %c) {
  store i8 0, ptr %p
  br i1 %c, label %then, label %join
then:
  %field = getelementptr i8, ptr %p, i64 8
  store i16 0, ptr %field
  call void @allocate()
  br label %join
join:
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: @hoisted(
; CHECK: asm sideeffect "movq %gs:
; CHECK: {{^}}loop:
; CHECK: asm sideeffect
define void @hoisted(ptr %flag) {
  br label %loop
loop:
  %set = load i1, ptr %flag
  br i1 %set, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @not_hoisted(
; CHECK: {{^}}loop:
; CHECK: asm sideeffect "movq %gs:
; CHECK: asm sideeffect
define void @not_hoisted(ptr %flag) {
  br label %loop
loop:
  %set = load i1, ptr %flag
  call void @allocate()
  br i1 %set, label %exit, label %loop
exit:
  ret void
}
