; RUN: %{count} %s | %{brief} | FileCheck %s --implicit-check-not=update

; CHECK-LABEL: @two_objects(
; CHECK:       update(4, %q)
; CHECK:       update(3, %either)
define void @two_objects(ptr %p, ptr %q, i64 %i, i1 %c) {
  %field = getelementptr i8, ptr %p, i64 8
  %element = getelementptr i32, ptr %p, i64 %i
  %either = select i1 %c, ptr %field, ptr %element
  store i32 0, ptr %field
  store <4 x i32> zeroinitializer, ptr %q
  store i32 0, ptr %element
  store i32 0, ptr %either
  ret void
}

; CHECK-LABEL: @integers_are_no_objects(
; CHECK:       update(1, %a)
; CHECK:       update(2, %b.field)
; CHECK:       update(1, %c)
; CHECK:       update(1, %d)
define void @integers_are_no_objects(i64 %x, i64 %y) {
  %a = getelementptr i8, ptr null, i64 %x
  store i32 0, ptr %a
  %b = getelementptr i8, ptr null, i64 %y
  store i32 0, ptr %b
  %b.field = getelementptr i8, ptr %b, i64 4
  store i32 0, ptr %b.field
  %c = inttoptr i64 %x to ptr
  store i32 0, ptr %c
  %d = getelementptr i8, ptr %c, i64 %y
  store i32 0, ptr %d
  ret void
}

; CHECK-LABEL: @blocks_that_run_together(
; CHECK:       join:
; CHECK:       update(2, %p)
define void @blocks_that_run_together(ptr %p, i1 %c) {
  store i32 0, ptr %p
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: @both_arms(
; CHECK:       update(2, %p)
; CHECK:       update(3, %p)
define void @both_arms(ptr %p, i1 %c) {
  store i32 0, ptr %p
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %p
  ret void
else:
  store <2 x i32> zeroinitializer, ptr %p
  ret void
}

; CHECK-LABEL: @conditional_access(
; CHECK:       [[N:%.*]] = phi i64 [ 2, %then ], [ 1, %entry ]
; CHECK:       update([[N]], %p)
define void @conditional_access(ptr %p, i1 %c) {
entry:
  store i32 0, ptr %p
  br i1 %c, label %then, label %join
then:
  store i32 1, ptr %p
  br label %join
join:
  ret void
}
