; RUN: %{count} -heapprof-detail %s | FileCheck %s --implicit-check-not='call void @__heapprof' --implicit-check-not='asm sideeffect "test'

declare void @unknown()

; Two accesses fill each stride, and a third stays in its place.
; CHECK-LABEL: @unrolled(
; CHECK: {{^}}loop:
; CHECK-NOT: br
; CHECK: br i1 %c, label %loop
; CHECK: call void @__heapprof_read_v2(ptr %a, i64 800, i64 4, i64 1)
; CHECK: call void @__heapprof_write_v2(ptr %k, i64 2, i64 2, i64 100)
define void @unrolled(ptr %a, ptr %k) {
  br label %loop
loop:
  %i = phi i64 [0, %0], [%next, %loop]
  %even = getelementptr i64, ptr %a, i64 %i
  %odd = getelementptr i8, ptr %even, i64 4
  load i32, ptr %odd
  load i32, ptr %even
  store i16 0, ptr %k
  %next = add i64 %i, 1
  %c = icmp ne i64 %next, 100
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @any_length(
; CHECK: %heapprof.short = icmp ult i64 %n, 16
; CHECK: {{^}}loop:
; CHECK: br i1 %heapprof.short, label %[[SHORT:[0-9]+]],
; CHECK: {{^}}[[SHORT]]:
; CHECK: asm sideeffect "test
; CHECK: br i1 %heapprof.short, label %{{[0-9]+}}, label %[[LONG:[0-9]+]]
; CHECK: {{^}}[[LONG]]:
; CHECK: call void @__heapprof_read_v2(ptr %a,
define void @any_length(ptr %a, i64 %n) {
  br label %loop
loop:
  %i = phi i64 [0, %0], [%next, %loop]
  %place = getelementptr i32, ptr %a, i64 %i
  load i32, ptr %place
  %next = add nuw i64 %i, 1
  %c = icmp ne i64 %next, %n
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @gaps(
; CHECK: asm sideeffect "test
define void @gaps(ptr %a) {
  br label %loop
loop:
  %i = phi i64 [0, %0], [%next, %loop]
  %place = getelementptr i64, ptr %a, i64 %i
  load i32, ptr %place
  %next = add i64 %i, 1
  %c = icmp ne i64 %next, 100
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @barrier(
; CHECK: asm sideeffect "test
define void @barrier(ptr %a) {
  br label %loop
loop:
  %i = phi i64 [0, %0], [%next, %loop]
  %place = getelementptr i32, ptr %a, i64 %i
  load i32, ptr %place
  call void @unknown()
  %next = add i64 %i, 1
  %c = icmp ne i64 %next, 100
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; The rows of one object may be joined, but not those of several.
; CHECK-LABEL: @rows(
; CHECK: store { ptr, i64, i64 } zeroinitializer, ptr %heapprof.held
; CHECK: call void @__heapprof_read_v2(ptr %{{[0-9]+}}, i64 %{{[0-9]+}}, i64 4, i64 %
; CHECK: call void @__heapprof_write_v2(ptr %other, i64 400, i64 4, i64 1)
; CHECK: br i1 %more, label %outer
; CHECK: call void @__heapprof_read_v2(ptr %{{[0-9]+}}, i64 %{{[0-9]+}}, i64 4, i64 %
@others = global [50 x ptr] zeroinitializer
define void @rows(ptr %a) {
  br label %outer
outer:
  %y = phi i64 [0, %0], [%y.next, %latch]
  %slot = getelementptr ptr, ptr @others, i64 %y
  %other = load ptr, ptr %slot
  br label %loop
loop:
  %x = phi i64 [0, %outer], [%x.next, %loop]
  %from = getelementptr [100 x i32], ptr %a, i64 %y, i64 %x
  %to = getelementptr i32, ptr %other, i64 %x
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  %x.next = add i64 %x, 1
  %c = icmp ne i64 %x.next, 100
  br i1 %c, label %loop, label %latch
latch:
  %y.next = add i64 %y, 1
  %more = icmp ne i64 %y.next, 50
  br i1 %more, label %outer, label %exit
exit:
  ret void
}

; The cycle of %top and %middle has two entries, so it is no loop to LLVM. Yet it
; can repeat the load within one iteration.
; CHECK-LABEL: @irreducible_within(
; CHECK: {{^}}middle:
; CHECK: asm sideeffect "test
; CHECK: {{^}}latch:
define void @irreducible_within(ptr %a, i1 %skip) {
  br label %loop
loop:
  %i = phi i64 [0, %0], [%next, %latch]
  %element = getelementptr i32, ptr %a, i64 %i
  br i1 %skip, label %middle, label %top
top:
  br label %middle
middle:
  %value = load volatile i32, ptr %element
  %zero = icmp eq i32 %value, 0
  br i1 %zero, label %top, label %latch
latch:
  %next = add i64 %i, 1
  %c = icmp ne i64 %next, 100
  br i1 %c, label %loop, label %exit
exit:
  ret void
}
