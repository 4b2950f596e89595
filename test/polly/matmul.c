// Products are found on the latest accesses, in IR of any origin.
// DEFINE: %{products} = --format=json | %python %S/Inputs/summary.py \
// DEFINE:   | grep -F += | FileCheck %s --implicit-check-not=+=
// RUN: %polycover %s --phases=optree,delicm %{products}
// RUN: %polycover %s %{products}
// RUN: %clang -O1 -fno-discard-value-names -S -emit-llvm %s -o %t.ll
// RUN: %polycover %t.ll --phases=optree,delicm %{products}
// RUN: %polycover %t.ll %{products}
// RUN: %clang -g -ffp-contract=off -c -emit-llvm %s -o %t.bc
// RUN: %polycover %t.bc --phases=optree,delicm,simplify %{products}
#define N 40
#define FOR(i) for (int i = 0; i < N; i++)
#define MATRICES double C[restrict N][N], double A[N][N], double B[N][N]
#define SUM(term)                                                              \
  {                                                                            \
    double s = C[i][j];                                                        \
    FOR(k) s += term;                                                          \
    C[i][j] = s;                                                               \
  }

// CHECK: scalar_sum: C += A * B
void scalar_sum(MATRICES) { FOR(i) FOR(j) SUM(A[i][k] * B[k][j]) }
// CHECK: columns_first: C += A * B
void columns_first(MATRICES) { FOR(j) FOR(i) SUM(B[k][j] * A[i][k]) }
// CHECK: swapped: C += B * A
void swapped(MATRICES) { FOR(i) FOR(j) SUM(A[k][j] * B[i][k]) }
// CHECK: scaled: C += A * B
void scaled(MATRICES, double alpha) { FOR(i) FOR(j) SUM(alpha * A[i][k] * B[k][j]) }
// CHECK: in_place: C += A * B
void in_place(MATRICES) { FOR(k) FOR(i) FOR(j) C[i][j] += A[i][k] * B[k][j]; }
// CHECK: hoisted_factor: C += A * B
void hoisted_factor(MATRICES) {
  FOR(i) FOR(k) {
    double a = A[i][k];
    FOR(j) C[i][j] += a * B[k][j];
  }
}
// CHECK: flat: C += A * B
void flat(long n, long m, long p, int *restrict C, int *A, int *B) {
  for (long i = 0; i < n; i++)
    for (long k = 0; k < p; k++)
      for (long j = 0; j < m; j++)
        C[i * m + j] += A[i * p + k] * B[k * m + j];
}

// CHECK: from_zero: C += A * B
void from_zero(MATRICES) {
  FOR(i) FOR(j) {
    double s = 0;
    FOR(k) s += A[i][k] * B[k][j];
    C[i][j] = s;
  }
}

void transposed(MATRICES) { FOR(i) FOR(j) SUM(A[i][k] * B[j][k]) }
void diagonal(MATRICES) { FOR(i) FOR(j) SUM(A[k][k] * B[k][j]) }
void added(MATRICES) { FOR(i) FOR(j) SUM(A[i][k] + B[k][j]) }
void horner(MATRICES) { FOR(k) FOR(i) FOR(j) C[i][j] = C[i][j] * A[i][k] + B[k][j]; }
