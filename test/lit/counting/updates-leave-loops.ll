; RUN: %{count} %s | %{brief} | FileCheck %s --implicit-check-not=update

declare void @report()

; CHECK-LABEL: @nest_with_trip_counts(
; CHECK-NOT:   heapprof.count
; CHECK:       exit:
; CHECK-NEXT:  update(2000, %p)
define void @nest_with_trip_counts(ptr %p) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  store volatile i32 0, ptr %p
  %j.next = add i64 %j, 1
  %j.done = icmp eq i64 %j.next, 100
  br i1 %j.done, label %latch, label %inner
latch:
  %i.next = add i64 %i, 1
  %i.done = icmp eq i64 %i.next, 20
  br i1 %i.done, label %exit, label %outer
exit:
  ret void
}

; CHECK-LABEL: @walking_pointer(
; CHECK:       exit:
; CHECK-NEXT:  update(%{{.*}}, %at)
define void @walking_pointer(ptr %text) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %text, %entry ], [ %next, %loop ]
  %char = load i8, ptr %at
  %next = getelementptr i8, ptr %at, i64 1
  %end = icmp eq i8 %char, 0
  br i1 %end, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @new_object_each_time(
; CHECK:       update(1, %node)
; CHECK:       exit:
define void @new_object_each_time(ptr %head) {
entry:
  br label %loop
loop:
  %node = phi ptr [ %head, %entry ], [ %next, %loop ]
  %next = load ptr, ptr %node
  %end = icmp eq ptr %next, null
  br i1 %end, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @call_on_a_cold_path(
; CHECK:       cold:
; CHECK-NEXT:  update(%{{.*}}, %p)
; CHECK-NEXT:  call void @report()
; CHECK:       latch:
; CHECK-DAG:   [[AT:%.*]] = phi ptr [ null, %cold ], [ %p, %loop ]
; CHECK-DAG:   [[N:%.*]] = phi i64 [ 0, %cold ],
; CHECK:       exit:
; CHECK-NEXT:  update([[N]], [[AT]])
define void @call_on_a_cold_path(ptr %p, i1 %rare, i1 %done) {
entry:
  br label %loop
loop:
  store volatile i32 0, ptr %p
  br i1 %rare, label %cold, label %latch, !prof !0
cold:
  call void @report()
  br label %latch
latch:
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: @endless(
; CHECK:       store volatile
; CHECK-NEXT:  update(1, %p)
define void @endless(ptr %p) {
  br label %loop
loop:
  store volatile i32 0, ptr %p
  br label %loop
}

!0 = !{!"branch_weights", i32 1, i32 2000}
