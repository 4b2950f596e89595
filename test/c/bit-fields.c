// A store to a bit-field or a lane loads its neighbours and puts them back.
// That is no read of them, and no write either.

// RUN: %exits 1 %polycover -v %s | FileCheck %s

// The optimizer merges the stores, so the fields cannot be told apart.
// RUN: %clang -O2 -g -emit-llvm -c %s -o %t.bc
// RUN: %polycover -v --fail-on=none %t.bc | FileCheck %s --check-prefix=MERGED
// MERGED: cannot tell whether 'pixels' is fully written

// Without debug information, padding looks like a field, so it is no gap.
// RUN: %clang -O2 -c -fpass-plugin=%plugin -Werror %s -o %t.o

#include <stdlib.h>

struct small { unsigned a : 3, b : 5; };
struct wide { unsigned a : 8, b : 24; };
struct aligned { _Alignas(16) int x; };
typedef float float4 __attribute__((ext_vector_type(4)));

// CHECK-DAG: 'both' is fully written [full]
struct small *set_both(void) {
  struct small *both = malloc(sizeof *both);
  both->a = 1;
  both->b = 2;
  return both;
}

// CHECK-DAG: 'all' is fully written [full]
struct wide *set_all(unsigned x) {
  struct wide *all = malloc(sizeof *all);
  all->b = x;
  all->a = 1;
  return all;
}

// CHECK-DAG: nothing writes one[0].b [gap]
struct wide *set_one(void) {
  struct wide *one = malloc(sizeof *one);
  one->a = 1;
  return one;
}

// CHECK-DAG: 'lane' is fully written: {{.*}} only a bit-field or a lane [unknown]
float4 *set_lane(void) {
  float4 *lane = malloc(sizeof *lane);
  lane->x = 1;
  return lane;
}

// CHECK-DAG: 'padded' is fully written [full]
struct aligned *set_aligned(void) {
  struct aligned *padded = malloc(sizeof *padded);
  padded->x = 1;
  return padded;
}

struct pixel { unsigned short r : 5, g : 6, b : 5; };
struct spaced { unsigned char low : 2, : 3, high : 2; };

// Both of its bytes are stored to.
// CHECK-DAG: nothing writes pixels[0].g when n = 1 [gap]
struct pixel *forget_green(int n) {
  struct pixel *pixels = malloc(n * sizeof *pixels);
  for (int i = 0; i < n; i++) {
    pixels[i].r = i;
    pixels[i].b = i;
  }
  return pixels;
}

// CHECK-DAG: 'planes' is fully written [full]
struct pixel *one_loop_for_each(int n) {
  struct pixel *planes = malloc(n * sizeof *planes);
  for (int i = 0; i < n; i++)
    planes[i].r = planes[i].b = i;
  for (int i = 0; i < n; i++)
    planes[i].g = i;
  return planes;
}

// CHECK-DAG: 'named' is fully written [full]
struct spaced *unnamed_bits_are_padding(void) {
  struct spaced *named = malloc(sizeof *named);
  named->low = named->high = 1;
  return named;
}
