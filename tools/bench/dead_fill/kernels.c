// Kernels that zero their output to be safe, and then overwrite most of it.
#include <string.h>

void concatenate(float *restrict out, const float *restrict a,
                 const float *restrict b, long rows, long wa, long wb) {
  long width = wa + wb;
  memset(out, 0, rows * width * sizeof *out);
  for (long i = 0; i < rows; i++) {
    for (long j = 0; j < wa; j++)
      out[i * width + j] = a[i * wa + j];
    for (long j = 0; j < wb; j++)
      out[i * width + wa + j] = b[i * wb + j];
  }
}

/// Puts a border of two pixels around an image.
void pad(float *restrict out, const float *restrict in, long h, long w) {
  memset(out, 0, (h + 4) * (w + 4) * sizeof *out);
  for (long y = 0; y < h; y++)
    for (long x = 0; x < w; x++)
      out[(y + 2) * (w + 4) + x + 2] = in[y * w + x];
}

/// The patches of a 3x3 convolution without padding, one plane for each tap.
void im2col(float *restrict out, const float *restrict in, long h, long w) {
  memset(out, 0, 9 * h * w * sizeof *out);
  for (long ky = 0; ky < 3; ky++)
    for (long kx = 0; kx < 3; kx++)
      for (long y = 0; y < h; y++)
        for (long x = 0; x < w; x++)
          out[((ky * 3 + kx) * h + y) * w + x] = in[(y + ky) * (w + 2) + x + kx];
}

/// Panels of 16 columns for a matrix product; the last one is padded with zeros.
void pack(float *restrict out, const float *restrict in, long n) {
  enum { DEPTH = 256, PANEL = 16 };
  long panels = (n + PANEL - 1) / PANEL;
  memset(out, 0, panels * DEPTH * PANEL * sizeof *out);
  for (long p = 0; p < panels; p++)
    for (long k = 0; k < DEPTH; k++)
      for (long j = 0; j < PANEL && p * PANEL + j < n; j++)
        out[(p * DEPTH + k) * PANEL + j] = in[(p * PANEL + j) * DEPTH + k];
}

/// From planes to interleaved channels.
void transpose(float *restrict out, const float *restrict in, long pixels) {
  memset(out, 0, pixels * 4 * sizeof *out);
  for (long i = 0; i < pixels; i++)
    for (long c = 0; c < 4; c++)
      out[i * 4 + c] = in[c * pixels + i];
}

/// Whole blocks of eight only, so that the tail keeps its zeros.
void convert(float *restrict out, const unsigned char *restrict in, long n) {
  for (long i = 0; i < n; i++)
    out[i] = 0;
  for (long i = 0; i + 8 <= n; i += 8)
    for (long j = 0; j < 8; j++)
      out[i + j] = in[i + j] / 255.0f;
}
