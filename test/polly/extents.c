// Arrays have the names, shapes and sizes of the source, whatever Polly makes
// of them.
// RUN: %exits 1 %polycover --phases=optree --format=json --extent 'given=n,m' %s \
// RUN:   | %python %S/Inputs/summary.py | FileCheck %s --match-full-lines
#include <stdlib.h>
#include <string.h>

float grid[8][72], huge[1000000][1000000];
int counter;

// CHECK: global: grid partial, 8 missed, first [0, 71]
void global(void) {
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 71; j++)
      grid[i][j] = 1;
}

// CHECK-NEXT: large: huge partial, 1000000 missed, first [0, 0]
void large(void) {
  for (int i = 1; i < 1000000; i++)
    for (int j = 0; j < 1000000; j++)
      huge[i][j] = 1;
}

// CHECK-NEXT: rows_by_memset: grid partial, 432 missed, first [0, 18]
void rows_by_memset(void) {
  for (int i = 0; i < 8; i++)
    memset(grid[i], 0, 72);
}

// CHECK-NEXT: pairs: out conditional, first [0] at n = 1; gap
float *pairs(int n) {
  float *out = malloc(n * sizeof *out);
  if (!out)
    return NULL;
  for (int i = 0; i + 1 < n; i += 2)
    out[i] = out[i + 1] = 0;
  return out;
}

// CHECK-NEXT: flat: out partial, first [0, 0] at h = 1, w = 1; gap
float *flat(long h, long w) {
  float *out = malloc(h * w * sizeof *out);
  for (long y = 0; y < h; y++)
    for (long x = 1; x < w; x++)
      out[y * w + x] = 0;
  return out;
}

// CHECK-NEXT: unsigned_size: out full
float *unsigned_size(size_t n) {
  float *out = malloc(n * sizeof *out);
  for (size_t i = 0; i < n; i++)
    out[i] = 0;
  return out;
}

void use(const int *);

// CHECK-NEXT: stack: local partial, 1 missed, first [15]; gap
void stack(void) {
  int local[16];
  for (int i = 0; i < 15; i++)
    local[i] = i;
  use(local);
}

// CHECK-NEXT: parameter: given full
void parameter(long n, long m, double given[n][m]) {
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m; j++)
      given[i][j] = 0;
}

// Scalars are no arrays, in memory or not.
// CHECK-NEXT: scalars: in read-only
// CHECK-NOT: {{.}}
int scalars(int n, const int *in) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    sum += in[i];
    counter++;
  }
  return sum;
}
