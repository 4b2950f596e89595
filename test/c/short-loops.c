// What is irregular in a loop of fixed length is decided iteration by iteration.

// RUN: %python %S/Inputs/expect.py %polycover %s
#include <stdlib.h>
#include <string.h>

void use(const float *);

static const unsigned char Order[6] = {0, 3, 1, 4, 2, 5};
static unsigned char Twice[6] = {0, 3, 1, 3, 2, 5};
unsigned char Changeable[6] = {0, 3, 1, 4, 2, 5};

//> out: full -overlap
void by_table(const float *in) {
  float out[6];
  for (int i = 0; i < 6; i++)
    out[Order[i]] = in[i];
  use(out);
}

// The store is not dead, although one of its iterations is.
//> out: partial gap overlap missed=1 -dead-write
void by_table_with_a_typo(const float *in) {
  float out[6];
  for (int i = 0; i < 6; i++)
    out[Twice[i]] = in[i];
  use(out);
}

//> out: unknown reason=data
void by_table_that_others_can_change(const float *in) {
  float out[6];
  for (int i = 0; i < 6; i++)
    out[Changeable[i]] = in[i];
  use(out);
}

//> out: full
void by_local_table(const float *in) {
  float out[4];
  int order[4] = {2, 0, 3, 1};
  for (int i = 0; i < 4; i++)
    out[order[i]] = in[i];
  use(out);
}

//> out: partial gap missed=1
void by_local_table_that_is_changed(const float *in) {
  float out[4];
  int order[4];
  for (int i = 0; i < 4; i++)
    order[i] = 3 - i;
  order[2] = 0;
  for (int i = 0; i < 4; i++)
    out[order[i]] = in[i];
  use(out);
}

//> out: full -overlap
void bits_reversed(const float *in) {
  float out[64];
  for (int i = 0; i < 64; i++) {
    int reversed = 0;
    for (int bit = 0; bit < 6; bit++)
      reversed = reversed << 1 | (i >> bit & 1);
    out[reversed] = in[i];
  }
  use(out);
}

//> out: partial gap missed=32
void one_stage_short(void) {
  float out[64];
  out[0] = 0;
  for (int length = 1; length < 32; length *= 2)
    for (int i = 0; i < length; i++)
      out[length + i] = 1;
  use(out);
}

//> out: partial gap
char *planes_in_a_table(int n) {
  char *out = malloc(3 * (size_t)n);
  char *plane[3] = {out, out + n, out + 2 * (size_t)n};
  for (int i = 0; i < 2; i++)
    memset(plane[i], 0, n);
  return out;
}

// Each iteration has an array of its own, and writes half of it.
//> out: unknown
void declared_in_the_loop(void) {
  for (int half = 0; half < 2; half++) {
    float out[6];
    for (int i = 0; i < 3; i++)
      out[Order[3 * half + i]] = 1;
    use(out);
  }
}
