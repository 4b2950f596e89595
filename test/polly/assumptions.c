// What Polly would check at run time is proved, or those sizes are undecided.
// RUN: %polycover --phases=optree --format=json --fail-on=none %s \
// RUN:   | %python %S/Inputs/summary.py | FileCheck %s
// RUN: %polycover --phases=optree --format=json --fail-on=none %s \
// RUN:   --assume '[n] -> { : n < 200 }' \
// RUN:   | %python %S/Inputs/summary.py | FileCheck %s --check-prefix=SMALL
#include <stdlib.h>

// CHECK: narrow_index: out unknown; {{.*}}Polly's model holds only at the sizes
// SMALL: narrow_index: out full
int *narrow_index(int n) {
  int *out = malloc(n * sizeof *out);
  for (int i = 0; i < n; i++)
    out[(unsigned short)i] = 0;
  return out;
}

// CHECK: past_signed_range: out unknown
// SMALL: past_signed_range: out full
char *past_signed_range(unsigned n) {
  char *out = malloc(n);
  for (int i = 0; i < (int)n; i++)
    out[i] = 0;
  return out;
}

// A row that runs into the next one leaves no gap there.
// CHECK: long_rows: out unknown
// CHECK-NOT: gap
int *long_rows(long n, long m, long k) {
  int *out = malloc(n * m * sizeof *out);
  for (long i = 0; i < n; i++)
    for (long j = 0; j < m || j < k; j++)
      out[i * m + j] = 0;
  return out;
}

int table[64];

// CHECK-LABEL: on_data: {{.*}}table unknown; {{.*}}under a condition that is not affine
void on_data(void) {
  for (int i = 0; i < 64; i++)
    if (table[i])
      table[i] = 1;
}

// The first write is not dead, since `other` may be `out`.
// CHECK: overlapping: out unknown
// CHECK-NOT: dead-write
void overlapping(int *out, const int *other) {
  for (int i = 0; i < 8; i++)
    out[i] = 0;
  for (int i = 0; i < 8; i++)
    out[i] = other[i];
}

// CHECK-LABEL: disjoint: out unknown; dead-write
void disjoint(int *restrict out, const int *other) {
  for (int i = 0; i < 8; i++)
    out[i] = 0;
  for (int i = 0; i < 8; i++)
    out[i] = other[i];
}

// Polly's subscripts lose the term `m & ~1`, and would show a gap.
// CHECK: lost_term: out unknown; the subscripts that Polly recovers
char *lost_term(size_t n, size_t m) {
  char *out = malloc(n * m);
  for (size_t i = 0; i < n; i++) {
    for (size_t j = m & ~1; j-- > 0;)
      out[i * m + j] = 0;
    for (size_t j = m & ~1; j < m; j++)
      out[i * m + j] = 0;
  }
  return out;
}
