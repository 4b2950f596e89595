// RUN: %python %S/Inputs/expect.py %polycover %s -fopenmp

// In optimized regions, what a thread carries along cannot be told any more.
// RUN: %clang -O2 -g -fopenmp -emit-llvm -c %s -o %t.bc
// RUN: %polycover -v %t.bc | FileCheck %s --implicit-check-not='[full]'
// CHECK: no findings

#include <stdlib.h>

#define NEW(n) malloc((n) * sizeof(float))
int omp_get_thread_num(void);

//> out: full -overlap
float *rows(int h, int w) {
  float *out = NEW(h * w);
#pragma omp parallel for
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      out[y * w + x] = 1;
  return out;
}

//> out: conditional gap
float *pairs(int n) {
  float *out = NEW(n);
#pragma omp parallel for schedule(guided)
  for (int i = 0; i < n - 1; i += 2)
    out[i] = out[i + 1] = 1;
  return out;
}

//> out: full
float *with_clauses(const float *in, size_t n, float *total) {
  float *out = NEW(n), sum = 0;
#pragma omp parallel for schedule(dynamic, 4) reduction(+ : sum) if (n > 99) num_threads(4)
  for (size_t i = 0; i < n; i++)
    sum += out[i] = in[i];
  *total = sum;
  return out;
}

//> out: partial gap missed=1
float *chunks(int n) {
  float *out = NEW(n);
#pragma omp parallel
  {
#pragma omp for schedule(static, 8)
    for (int i = 1; i < n; i++)
      out[i] = 1;
  }
  return out;
}

// One thread would write it all, but several write the same part.
//> out: unknown
float *position_of_each_thread(int n) {
  float *out = NEW(n);
  int next = 0;
#pragma omp parallel for firstprivate(next)
  for (int i = 0; i < n; i++)
    out[next++] = 1;
  return out;
}

//> out: unknown
float *position_across_chunks(int n) {
  float *out = NEW(n);
#pragma omp parallel
  {
    float *next = out;
#pragma omp for schedule(static, 2)
    for (int i = 0; i < n; i++)
      *next++ = 1;
  }
  return out;
}

// One thread would write only out[0].
//> out: unknown
float *by_thread_number(int n) {
  float *out = NEW(n);
#pragma omp parallel num_threads(n)
  out[omp_get_thread_num()] = 1;
  return out;
}

// A loop of fixed length is not unrolled into one thread's work.
//> out: unknown
float *short_loop_with_a_position(void) {
  float *out = NEW(4);
  int next = 0;
#pragma omp parallel for firstprivate(next)
  for (int i = 0; i < 4; i++)
    out[next++] = 1;
  return out;
}

// Each thread runs the region, and takes the next element.
//> out: unknown
float *position_under_a_lock(void) {
  float *out = NEW(4);
  int next = 0;
#pragma omp parallel num_threads(4)
#pragma omp critical
  out[next++] = 1;
  return out;
}
