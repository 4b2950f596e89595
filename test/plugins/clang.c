// The plugin warns alike at each level, and leaves the object file as it was.
// DEFINE: %{level} =
// DEFINE: %{compare} = %clang %{level} -c %s -o %t.plain.o \
// DEFINE:   && %clang %{level} -c %s -o %t.checked.o -fpass-plugin=%plugin 2> %t.log \
// DEFINE:   && cmp %t.plain.o %t.checked.o
// DEFINE: %{warns} = FileCheck %s --implicit-check-not=warning: < %t.log
// REDEFINE: %{level} = -g -O0
// RUN: %{compare} && %{warns}
// REDEFINE: %{level} = -g -O1
// RUN: %{compare} && %{warns}
// REDEFINE: %{level} = -g -O3
// RUN: %{compare} && %{warns}
// REDEFINE: %{level} = -O2
// RUN: %{compare} && FileCheck %s --check-prefix=NO-DEBUG < %t.log

// RUN: %clang -g -O2 -c %s -o %t.o -fpass-plugin=%plugin \
// RUN:   -Rpass-analysis=polly-write-coverage 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: not %clang -g -c %s -o %t.o -fpass-plugin=%plugin -Werror
// RUN: %clang -g -c %s -o %t.o -fpass-plugin=%plugin -Wno-pass-failed 2>&1 | count 0
#include <stdlib.h>

// NO-DEBUG: clang.c:[[@LINE+1]]:{{.*}}: warning: in 'pairs': {{.*}}compile with -g
float *pairs(int n) {
  // REMARK: clang.c:[[@LINE+1]]:{{.*}}: remark: 'out' is fully written {{.*}}mod 2 = 0
  float *out = malloc(n * sizeof *out);
  for (int i = 0; i + 1 < n; i += 2)
    out[i] = out[i + 1] = 0;
  // CHECK: clang.c:[[@LINE+1]]:3: warning: {{.*}}out[0]{{.*}}n = 1 [gap]
  return out;
}

float *all(int n) {
  // REMARK: clang.c:[[@LINE+1]]:{{.*}}: remark: 'out' is fully written [
  float *out = malloc(n * sizeof *out);
  for (int i = 0; i < n; i++)
    out[i] = 0;
  return out;
}

static void *allocate(size_t bytes) {
  void *memory = malloc(bytes);
  if (!memory)
    abort();
  return memory;
}

// NO-DEBUG: warning: in 'tiles':
float *tiles(int n, int size) {
  float *out = allocate(n * sizeof *out);
  for (int start = 0; start + size <= n; start += size)
    for (int i = 0; i < size; i++)
      out[start + i] = 0;
  // CHECK: clang.c:[[@LINE+1]]:3: warning: {{.*}}out[0]{{.*}}size = 2{{.*}} [gap]
  return out;
}
