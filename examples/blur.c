#include <stdlib.h>

enum { H = 1080, W = 1920 };

// Copies the border of an image and blurs the rest.
float *blur(const float in[H][W]) {
  float(*out)[W] = malloc(sizeof(float[H][W]));
  for (int x = 0; x < W; x++) {
    out[0][x] = in[0][x];
    out[H - 1][x] = in[H - 1][x];
  }
  for (int y = 1; y < H - 1; y++) {
    out[y][0] = in[y][0];
    for (int x = 1; x < W - 1; x++)
      out[y][x] = (in[y][x - 1] + in[y][x] + in[y][x + 1]) / 3;
  }
  return out[0];
}
