// Pointers and positions that live in memory.

// RUN: %python %S/Inputs/expect.py %polycover %s
#include <stdlib.h>

struct buffer { float *data; int size, position; };
float sample(int);
void look_at(struct buffer *);

//> block: full
float **rows_into_one_block(int h, int w) {
  float **rows = malloc(h * sizeof *rows);
  float *block = malloc(sizeof *block * h * w);
  for (int y = 0; y < h; y++)
    rows[y] = block + y * w;
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      rows[y][x] = sample(x);
  return rows;
}

//> block: partial gap
float **last_row_has_no_pointer(int h, int w) {
  float **rows = malloc(h * sizeof *rows);
  float *block = malloc(sizeof *block * h * w), *next = block;
  for (int y = 0; y + 1 < h; y++, next += w)
    rows[y] = next;
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      rows[y][x] = 0;
  return rows;
}

//> block: unknown reason=given
float **a_row_is_replaced(int h, int w, float *other) {
  float **rows = malloc(h * sizeof *rows);
  float *block = malloc(sizeof *block * h * w);
  for (int y = 0; y < h; y++)
    rows[y] = block + y * w;
  rows[0] = other;
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      rows[y][x] = 0;
  return rows;
}

//> rows[]: conditional gap
float **each_row_on_its_own(int h, int w) {
  float **rows = malloc(h * sizeof *rows);
  for (int y = 0; y < h; y++) {
    rows[y] = malloc(w * sizeof **rows);
    for (int x = 0; x + 1 < w; x += 2)
      rows[y][x] = rows[y][x + 1] = 0;
  }
  return rows;
}

// No callee can know the holder.
//> b->data: partial gap missed=1
struct buffer *in_a_new_holder(int n) {
  struct buffer *b = calloc(1, sizeof *b);
  b->data = malloc(n * sizeof(float));
  for (int i = 1; i < n; i++)
    b->data[i] = sample(i);
  return b;
}

//> b->data: unknown reason=look_at
struct buffer *holder_is_shown(int n) {
  struct buffer *b = calloc(1, sizeof *b);
  b->data = malloc(n * sizeof(float));
  for (int i = 1; i < n; i++)
    b->data[i] = 0;
  look_at(b);
  return b;
}

//> data: unknown reason=sample
struct buffer *holder_was_shown_before(int n) {
  struct buffer *b = calloc(1, sizeof *b);
  look_at(b);
  float *data = malloc(n * sizeof(float));
  b->data = data;
  sample(0);
  return b;
}

//> b->data: partial gap missed=1
void grown_if_too_small(struct buffer *b, int n) {
  if (b->size < n) {
    free(b->data);
    b->data = malloc(n * sizeof(float));
    b->size = n;
  }
  for (int i = 1; i < n; i++)
    b->data[i] = 0;
}

//> out: full
float *position_in_a_struct(struct buffer *b, int n) {
  float *out = malloc(n * sizeof *out);
  for (b->position = 0; b->position < n;)
    out[b->position++] = 0;
  return out;
}

//> out [--extent 'out=b->size']: full
void extent_from_a_field(const struct buffer *b, float *out) {
  for (int i = 0; i < b->size; i++)
    out[i] = 0;
}

//> out [--extent out=n/2+1]: conditional
void extent_with_a_quotient(float *out, int n) {
  for (int i = 0; 2 * i < n; i++)
    out[i] = 0;
}

static const float Weights[4] = {1, 2, 3, 4};

//> Weights: read-only
void constant_goes_to_a_callback(void (*callback)(void *)) {
  callback((void *)Weights);
}

float *Window;

//> Window: partial gap
void held_by_a_global(int n) {
  Window = malloc(n * sizeof *Window);
  for (int i = 1; i < n; i++)
    Window[i] = 0;
}

//> out: full -dead-write -overlap
float read_through_an_earlier_entry(int n) {
  float out[8] = {0}, *table[8], **entry = table, sum = 0;
  for (int i = 0; i < 8; i++, entry++) {
    *entry = out;
    if (i > 0)
      sum += entry[-1][i];
  }
  for (int i = 0; i < 8; i++)
    out[i] = sum;
  return out[n & 7];
}

//> next: partial uninitialized-read
//> next [--assume '[steps] -> { : steps = 1 }']: partial
float two_buffers_change_places(int n, int steps) {
  if (n < 3)
    return 0;
  float *now = calloc(n, sizeof *now), *next = malloc(n * sizeof *next);
  for (int step = 0; step < steps; step++) {
    for (int i = 1; i < n - 1; i++)
      next[i] = now[i - 1] + now[i + 1];
    float *old = now;
    now = next;
    next = old;
  }
  float result = now[1];
  free(now);
  free(next);
  return result;
}

//> next: full
float *two_buffers_with_borders(int n, int steps) {
  if (n < 3)
    return NULL;
  float *now = calloc(n, sizeof *now), *next = malloc(n * sizeof *next);
  next[0] = next[n - 1] = 0;
  for (int step = 0; step < steps; step++) {
    for (int i = 1; i < n - 1; i++)
      next[i] = now[i - 1] + now[i + 1];
    float *old = now;
    now = next;
    next = old;
  }
  free(next);
  return now;
}
