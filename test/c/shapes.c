// RUN: %python %S/Inputs/expect.py %polycover %s
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

void show(const float *);
void show_image(const float *, int width, int height);

//> out: full rank=3 -overlap
float *volume(int d, int h, int w) {
  float *out = malloc(sizeof(float) * w * h * d);
  for (int z = 0; z < d; z++)
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++)
        out[(z * h + y) * w + x] = 0;
  return out;
}

//> out: partial gap rank=4
//> out [n=2 c=3 h=4 w=5]: partial gap missed=30
float *batch_lacks_a_row(size_t n, size_t c, size_t h, size_t w) {
  float *out = malloc(n * c * h * w * sizeof *out);
  for (size_t b = 0; b < n; b++)
    for (size_t k = 0; k < c; k++)
      for (size_t y = 1; y < h; y++)
        for (size_t x = 0; x < w; x++)
          out[b * c * h * w + k * h * w + y * w + x] = 0;
  return out;
}

//> out: full rank=2 -overlap
float *transposed(const float *in, int rows, int cols) {
  float *out = malloc(rows * cols * sizeof *out);
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < cols; j++)
      out[j * rows + i] = in[i * cols + j];
  return out;
}

//> out: full -overlap
float *unsigned_sizes(unsigned w, unsigned h) {
  float *out = malloc(w * h * sizeof *out);
  for (unsigned y = 0; y < h; y++)
    for (unsigned x = 0; x < w; x++)
      out[y * w + x] = 0;
  return out;
}

// The index wraps in an image of more than 2^32 pixels.
//> out: unknown
float *unsigned_index_wraps(unsigned w, unsigned h) {
  float *out = malloc((size_t)w * h * sizeof *out);
  for (unsigned y = 0; y < h; y++)
    for (unsigned x = 0; x < w; x++)
      out[y * w + x] = 0;
  return out;
}

//> out: full -overlap
float *flipped(int w, int h) {
  float *out = malloc(sizeof(float) * w * h);
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      out[(h - 1 - y) * w + (w - 1 - x)] = 0;
  return out;
}

//> out: full -overlap
unsigned char *interleaved(int w, int h) {
  unsigned char *out = malloc((size_t)w * h * 3), *p = out;
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++, p += 3)
      p[0] = p[1] = p[2] = 0;
  return out;
}

//> out: partial gap rank=3
float *two_of_three_planes(int w, int h) {
  float *out = malloc(3 * sizeof(float) * w * h);
  for (int c = 0; c < 2; c++)
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++)
        out[c * w * h + y * w + x] = 0;
  return out;
}

//> out: full -overlap
float *upsampled(int w, int h) {
  float *out = malloc(sizeof(float) * (2 * w) * (2 * h));
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      for (int k = 0; k < 4; k++)
        out[(2 * y + k / 2) * 2 * w + 2 * x + k % 2] = 0;
  return out;
}

//> out: conditional gap
float *halved_rounds_down(int w, int h) {
  int ow = (w + 1) / 2, oh = (h + 1) / 2;
  float *out = malloc(sizeof(float) * ow * oh);
  for (int y = 0; y < h / 2; y++)
    for (int x = 0; x < w / 2; x++)
      out[y * ow + x] = 0;
  return out;
}

//> out: full rank=2 -overlap
float *one_flat_loop(int w, int h) {
  float *out = malloc(sizeof(float) * w * h);
  for (int i = 0; i < w * h; i++)
    out[i] = 0;
  return out;
}

//> out: partial gap
unsigned char *flat_loop_lacks_alpha(int w, int h) {
  size_t pixels = (size_t)w * h;
  unsigned char *out = malloc(pixels * 4);
  for (size_t i = 0; i < pixels; i++)
    for (int c = 0; c < 3; c++)
      out[4 * i + c] = 0;
  return out;
}

//> out: conditional gap
float *flat_loop_drops_tail(int w, int h) {
  float *out = malloc(sizeof(float) * w * h);
  for (int i = 0; i + 4 <= w * h; i += 4)
    out[i] = out[i + 1] = out[i + 2] = out[i + 3] = 0;
  return out;
}

//> out: full dead-write
float *flat_fill_then_rows(int w, int h) {
  float *out = malloc(sizeof(float) * w * h);
  for (int i = 0; i < w * h; i++)
    out[i] = 0;
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      out[y * w + x] = x;
  return out;
}

//> out: full overlap -dead-write
float *identity(int n) {
  float *out = calloc((size_t)n * n, sizeof *out);
  for (int i = 0; i < n; i++)
    out[i * (n + 1)] = 1;
  return out;
}

//> out: full out-of-bounds overlap
float *column_too_many(int w, int h) {
  float *out = malloc(sizeof(float) * w * h);
  for (int y = 0; y < h; y++)
    for (int x = 0; x <= w; x++)
      out[y * w + x] = 0;
  return out;
}

//> out: partial gap
float *guarded_product(int w, int h) {
  if (w < 8 || h < 8 || w * h > 1 << 20)
    return NULL;
  float *out = malloc(sizeof(float) * w * h);
  memset(out, 0, sizeof(float) * w * (h - 1));
  return out;
}

//> out: full -overlap
float *index_loop_per_row(size_t w, size_t h) {
  float *out = malloc(sizeof(float) * w * h);
  for (size_t y = 0; y < h; y++)
    for (size_t i = y * w; i < (y + 1) * w; i++)
      out[i] = 0;
  return out;
}

//> out: conditional gap
float *pitch_exceeds_width(int w, int h, int pitch) {
  if (w < 1 || pitch < w)
    return NULL;
  float *out = malloc(sizeof(float) * pitch * h), *row = out;
  for (int y = 0; y < h; y++, row += pitch)
    for (float *p = row; p < row + w; p++)
      *p = 0;
  return out;
}

//> grid: conditional gap rank=2
void variable_length(int n, int m) {
  float grid[n][m];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n && j < m; j++)
      grid[i][j] = 0;
  show_image(&grid[0][0], m, n);
}

//> grid: full rank=2
void *pointer_to_rows(int n, int m) {
  float(*grid)[m] = malloc(sizeof(float[n][m]));
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      grid[i][j] = 0;
  return grid;
}

double Table[64][72];

//> Table: partial missed=64 rank=2
void global_lacks_a_column(void) {
  for (int i = 0; i < 64; i++)
    for (int j = 0; j < 71; j++)
      Table[i][j] = 0;
}

//> Table: read-only
double global_is_read(int i) { return Table[i & 63][3]; }

//> tile: partial out-of-bounds gap
void subscripts_swapped(void) {
  float tile[4][2];
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 2; j++)
      tile[j][i] = 0;
  show(tile[0]);
}

//> line: conditional gap
void one_array_per_iteration(int n) {
  for (int i = 0; i < n; i++) {
    float line[8];
    for (int k = 0; k < 8 && k <= i; k++)
      line[k] = 0;
    show(line);
  }
}

//> row: full
void jagged(float **rows, int n) {
  for (int i = 0; i < n; i++) {
    float *row = malloc((i + 1) * sizeof *row);
    for (int j = 0; j <= i; j++)
      row[j] = 0;
    rows[i] = row;
  }
}

//> m: partial missed=1
void at_least(float m[static 16]) {
  for (int i = 0; i < 15; i++)
    m[i] = 0;
}

//> dst: unknown reason=--extent
//> dst [--extent=dst=h,w]: full rank=2
//> src: read-only
void output_parameter(float *dst, const float *src, int w, int h) {
  for (int i = 0; i < w * h; i++)
    dst[i] = src[i];
}

//> dst: unknown dead-write
void fill_without_extent(float *restrict dst, const float *src, int w, int h) {
  memset(dst, 0, sizeof(float) * w * h);
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      dst[y * w + x] = src[x];
}

//> out: partial gap
float *guard_divides(size_t w, size_t h) {
  if (w == 0 || h > (size_t)-1 / sizeof(float) / w)
    return NULL;
  float *out = malloc(w * h * sizeof *out);
  for (size_t y = 0; y < h; y++)
    for (size_t x = 1; x < w; x++)
      out[y * w + x] = 0;
  return out;
}

enum { Taps = 8 };

//> weights: partial missed=1
//> m: full rank=2
void declared_bounds(float weights[Taps], float m[4][3]) {
  for (int i = 1; i < Taps; i++)
    weights[i] = 0;
  memset(m, 0, 12 * sizeof(float));
}

//> grid: partial rank=2
void declared_by_parameters(int n, int m, double grid[restrict n][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 1; j < m; j++)
      grid[i][j] = 0;
}

//> a: unknown
void subscript_is_no_bound(float *a) { a[3] = 0; }

//> out: full rank=2 -overlap
float *pointer_through_two_loops(int w, int h) {
  float *out = malloc(sizeof(float) * w * h), *p = out;
  for (int y = 0; y < h; y++) {
    int x = 0;
    for (; x + 4 <= w; x += 4, p += 4)
      memset(p, 0, 16);
    for (; x < w; x++)
      *p++ = 0;
  }
  return out;
}

#define SIDE 4
#define AREA (SIDE * SIDE)

//> block: partial missed=12
void declared_by_a_macro(short block[AREA]) { memset(block, 0, SIDE * sizeof *block); }

//> out: full -overlap
float *flat_index_split_by_the_width(int h, int w) {
  float *out = malloc(h * w * sizeof *out);
  for (int i = 0; i < h * w; i++)
    out[i % w * h + i / w] = 0;
  return out;
}

//> out: partial gap
float *flat_index_without_the_first_column(int h, int w) {
  if (w < 0)
    return NULL;
  float *out = malloc(h * (w + 1) * sizeof *out);
  for (int i = 0; i < h * w; i++)
    out[i / w * (w + 1) + i % w + 1] = 0;
  return out;
}
