// Tiles, blocks and chunks whose size is known only at run time.

// RUN: %python %S/Inputs/expect.py %polycover %s
#include <stdlib.h>
#include <string.h>

#define NEW(n) malloc((n) * sizeof(float))
#define MIN(a, b) ((a) < (b) ? (a) : (b))

//> out: full -overlap -dead-write
float *tiles(int n, int size) {
  float *out = NEW(n);
  for (int b = 0; b < n; b += size)
    for (int i = b; i < MIN(b + size, n); i++)
      out[i] = 1;
  return out;
}

//> out: full -overlap
float *unsigned_tiles(size_t n, size_t size) {
  float *out = NEW(n);
  for (size_t b = 0; b < n; b += size)
    memset(out + b, 1, MIN(size, n - b) * sizeof *out);
  return out;
}

//> out: conditional gap
float *last_tile_dropped(int n, int size) {
  if (size < 1)
    return NULL;
  float *out = NEW(n);
  for (int b = 0; b + size <= n; b += size)
    for (int i = 0; i < size; i++)
      out[b + i] = 1;
  return out;
}

//> out: full
float *remainder_loop(int n, int size) {
  float *out = NEW(n);
  int b = 0;
  for (; b + size <= n; b += size)
    for (int i = 0; i < size; i++)
      out[b + i] = 1;
  for (; b < n; b++)
    out[b] = 2;
  return out;
}

//> out: full out-of-bounds
float *last_tile_too_long(int n, int size) {
  float *out = NEW(n);
  for (int b = 0; b < n; b += size)
    for (int i = 0; i < size; i++)
      out[b + i] = 1;
  return out;
}

//> out: conditional gap
float *tile_one_short(int n, int size) {
  float *out = NEW(n);
  for (int b = 0; b < n; b += size)
    for (int i = b; i < MIN(b + size - 1, n); i++)
      out[i] = 1;
  return out;
}

//> out: full
float *tiles_in_two_dimensions(int h, int w, int th, int tw) {
  float *out = NEW(h * w);
  for (int y0 = 0; y0 < h; y0 += th)
    for (int x0 = 0; x0 < w; x0 += tw)
      for (int y = y0; y < MIN(y0 + th, h); y++)
        for (int x = x0; x < MIN(x0 + tw, w); x++)
          out[y * w + x] = 1;
  return out;
}

//> out: full
float *blocks_rounded_up(int n, int size) {
  if (size < 1)
    return NULL;
  float *out = NEW(n);
  int blocks = (n + size - 1) / size;
  for (int block = 0; block < blocks; block++)
    for (int lane = 0; lane < size; lane++)
      if (block * size + lane < n)
        out[block * size + lane] = 1;
  return out;
}

//> out: conditional gap
float *blocks_rounded_down(int n, int size) {
  if (size < 1)
    return NULL;
  float *out = NEW(n);
  for (int block = 0; block < n / size; block++)
    for (int lane = 0; lane < size; lane++)
      out[block * size + lane] = 1;
  return out;
}

//> out: full
float *chunk_for_each_worker(int n, int workers) {
  if (workers < 1)
    return NULL;
  float *out = NEW(n);
  int chunk = (n + workers - 1) / workers;
  for (int t = 0; t < workers; t++)
    for (int i = t * chunk; i < MIN((t + 1) * chunk, n); i++)
      out[i] = 1;
  return out;
}

//> out: full
float *groups_that_divide(int channels, int groups) {
  if (channels < 1 || groups < 1 || channels % groups)
    return NULL;
  float *out = NEW(channels);
  int each = channels / groups;
  for (int g = 0; g < groups; g++)
    for (int i = 0; i < each; i++)
      out[g * each + i] = 1;
  return out;
}

//> out: full
float *whole_part_first(int n, int size) {
  if (size < 1)
    return NULL;
  float *out = NEW(n);
  int whole = n - n % size;
  for (int b = 0; b < whole; b += size)
    for (int i = 0; i < size; i++)
      out[b + i] = 1;
  for (int i = whole; i < n; i++)
    out[i] = 2;
  return out;
}

// A size of 0 divides by zero, but a negative one writes nothing.
//> out: conditional gap
//> out [--assume '[size] -> { : size >= 0 }']: full
float *size_may_be_negative(int n, int size) {
  float *out = NEW(n);
  for (int block = 0; block < (n + size - 1) / size; block++)
    for (int lane = 0; lane < size && block * size + lane < n; lane++)
      out[block * size + lane] = 1;
  return out;
}

//> out: full -overlap
float *row_pointer_up_to_the_end(int h, int w) {
  float *out = NEW(h * w);
  for (float *row = out; row < out + h * w; row += w)
    for (int x = 0; x < w; x++)
      row[x] = 1;
  return out;
}
