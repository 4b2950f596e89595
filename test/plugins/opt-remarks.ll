; RUN: %opt -passes='polly-write-coverage<optree>' -disable-output %s 2>&1 \
; RUN:   -pass-remarks-analysis=polly-write-coverage -pass-remarks-output=%t.yaml \
; RUN:   -polycover-extent=out=n -polycover-require=out | FileCheck %s
; RUN: FileCheck %s --check-prefix=YAML < %t.yaml
; RUN: %opt -polly-write-coverage -disable-output %s 2>&1 \
; RUN:   -pass-remarks-analysis=polly-write-coverage \
; RUN:   -polycover-extent=out=n -polycover-require=out | FileCheck %s
; RUN: not %opt -polly-write-coverage -disable-output %s -polycover-extent=out 2>&1 \
; RUN:   | FileCheck %s --check-prefix=OPTION

; CHECK: remark: {{.*}}in 'skip_first': 'out' is only partly written: 1 element is missed
; CHECK: warning: {{.*}}'out' is required to be full
; CHECK: warning: {{.*}}out[0]{{.*}}[gap]

; YAML:      Pass: polly-write-coverage
; YAML-NEXT: Name: partial
; YAML-NEXT: Function: skip_first

; OPTION: error: polly-write-coverage: --extent 'out': expected a name and sizes

define void @skip_first(ptr %out, i64 %n) {
entry:
  br label %head
head:
  %i = phi i64 [ 1, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %exit
body:
  %element = getelementptr inbounds float, ptr %out, i64 %i
  store float 0.0, ptr %element
  %next = add nsw i64 %i, 1
  br label %head
exit:
  ret void
}
