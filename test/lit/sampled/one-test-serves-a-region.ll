; RUN: opt -S -mtriple=x86_64-linux-gnu -load-pass-plugin=%plugin -heapprof-sampled \
; RUN:   -passes=heapprof-select,heapprof-count,verify %s | FileCheck %s

declare void @work()

; The usual path has one test, and no update. The call is not copied.
; CHECK-LABEL: @chain(
; CHECK:       asm sideeffect "subl $$1, %fs:{{.*}}"={@ccs},
; CHECK-NOT:   asm
; CHECK:       phi i32
; CHECK-NEXT:  call void @work()
; CHECK-NOT:   @work
; CHECK-COUNT-2: asm sideeffect "jmp
; CHECK-NOT:   @work
define i32 @chain(ptr %p) {
  %q = load ptr, ptr %p
  %v = load i32, ptr %q
  call void @work()
  ret i32 %v
}

; Single updates are not worth a copy. The second need not tick.
; CHECK-LABEL: @apart(
; CHECK:       asm sideeffect "subl $$1, %fs:{{.*}}js
; CHECK:       call void @work()
; CHECK:       asm sideeffect "cmpl $$0, %fs:{{.*}}js
; CHECK-NOT:   asm
define void @apart(ptr %p) {
  store i32 0, ptr %p
  call void @work()
  store i32 1, ptr %p
  ret void
}

; A loop of known length has nothing in it. A bulk update follows it.
; CHECK-LABEL: @countable(
; CHECK-NOT:   asm
; CHECK:       exit:
; CHECK:       asm sideeffect "subq $0, %fs:
define void @countable(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 0, ptr %p
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Any other loop looks in each iteration, and ticks for many at a time.
; CHECK-LABEL: @scan(
; CHECK:       asm sideeffect "subl $$1,
; CHECK:       loop:
; CHECK:       asm sideeffect "subl $$64,
; CHECK:       asm sideeffect "cmpl $$0,
; CHECK:       exit:
; CHECK-NEXT:  ret void
define void @scan(ptr %p) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %loop ]
  %byte = load i8, ptr %at
  %next = getelementptr i8, ptr %at, i64 1
  %done = icmp eq i8 %byte, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
