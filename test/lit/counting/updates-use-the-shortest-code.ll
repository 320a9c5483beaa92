; RUN: %{count} %s | llc | FileCheck %s
; RUN: %{count} -heapprof-atomic %s | llc | FileCheck %s --check-prefix=ATOMIC

; CHECK-LABEL: small:
; CHECK:       shrq $4, [[G:%r..]]
; CHECK-NEXT:  addw $1, %gs:([[G]],[[G]])
; CHECK-NEXT:  jns [[ARM:.*]]
; CHECK-NEXT:  [[DONE:.*]]:
; CHECK-NEXT:  .{{subsection|text}} 1
; CHECK:       [[ARM]]:
; CHECK-NEXT:  pushq [[G]]
; CHECK-NEXT:  .hidden __heapprof_arm_v2
; CHECK-NEXT:  callq __heapprof_arm_v2
; CHECK-NEXT:  jmp [[DONE]]
; ATOMIC-LABEL: small:
; ATOMIC:       lock addw $1, %gs:
; ATOMIC:       callq __heapprof_arm_atomic_v2
define void @small(ptr %p) {
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: no_16_bit_immediate:
; CHECK-NOT:   cmpq
; CHECK:       addw %{{.+}}, %gs:
define void @no_16_bit_immediate(ptr %p) {
  store <128 x i8> zeroinitializer, ptr %p
  ret void
}

; CHECK-LABEL: unbounded:
; CHECK:       cmpq $16384, [[N:%r..]]
; CHECK-NEXT:  jae
; CHECK:       pushq [[N]]
; CHECK:       callq __heapprof_add_v2
; ATOMIC-LABEL: unbounded:
; ATOMIC:       cmpq $128,
define void @unbounded(ptr %p, i64 %n) {
  call void @llvm.memset.inline(ptr %p, i8 0, i64 %n, i1 false)
  ret void
}

; CHECK-LABEL: no_red_zone:
; CHECK-NOT:   -{{[0-9]+}}(%rsp)
; CHECK:       retq
define void @no_red_zone(ptr %p) {
  %local = alloca i32
  store volatile i32 0, ptr %local
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: folded_increment:
; CHECK:       incl (%rdi)
define void @folded_increment(ptr %p, ptr %q) {
  %old = load i32, ptr %p
  %step = load volatile i32, ptr %q
  %again = load i32, ptr %p
  %new = add i32 %again, 1
  store i32 %new, ptr %p
  ret void
}

; CHECK-LABEL: folded_comparison:
; CHECK:       addw $1
; CHECK:       cmpl $7, 8(%rdi)
; CHECK-NEXT:  j{{n?e}}
define void @folded_comparison(ptr %p) {
  %field = getelementptr i8, ptr %p, i64 8
  %value = load i32, ptr %field
  %found = icmp eq i32 %value, 7
  br i1 %found, label %then, label %done
then:
  call void @external()
  br label %done
done:
  ret void
}

declare void @external()
