// RUN: %python %S/Inputs/expect.py %polycover %s
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NEW(n) malloc((n) * sizeof(float))

void show(const float *);
void show_some(const float *, int count);
void change(float *);
int check(int);
void tick(void);

//> out: full -overlap -dead-write
float *both_arms(const float *in, int n) {
  float *out = NEW(n);
  for (int i = 0; i < n; i++)
    if (in[i] > 0)
      out[i] = expf(in[i]);
    else if (in[i] < -1)
      out[i] = -1;
    else
      out[i] = 0;
  return out;
}

//> out: unknown "reason=line 33"
float *switch_lacks_default(const int *in, int n) {
  float *out = NEW(n);
  for (int i = 0; i < n; i++)
    switch (in[i]) {
    case 0:
      out[i] = 0;
      break;
    case 1:
      out[i] = 1;
    }
  return out;
}

//> out: full
float *switch_on_two_bits(const int *in, int n) {
  float *out = NEW(n);
  for (int i = 0; i < n; i++)
    switch (in[i] & 3) {
    case 0:
      out[i] = 0;
      break;
    case 1:
    case 2:
      out[i] = 1;
      break;
    case 3:
      out[i] = 2;
    }
  return out;
}

//> out: partial gap
float *both_arms_skip_the_first(const float *in, int n) {
  float *out = NEW(n);
  for (int i = 1; i < n; i++) {
    if (in[i] > 0) {
      out[i] = 1;
      continue;
    }
    out[i] = 0;
  }
  return out;
}

//> out: full -overlap
char *copy_then_pad(const char *in, int n) {
  char *out = malloc(n);
  int i = 0;
  for (; i < n && in[i]; i++)
    out[i] = in[i];
  for (; i < n; i++)
    out[i] = 0;
  return out;
}

//> out: unknown
float *stops_on_data(const float *in, int n) {
  float *out = NEW(n);
  for (int i = 0; i < n; i++) {
    if (in[i] < 0)
      break;
    out[i] = in[i];
  }
  return out;
}

//> out: unknown
float *scatter(const int *to, int n) {
  float *out = NEW(n);
  for (int i = 0; i < n; i++)
    out[to[i]] = i;
  return out;
}

//> out: full -dead-write
//> bins: full -dead-write -overlap
int *histogram(const unsigned char *in, int n) {
  int bins[256] = {0};
  int *out = calloc(256, sizeof *out);
  for (int i = 0; i < n; i++) {
    bins[in[i]]++;
    out[in[i]] = bins[in[i]];
  }
  return out;
}

//> out: unknown
float *compact(const float *in, int n) {
  float *out = NEW(n);
  for (int i = 0, kept = 0; i < n; i++)
    if (in[i] > 0)
      out[kept++] = in[i];
  return out;
}

//> out: full
//> scratch: full
float *goto_cleanup(const float *in, int w, int h) {
  float *out = NULL, *scratch = NEW(w);
  if (!scratch)
    goto fail;
  memset(scratch, 0, w * sizeof *scratch);
  out = malloc(sizeof(float) * w * h);
  if (!out)
    goto fail;
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float value = in[y * w + x];
      if (value < 0)
        goto fail;
      out[y * w + x] = value + scratch[x];
    }
  free(scratch);
  return out;
fail:
  free(scratch);
  free(out);
  return NULL;
}

//> out: partial gap
int through_out_pointer(float **result, int n) {
  float *out = NEW(n);
  if (!out)
    return -1;
  for (int i = 1; i < n; i++) {
    if (check(i)) {
      free(out);
      return -1;
    }
    out[i] = 0;
  }
  *result = out;
  return 0;
}

//> out: conditional gap
float *early_return(int n) {
  float *out = NEW(n);
  if (n < 4)
    return out;
  memset(out, 0, n * sizeof *out);
  return out;
}

//> out: full
float *refuses_odd_sizes(int n) {
  float *out = NEW(n);
  if (n % 2) {
    free(out);
    return NULL;
  }
  for (int i = 0; i < n / 2; i++)
    out[2 * i] = out[2 * i + 1] = 0;
  return out;
}

//> out: full
float *asserts_a_multiple(int n) {
  float *out = NEW(n);
  assert(n % 4 == 0);
  for (int i = 0; i < n; i += 4)
    memset(out + i, 0, 16);
  return out;
}

// Only powers of two get past the guard, and all but 1 and 2 are covered.
//> out: unknown
float *guard_is_not_affine(int n) {
  if (n < 4 || (n & (n - 1)))
    return NULL;
  float *out = NEW(n);
  for (int i = 0; i < n / 4; i++)
    memset(out + 4 * i, 0, 16);
  return out;
}

//> out: partial gap
float *guard_on_data(const float *in, int n) {
  if (!in || in[0] != 42)
    return NULL;
  float *out = NEW(n);
  for (int i = 1; i < n; i++)
    out[i] = 0;
  return out;
}

struct image {
  int w, h;
  unsigned char *pixels;
};

//> img->pixels: full rank=2
void sizes_in_fields(struct image *img) {
  img->pixels = malloc((size_t)img->w * img->h);
  for (int y = 0; y < img->h; y++)
    for (int x = 0; x < img->w; x++)
      img->pixels[y * img->w + x] = 0;
}

//> out: unknown
float *size_may_change(const int *n) {
  float *out = NEW(*n);
  tick();
  for (int i = 0; i < *n; i++)
    out[i] = 0;
  return out;
}

//> line: partial -gap
void shows_what_is_written(int n) {
  float line[16];
  if (n < 0 || n > 8)
    return;
  for (int i = 0; i < n; i++)
    line[i] = 0;
  show_some(line, n);
}

//> line: partial gap
void shows_one_too_many(void) {
  float line[16];
  for (int i = 0; i < 8; i++)
    line[i] = 0;
  show_some(line, 9);
}

//> line: unknown reason='change'
//> other: full
void one_call_spoils_one_array(void) {
  float line[4], other[4];
  change(line);
  for (int i = 0; i < 4; i++)
    other[i] = line[i];
  show(other);
}

//> record: partial uninitialized-read
void written_to_a_file(FILE *file) {
  char record[8];
  memcpy(record, "abcd", 4);
  fwrite(record, 1, sizeof record, file);
}

//> text: partial
void string_is_printed(void) {
  char text[32];
  strcpy(text, "abc");
  printf("%s\n", text);
}

void log_text(const char *);

//> text: partial -gap
//> unended: partial gap
void strings_end_at_their_terminator(void) {
  char text[32], unended[32];
  strcpy(text, "ab");
  memcpy(unended, "ab", 2);
  log_text(text);
  log_text(unended);
}

//> a: conditional gap
//> b: conditional gap
void pointer_chosen_by_size(int n) {
  float a[4], b[4];
  memset(n > 0 ? a : b, 0, sizeof a);
  show(a);
  show(b);
}

//> line: unknown
float through_a_table(int n) {
  float line[4];
  float *rows[2] = {line, line + 2};
  rows[n & 1][0] = 1;
  return line[0];
}

//> line: full -dead-write
float read_on_the_error_path(const float *in) {
  float line[4] = {0};
  if (in[0] < 0)
    return line[1];
  for (int i = 0; i < 4; i++)
    line[i] = in[i];
  return line[2];
}

static void require_even(int n, ...) {
  if (n % 2)
    abort();
}

// The callee is not followed, so no odd size is known to get past it.
//> out: unknown
float *callee_may_refuse(int n) {
  require_even(n);
  float *out = NEW(n);
  memset(out, 0, n / 2 * 8);
  return out;
}
