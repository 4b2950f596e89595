// Code that Polly does not model is undecided, with Polly's reason.
// RUN: %polycover --phases=optree --format=json %s \
// RUN:   | %python %S/Inputs/summary.py | FileCheck %s
int table[64];
int next(void);

// CHECK: call: table unknown; Polly rejects the code at line [[@LINE+3]]: a call in the loop has effects
void call(void) {
  for (int i = 0; i < 64; i++)
    table[i] = next();
}

// CHECK: square: table unknown; Polly rejects the code at line [[@LINE+3]]: The array subscript of "table" is not affine
void square(void) {
  for (int i = 0; i < 8; i++)
    table[i * i] = 0;
}

// CHECK: no_loop: table unknown; Polly finds no SCoP
void no_loop(void) { table[0] = 0; }

// CHECK: dismissed: table unknown; Polly dismisses the SCoP after its
void dismissed(void) {
  for (int i = 0; i < 70000; i++)
    table[(short)i / 1024 + 32] = 0;
}

// CHECK: error_path: table unknown; Polly leaves out the statements
void error_path(int n, int *restrict other) {
  for (int i = 0; i < n; i++) {
    if (i == 100)
      table[0] = next();
    other[i] = 0;
  }
}
