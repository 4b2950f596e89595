// Without phases, a scalar has to carry the sum of one element and no other.
// RUN: %polycover %s --format=json | %python %S/Inputs/summary.py \
// RUN:   | FileCheck %s --implicit-check-not=+=
#define FOR(i) for (int i = 0; i < n; i++)
#define MATRICES int n, int lda, float *C, const float *A, const float *B

// CHECK: reset: C += A * B
void reset(MATRICES) {
  FOR(i) FOR(j) {
    float s = 0;
    FOR(k) s += A[i * lda + k] * B[k * n + j];
    C[i * n + j] = s;
  }
}

void never_reset(MATRICES) {
  float s = 0;
  FOR(i) FOR(j) {
    FOR(k) s += A[i * lda + k] * B[k * n + j];
    C[i * n + j] = s;
  }
}

void last_term_only(MATRICES) {
  FOR(i) FOR(j) {
    float c = C[i * n + j];
    FOR(k) C[i * n + j] = c + A[i * lda + k] * B[k * n + j];
  }
}
