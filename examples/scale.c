#include <stdlib.h>

float *scale(const float *in, int n) {
  float *out = malloc(n * sizeof *out);
  for (int i = 0; i + 4 <= n; i += 4)
    for (int k = 0; k < 4; k++)
      out[i + k] = 2 * in[i + k];
  return out;
}
