// DeLICM moves the sum into C. Copying C to itself is then no write, so C is
// covered only if the inner loop runs.
// RUN: %polycover --phases=simplify --format=json --extent C=n,m %s \
// RUN:   | %python %S/Inputs/summary.py | FileCheck %s --check-prefix=BEFORE
// RUN: %polycover --phases=delicm,simplify --format=json --extent C=n,m %s \
// RUN:   | %python %S/Inputs/summary.py | FileCheck %s --check-prefix=AFTER

// BEFORE: product: C full
// BEFORE-NOT: +=
// AFTER: product: C conditional, first [0, 0] at m = 1, n = 1, p = 0
// AFTER: product: C += A * B
void product(long n, long m, long p, double C[restrict n][m], double A[n][p],
             double B[p][m]) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++) {
      double s = C[i][j];
      for (long k = 0; k < p; k++)
        s += A[i][k] * B[k][j];
      C[i][j] = s;
    }
}

// Forwarding gives the second statement a load that it did not have.
// RUN: %polycover --phases=optree --format=json %s \
// RUN:   | %python %S/Inputs/summary.py | FileCheck %s --check-prefix=FORWARDED
// FORWARDED: forwarded: rows full
double rows[8][8];
void forwarded(const double *restrict in) {
  for (int i = 0; i < 8; i++) {
    double twice = 2 * in[i];
    for (int j = 0; j < 8; j++)
      rows[i][j] = twice;
  }
}
