// RUN: %python %S/Inputs/expect.py %polycover %s
#include <alloca.h>
#include <emmintrin.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void show(const void *);

struct padded {
  char tag;
  int value;
};

//> out: full
struct padded *padding_does_not_count(int n) {
  struct padded *out = malloc(n * sizeof *out);
  for (int i = 0; i < n; i++) {
    out[i].tag = 1;
    out[i].value = 2;
  }
  return out;
}

//> out: full
//> local: full
struct padded *structs_are_copied(void) {
  struct padded local[2], *out = malloc(sizeof local);
  for (int i = 0; i < 2; i++) {
    local[i].tag = 1;
    local[i].value = 2;
  }
  out[0] = local[1];
  memcpy(out + 1, local, sizeof *out);
  return out;
}

struct flags {
  unsigned low : 4, high : 4;
};

//> out: full
struct flags *bit_fields(int n) {
  struct flags *out = malloc(n * sizeof *out);
  for (int i = 0; i < n; i++) {
    out[i].low = 1;
    out[i].high = 2;
  }
  return out;
}

struct packet {
  char tag;
  int count;
  short items[];
};

//> out: full
struct packet *flexible_array(int n) {
  if (n < 0)
    return NULL;
  struct packet *out = malloc(sizeof *out + n * sizeof(short));
  out->tag = 1;
  out->count = n;
  for (int i = 0; i < n; i++)
    out->items[i] = 0;
  return out;
}

//> out: partial gap
int *count_for_bytes(int n) {
  int *out = malloc(n * sizeof *out);
  memset(out, 0, n);
  return out;
}

//> out: conditional gap out-of-bounds
double *size_of_the_pointer(int n) {
  double *out = malloc(n * sizeof *out);
  memset(out, 0, sizeof(double *));
  return out;
}

//> out: full out-of-bounds
int *too_few_bytes(int n) {
  int *out = malloc(n);
  for (int i = 0; i < n; i++)
    out[i] = 0;
  return out;
}

//> out: conditional gap
uint8_t *words_into_bytes(size_t n) {
  uint8_t *out = malloc(n);
  for (size_t i = 0; i < n / 4; i++)
    ((uint32_t *)out)[i] = 0;
  return out;
}

//> out: full -overlap
uint32_t *halves_into_words(int n) {
  uint32_t *out = malloc(n * sizeof *out);
  for (int i = 0; i < 2 * n; i++)
    ((uint16_t *)out)[i] = 0;
  return out;
}

//> out: full overlap
float *last_vector_overlaps(int n) {
  if (n < 4)
    return NULL;
  float *out = aligned_alloc(16, n * sizeof *out);
  for (int i = 0; i + 4 <= n; i += 4)
    _mm_store_ps(out + i, _mm_setzero_ps());
  _mm_storeu_ps(out + n - 4, _mm_setzero_ps());
  return out;
}

//> out: partial gap
float *aligned_through_pointer(int n) {
  void *raw;
  if (posix_memalign(&raw, 64, n * sizeof(float)))
    return NULL;
  float *out = raw;
  for (int i = 1; i < n; i++)
    out[i] = 0;
  return out;
}

//> out: full dead-write
float *zeroed_in_vain(const float *in, int n) {
  float *out = calloc(n, sizeof *out);
  memcpy(out, in, n * sizeof *out);
  return out;
}

//> grown: full
int *grown_and_filled(int n) {
  int *first = malloc(n * sizeof *first);
  for (int i = 0; i < n; i++)
    first[i] = 0;
  int *grown = realloc(first, 2 * n * sizeof *first);
  for (int i = n; i < 2 * n; i++)
    grown[i] = 0;
  return grown;
}

//> shrunk: full
int *shrunk_without_fault(void) {
  int *first = malloc(8 * sizeof *first);
  memset(first, 0, 8 * sizeof *first);
  int *shrunk = realloc(first, 4 * sizeof *first);
  return shrunk;
}

//> grown: unknown reason=realloc
int *grown_from_elsewhere(int *old, int n) {
  int *grown = realloc(old, ((size_t)n + 1) * sizeof *old);
  grown[n] = 0;
  return grown;
}

//> line: partial gap
void on_the_stack(int n) {
  int *line = alloca(n * sizeof *line);
  for (int i = 1; i < n; i++)
    line[i] = 0;
  show(line);
}

//> copy: partial gap missed=1
char *lacks_the_terminator(const char *text) {
  size_t length = strlen(text);
  char *copy = malloc(length + 1);
  memcpy(copy, text, length);
  return copy;
}

//> memory: partial -gap
static void *checked_malloc(size_t bytes) {
  void *memory = malloc(bytes);
  if (!memory)
    abort();
  return memory;
}

static int smaller(int a, int b) { return a < b ? a : b; }

static void fill_row(short *row, int count) {
  for (int i = 0; i < count; i++)
    row[i] = 0;
}

//> out: conditional gap
short *through_helpers(int w, int h) {
  short *out = checked_malloc(sizeof(short) * w * h);
  for (int y = 0; y < h; y++)
    fill_row(out + y * w, smaller(w, 64));
  return out;
}

static void fill_halves(int *part, int n) {
  if (n == 1)
    *part = 0;
  if (n > 1) {
    fill_halves(part, n / 2);
    fill_halves(part + n / 2, n - n / 2);
  }
}

//> out: unknown reason=fill_halves
int *through_recursion(int n) {
  int *out = malloc(n * sizeof *out);
  fill_halves(out, n);
  return out;
}

static void apply(int *values, int n, void (*each)(int *)) {
  for (int i = 0; i < n; i++)
    each(values + i);
}

static void clear(int *value) { *value = 0; }

//> out: full
int *through_a_function_pointer(int n) {
  int *out = malloc(n * sizeof *out);
  apply(out, n, clear);
  return out;
}

struct vector {
  float *data;
  int size;
};

//> result.data: partial gap
struct vector in_a_returned_struct(int n) {
  struct vector result = {malloc(n * sizeof(float)), n};
  for (int i = 1; i < result.size; i++)
    result.data[i] = 0;
  return result;
}

struct rgb {
  char r, g, b;
};

// For n = 0 the loop starts at a third of 2^64.
//> out: full
struct rgb *start_wraps(size_t n) {
  struct rgb *out = calloc(n, sizeof *out);
  for (size_t i = 1 + (n - 1) / 3; i < n; i++)
    out[i].g = 1;
  return out;
}
