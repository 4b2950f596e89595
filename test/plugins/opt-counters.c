// Each way of calling the pass prints the counters, and none changes the IR.
// RUN: %clang -O1 -fno-discard-value-names -S -emit-llvm %s -o %t.ll
// RUN: %opt -polly-write-coverage -stats -disable-output %t.ll 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=Number
// RUN: %opt -passes=polly-write-coverage -stats -disable-output %t.ll 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=Number
// RUN: %opt -passes=mem2reg,polly-write-coverage -stats -disable-output %t.ll 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=Number
// RUN: %opt -polly-write-coverage -passes=mem2reg -stats -disable-output %t.ll 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=Number
// RUN: %opt -passes='polly-write-coverage<optree;delicm>' -stats -disable-output \
// RUN:   %t.ll 2>&1 | FileCheck %s --check-prefixes=CHECK,DELICM
// RUN: %opt -polly-write-coverage -disable-output %t.ll 2>&1 | count 0

// RUN: opt -S %t.ll -o %t.before
// RUN: %opt -passes='polly-write-coverage,polly-write-coverage<optree;delicm;simplify>' \
// RUN:   -S %t.ll | diff - %t.before

// RUN: not %opt -passes='polly-write-coverage<licm>' -disable-output %t.ll 2>&1 \
// RUN:   | FileCheck %s --check-prefix=PHASE
// PHASE: unknown phase 'licm'

double C[64][72], A[64][80], B[80][72], D[100];

// CHECK: Statistics Collected
// CHECK-NOT: Statistics Collected
// CHECK-DAG: 1 polly-write-coverage - Number of detected matmul patterns
// CHECK-DAG: 1 polly-write-coverage - Number of fully covered arrays
// DELICM-DAG: {{[1-9]}} polly-write-coverage - Number of modified write accesses
void product(void) {
  for (int i = 0; i < 64; i++)
    for (int j = 0; j < 72; j++) {
      double s = C[i][j];
      for (int k = 0; k < 80; k++)
        s += A[i][k] * B[k][j];
      C[i][j] = s;
    }
}

// CHECK-DAG: 1 polly-write-coverage - Number of partially covered arrays
void even(void) {
  for (int i = 0; i < 100; i += 2)
    D[i] = i;
}

// CHECK-DAG: 1 polly-write-coverage - Number of conditionally covered arrays
void prefix(int n) {
  for (int i = 0; i < 100; i++)
    if (i < n)
      D[i] = i;
}

// CHECK-DAG: 1 polly-write-coverage - Number of undecided arrays
void unsized(double *out) {
  for (int i = 0; i < 100; i++)
    out[i] = i;
}
