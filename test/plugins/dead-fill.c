// RUN: %clang -g -O1 -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.ll
// RUN: %opt -passes=polycover-dead-fill -S %t.ll -pass-remarks=dead-fill \
// RUN:   -pass-remarks-missed=dead-fill 2> %t.log | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK < %t.log
// RUN: %opt -polycover-dead-fill -S %t.ll | FileCheck %s

// Under clang, the pass runs only when it is asked for.
// RUN: %clang -g -O2 -c %s -o %t.o -fpass-plugin=%plugin -mllvm -polycover-dead-fill \
// RUN:   -Rpass=dead-fill -Rpass-missed=dead-fill 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %clang -O2 -c %s -o %t.o -fpass-plugin=%plugin -Rpass=dead-fill 2>&1 | count 0
#include <stdlib.h>
#include <string.h>

#define COPY(n)                                                                \
  for (long i = 0; i < n; i++)                                                 \
  out[i] = in[i]

// CHECK-LABEL: @overwritten(
// CHECK-NOT: call void @llvm.memset
// REMARK: dead-fill.c:[[@LINE+2]]:3: {{.*}}the fill of 'out' is removed
void overwritten(int *restrict out, const int *in, unsigned n) {
  memset(out, 0, n * sizeof *out);
  COPY(n);
}

// CHECK-LABEL: @loop(
// CHECK-NOT: store i32 7
// REMARK: dead-fill.c:[[@LINE+3]]:{{.*}}is removed
void loop(int *restrict out, const int *in, long n) {
  for (long i = 0; i < n; i++)
    out[i] = 7;
  COPY(n);
}

// CHECK-LABEL: @zeroed(
// CHECK: umul.with.overflow
// CHECK: @malloc(
// CHECK-NOT: call {{.*}}@calloc
// REMARK: dead-fill.c:[[@LINE+2]]:{{.*}}is removed
int *zeroed(const int *restrict in, unsigned n) {
  int *out = calloc(n, sizeof *out);
  if (!out)
    return NULL;
  COPY(n);
  return out;
}

// CHECK-LABEL: @tail(
// CHECK: call void @llvm.memset{{.*}}, i8 0, i64 96,
// REMARK: dead-fill.c:[[@LINE+2]]:{{.*}}is shrunk
void tail(int *restrict out, const int *in) {
  memset(out, 0, 1024 * sizeof *out);
  COPY(1000);
}

// A flat index has rows too.
// CHECK-LABEL: @border(
// CHECK-NOT: i64 1056784
// CHECK: call void @llvm.memset{{.*}}, i8 0, i64 2056,
// CHECK-NOT: i64 1056784
// REMARK: dead-fill.c:[[@LINE+2]]:{{.*}}is shrunk
void border(int *restrict out, const int *in) {
  memset(out, 0, 514 * 514 * sizeof *out);
  for (int y = 0; y < 512; y++)
    for (int x = 0; x < 512; x++)
      out[(y + 1) * 514 + x + 1] = in[y * 512 + x];
}

// CHECK-LABEL: @scattered(
// CHECK: br i1
// CHECK: call void @llvm.memset{{.*}}, i8 0, i64 4096,
// REMARK: dead-fill.c:[[@LINE+2]]:{{.*}}runs only at the sizes that need it
void scattered(int *restrict out, const int *in, int dense) {
  memset(out, 0, 1024 * sizeof *out);
  for (int i = 0; i < 1024; i++)
    if (dense > 0 || i % 2)
      out[i] = in[i];
}

// CHECK-LABEL: @overlapping(
// CHECK: call void @llvm.memset{{.*}}, i8 0, i64 4096,
// REMARK: dead-fill.c:[[@LINE+2]]:{{.*}}is kept
void overlapping(int *out, const int *in) {
  memset(out, 0, 1024 * sizeof *out);
  COPY(1024);
}

void look(const int *);

// CHECK-LABEL: @observed(
// CHECK: call void @llvm.memset{{.*}}, i8 0, i64 4096,
// REMARK: dead-fill.c:[[@LINE+2]]:{{.*}}is kept
void observed(int *restrict out, const int *in) {
  memset(out, 0, 1024 * sizeof *out);
  look(out);
  COPY(1024);
}

void may_leave(void);

// The caller sees the zeros if the call throws or jumps.
// CHECK-LABEL: @interrupted(
// CHECK: call void @llvm.memset{{.*}}, i8 0, i64 4096,
// REMARK: dead-fill.c:[[@LINE+2]]:{{.*}}is kept
void interrupted(int *restrict out, const int *in) {
  memset(out, 0, 1024 * sizeof *out);
  may_leave();
  COPY(1024);
}

struct padded {
  char tag;
  int value;
};

// CHECK-LABEL: @padding(
// CHECK: call void @llvm.memset{{.*}}, i8 0, i64 8192,
// REMARK: dead-fill.c:[[@LINE+2]]:{{.*}}is kept
void padding(struct padded *out) {
  memset(out, 0, 1024 * sizeof *out);
  for (int i = 0; i < 1024; i++) {
    out[i].tag = i;
    out[i].value = i;
  }
}

// CHECK-LABEL: @device(
// CHECK: store volatile i32 7
// REMARK-NOT: is removed
void device(volatile int *restrict out, const int *in) {
  for (int i = 0; i < 1024; i++)
    out[i] = 7;
  COPY(1024);
}
