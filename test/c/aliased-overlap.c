// An output is written twice, with only another argument read in between. That
// is an overlap. The first write is not dead, since the two may be one buffer.

// RUN: %exits 0 %polycover --extent out=4 %s | FileCheck %s --implicit-check-not=dead-write
// CHECK: out[0] is written twice{{.*}} [overlap]

void twice(float *out, const float *in) {
  for (int i = 0; i < 4; i++)
    out[i] = i;
  for (int i = 0; i < 4; i++)
    out[i] = in[i];
}
