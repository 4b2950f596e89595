// A SCoP is only part of its function, and no finding may forget the rest.
// RUN: %exits 1 %polycover --phases=optree --format=json %s \
// RUN:   | %python %S/Inputs/summary.py | FileCheck %s --match-full-lines
#include <stdlib.h>

void receive(int *);
void tick(void);
int total;

// CHECK: unwritten: local partial, 4 missed, first [4]; uninitialized-read
void unwritten(void) {
  int local[8];
  for (int i = 0; i < 4; i++)
    local[i] = i;
  for (int i = 0; i < 8; i++)
    total += local[i];
}

// CHECK-NEXT: written_before: local read-only
void written_before(void) {
  int local[8];
  receive(local);
  for (int i = 0; i < 8; i++)
    total += local[i];
}

// CHECK-NEXT: written_after: out partial, 1 missed, first [0]
int *written_after(void) {
  int *out = malloc(8 * sizeof *out);
  for (int i = 1; i < 8; i++)
    out[i] = i;
  tick();
  out[0] = 0;
  return out;
}

// CHECK-NEXT: two_scops ({{.*}}): out partial, 4 missed, first [4]
// CHECK-NEXT: two_scops ({{.*}}): out partial, 4 missed, first [0]
int *two_scops(void) {
  int *out = malloc(8 * sizeof *out);
  for (int i = 0; i < 4; i++)
    out[i] = i;
  tick();
  for (int i = 4; i < 8; i++)
    out[i] = i;
  return out;
}

int table[8];

// CHECK-NEXT: guarded: table conditional, first [0] at n = 0
void guarded(int n) {
  if (n < 0 || n > 8)
    abort();
  tick();
  for (int i = 0; i < n; i++)
    table[i] = i;
}

// CHECK-NEXT: badly_guarded: table conditional, first [0] at n = 0; out-of-bounds
void badly_guarded(int n) {
  if (n < 0 || n > 9)
    abort();
  tick();
  for (int i = 0; i < n; i++)
    table[i] = i;
}

static void check(int n) {
  if (n > 8)
    abort();
}

// CHECK-NEXT: guarded_by_callee: table unknown; {{[^;]*}}
void guarded_by_callee(int n) {
  check(n);
  for (int i = 0; i < n; i++)
    table[i] = i;
}

// CHECK-NEXT: renewed: local unknown; {{.*}}a new array in each iteration{{.*}}
void renewed(void) {
  for (int i = 0; i < 4; i++) {
    int local[4];
    local[i] = 0;
  }
}

// CHECK-NEXT: checked_afterwards: table conditional, first [0] at n = 0
void checked_afterwards(int n) {
  for (int i = 0; i < n; i++)
    table[i] = i;
  tick();
  if (n > 8)
    abort();
}
