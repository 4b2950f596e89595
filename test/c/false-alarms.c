// Correct code that gets no warning, each beside the fault that resembles it.

// RUN: %python %S/Inputs/expect.py %polycover %s
#include <assert.h>
#include <stdlib.h>
#include <string.h>

static const int Table[8] = {1};

//> Table: read-only
static int kept_in_range(int i) { return Table[i]; }

//> Table: read-only out-of-bounds
static int one_too_far(int i) { return Table[i]; }

//> Table: read-only out-of-bounds
static int given_any_input(int i) { return Table[i]; }

//> Table: read-only out-of-bounds
static int wrong_for_all(int i) { return Table[i * 0 + 8]; }

//> Table: read-only out-of-bounds
static int called_through_a_pointer(int i) { return Table[i]; }
int (*Lookup)(int) = called_through_a_pointer;

static int middleman(int i) { return kept_in_range(i + 1); }

int callers(const unsigned char *input, int n) {
  int sum = kept_in_range(input[0] & 7) + given_any_input(input[1]);
  for (int i = 0; i < 7; i++)
    sum += middleman(i) + one_too_far(i + 2);
  assert(n >= 0 && n < 8);
  return sum + kept_in_range(n) + wrong_for_all(middleman(0));
}

//> out: partial
float *only_allocates(int n) {
  float *out = malloc(n * sizeof *out);
  return out;
}

//> out: partial gap
float *fills_the_wrong_one(float *in, int n) {
  float *out = malloc(n * sizeof *out);
  memset(in, 0, n * sizeof *in);
  return out;
}

struct holder { int *data; };

//> h->data: conditional
int reports_an_error(struct holder *h, int n, int mode) {
  h->data = malloc(n * sizeof(int));
  if (mode != 1)
    return -1;
  for (int i = 0; i < n; i++)
    h->data[i] = i;
  return 0;
}

//> h->data: conditional gap
int reports_success_too_early(struct holder *h, int n, int mode) {
  h->data = malloc(n * sizeof(int));
  if (mode != 1)
    return 0;
  for (int i = 0; i < n; i++)
    h->data[i] = i;
  return 1;
}

int is_supported(int);

//> out: unknown
float *size_is_checked_elsewhere(int n) {
  if (!is_supported(n))
    return NULL;
  float *out = malloc(n * sizeof *out);
  for (int i = 0; i + 1 < n; i += 2)
    out[i] = out[i + 1] = 0;
  return out;
}

struct value { int tag; union { int small; double large; } as; };

//> out: partial
struct value *one_member_of_a_union(int n) {
  struct value *out = malloc(n * sizeof *out);
  for (int i = 0; i < n; i++)
    out[i].tag = out[i].as.small = 0;
  return out;
}

//> out: partial gap
struct value *first_union_skipped(int n) {
  struct value *out = malloc(n * sizeof *out);
  for (int i = 1; i < n; i++)
    out[i].tag = out[i].as.small = 0;
  return out;
}

//> out: full
float *tests_of_one_float(int n, float gain) {
  float *out = malloc(n * sizeof *out);
  if (gain == 0)
    memset(out, 0, n * sizeof *out);
  if (gain != 0)
    for (int i = 0; i < n; i++)
      out[i] = gain;
  return out;
}

// Neither holds for a NaN.
//> out: unknown
float *tests_that_leave_a_hole(int n, float gain) {
  float *out = malloc(n * sizeof *out);
  if (gain < 1)
    memset(out, 0, n * sizeof *out);
  if (gain >= 1)
    for (int i = 0; i < n; i++)
      out[i] = gain;
  return out;
}

// A witness needs a size that can occur.

//> out: full
char *up_to_the_colon(const char *text) {
  const char *end = strchr(text, ':');
  if (!end)
    return NULL;
  size_t n = end - text;
  char *out = malloc(n + 1);
  memcpy(out, text, n);
  out[n] = 0;
  return out;
}

//> out: full
char *random_length(void) {
  int n = rand() % 16;
  char *out = malloc(n + 1);
  memset(out, 1, n);
  out[n] = 0;
  return out;
}

//> out: full
char *from_a_checked_float(float seconds) {
  if (seconds < 1)
    return NULL;
  int n = seconds;
  char *out = calloc(n, 1);
  out[0] = 1;
  return out;
}

//> out: full out-of-bounds
char *from_any_float(float seconds) {
  int n = seconds * 8;
  char *out = calloc(n, 1);
  out[0] = 1;
  return out;
}

//> out: full
char *parsed_twice(const char *text) {
  if (atoi(text) < 1)
    return NULL;
  char *out = calloc(atoi(text), 1);
  out[0] = 1;
  return out;
}

//> out: full out-of-bounds
char *parsed_once(const char *text) {
  char *out = calloc(atoi(text), 1);
  out[0] = 1;
  return out;
}

//> Table: read-only
int guarded_by_abs(int step) { return abs(step) > 3 ? 0 : Table[step + 3]; }

enum side { Left, Right, Outside = 8 };
enum corner { First, Last = 7 };

//> Table: read-only
int by_enumerator(enum corner which) { return Table[which]; }

//> Table: read-only out-of-bounds
int by_one_enumerator_too_large(enum side which) { return Table[which]; }
