// RUN: %python %S/Inputs/expect.py %polycover %s
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define NEW(n) malloc((n) * sizeof(float))
#define MIN(a, b) ((a) < (b) ? (a) : (b))

//> out: full -overlap -dead-write
float *downward(int n) {
  float *out = NEW(n);
  for (int i = n - 1; i >= 0; i--)
    out[i] = 0;
  return out;
}

//> out: full -overlap
float *downward_unsigned(size_t n) {
  float *out = NEW(n);
  for (size_t i = n; i-- > 0;)
    out[i] = 0;
  return out;
}

//> out: full -overlap
float *count_to_zero(unsigned n) {
  float *out = NEW(n), *p = out;
  while (n--)
    *p++ = 0;
  return out;
}

//> out: partial gap missed=1
float *predecrement(size_t n) {
  if (!n)
    return NULL;
  float *out = NEW(n), *p = out;
  while (--n)
    *p++ = 0;
  return out;
}

//> out: full -overlap
float *pointer_to_end(int n) {
  float *out = NEW(n);
  for (float *p = out, *end = out + n; p != end; ++p)
    *p = 0;
  return out;
}

//> out: partial gap missed=1
float *pointer_down(int n) {
  float *out = NEW(n);
  for (float *p = out + n - 1; p > out; --p)
    *p = 0;
  return out;
}

//> out: full out-of-bounds
float *one_too_far(int n) {
  float *out = NEW(n);
  for (int i = 0; i <= n; i++)
    out[i] = 0;
  return out;
}

//> out: full out-of-bounds
float *do_while_on_nothing(int n) {
  float *out = NEW(n);
  int i = 0;
  do
    out[i] = 0;
  while (++i < n);
  return out;
}

//> out: conditional gap
//> out [n=13]: partial gap missed=5
float *masked_bound(const float *in, size_t n) {
  float *out = NEW(n);
  for (size_t i = 0; i < (n & ~(size_t)7); i += 8)
    for (int k = 0; k < 8; k++)
      out[i + k] = in[i + k];
  return out;
}

//> out: full -overlap
float *masked_bound_with_tail(const float *in, int n) {
  float *out = NEW(n);
  int i = 0;
  for (; i < (n & ~7); i += 8)
    memcpy(out + i, in + i, 8 * sizeof *out);
  for (; i < n; i++)
    out[i] = in[i];
  return out;
}

//> out: full -overlap
float *three_widths(size_t n) {
  float *out = NEW(n);
  size_t i = 0;
  for (; i + 16 <= n; i += 16)
    memset(out + i, 0, 64);
  for (; i + 4 <= n; i += 4)
    memset(out + i, 0, 16);
  for (; i < n; i++)
    out[i] = 0;
  return out;
}

//> out: full -overlap
float *remainder_first(int n) {
  float *out = NEW(n), *p = out;
  for (int r = n % 3; r; r--)
    *p++ = 0;
  for (int q = n / 3; q > 0; q--, p += 3)
    p[0] = p[1] = p[2] = 1;
  return out;
}

//> out: full -overlap
float *tail_by_bits(unsigned n) {
  float *out = NEW(n), *p = out;
  for (; n >= 4; n -= 4, p += 4)
    p[0] = p[1] = p[2] = p[3] = 1;
  if (n & 2) {
    p[0] = p[1] = 1;
    p += 2;
  }
  if (n & 1)
    *p = 1;
  return out;
}

//> out: conditional gap
float *mirror_skips_middle(int n) {
  float *out = NEW(n);
  for (int i = 0, j = n - 1; i < j; i++, j--)
    out[i] = out[j] = 1;
  return out;
}

//> out: full overlap
float *mirror(int n) {
  float *out = NEW(n);
  for (int i = 0; i < (n + 1) / 2; i++) {
    out[i] = 1;
    out[n - 1 - i] = 1;
  }
  return out;
}

//> out: full -overlap
float *even_then_odd(int n) {
  float *out = NEW(n);
  for (int i = 0; i < n; i++) {
    if (i % 2)
      continue;
    out[i] = 0;
  }
  for (int i = 1; i < n; i += 2)
    out[i] = 1;
  return out;
}

//> out: conditional gap
float *break_at_limit(int n) {
  float *out = NEW(n);
  for (int i = 0;; i++) {
    if (i == n || i == 100)
      break;
    out[i] = 0;
  }
  return out;
}

//> out: full -overlap
float *chunks(const float *in, size_t n) {
  float *out = NEW(n);
  for (size_t at = 0; at < n; at += 64)
    memcpy(out + at, in + at, MIN(64, n - at) * sizeof *out);
  return out;
}

//> out: full -overlap
float *chunks_by_what_is_left(const float *in, size_t n) {
  float *out = NEW(n), *p = out;
  for (size_t left = n; left > 0;) {
    size_t step = MIN(left, 64);
    memcpy(p, in, step * sizeof *out);
    p += step;
    left -= step;
  }
  return out;
}

//> out: full -overlap
float *running_index(int n) {
  float *out = NEW(3 * n);
  int at = 0;
  for (int i = 0; i < n; i++)
    for (int c = 0; c < 3; c++)
      out[at++] = c;
  return out;
}

//> out: full -overlap
float *bit_index(void) {
  float *out = NEW(64);
  for (unsigned y = 0; y < 8; y++)
    for (unsigned x = 0; x < 8; x++)
      out[y << 3 | (x ^ 1)] = 0;
  return out;
}

//> out: conditional gap overlap
float *ring_mask(int n) {
  float *out = NEW(n);
  for (int i = 0; i < n; i++)
    out[i & 15] = 0;
  return out;
}

//> out: conditional gap
float *narrow_count(int n) {
  float *out = NEW(n);
  uint16_t count = n;
  for (int i = 0; i < count; i++)
    out[i] = 0;
  return out;
}

//> out: full
float *unsigned_stride(unsigned n) {
  float *out = NEW(n);
  for (unsigned i = 0; i < n; i += 2) {
    out[i] = 0;
    if (i + 1 < n)
      out[i + 1] = 0;
  }
  return out;
}

//> out: full out-of-bounds
float *unsigned_bound_wraps(size_t n) {
  float *out = NEW(n);
  for (size_t i = 0; i < n - 1; i++)
    out[i] = 0;
  if (n)
    out[n - 1] = 0;
  return out;
}

//> out: full -overlap
float *with_goto(int n) {
  float *out = NEW(n);
  int i = 0;
again:
  if (i < n) {
    out[i++] = 0;
    goto again;
  }
  return out;
}

// It writes two elements even if there are none.
//> out: full out-of-bounds -dead-write
float *duffs_device(int n) {
  float *out = NEW(n), *p = out;
  int rounds = (n + 1) / 2;
  switch (n % 2) {
  case 0:
    do {
      *p++ = 0;
    case 1:
      *p++ = 0;
    } while (--rounds > 0);
  }
  return out;
}

//> out: unknown "reason=fixed step"
float *doubling(int n) {
  float *out = NEW(n);
  for (int i = 1; i < n; i *= 2)
    out[i] = 0;
  
  return out;
}

//> out: partial uninitialized-read gap
float *prefix_sums(const float *in, int n) {
  float *out = NEW(n);
  for (int i = 1; i < n; i++)
    out[i] = out[i - 1] + in[i];
  return out;
}

//> out: conditional gap
float *four_equal_parts(int n) {
  float *out = NEW(n);
  int size = n / 4;
  for (int part = 0; part < 4; part++)
    for (int i = part * size; i < (part + 1) * size; i++)
      out[i] = 0;
  return out;
}

//> out: full -overlap
float *rotated(int n, int by) {
  if (by < 0 || by >= n)
    return NULL;
  float *out = NEW(n);
  for (int i = 0; i < n; i++)
    out[(i + by) % n] = i;
  return out;
}

//> out: full -overlap
float *one_step_behind(int n) {
  float *out = NEW(n);
  for (int i = 1, before = 0; i <= n; before = i++)
    out[before] = 0;
  return out;
}

//> out: full
float *unsigned_tiles(unsigned n) {
  float *out = NEW(n);
  for (unsigned i = 0; i < n; i += 4)
    memset(out + i, 0, MIN(4, n - i) * sizeof *out);
  return out;
}

// The loop never ends for more than 255 elements.
//> out: unknown
float *counter_too_narrow(int n) {
  float *out = NEW(n);
  for (uint8_t i = 0; i < n; i++)
    out[i] = 0;
  return out;
}

//> out: full
char *size_rounded_up(size_t n) {
  char *out = malloc((n + 2) / 3 * 4), *p = out;
  for (size_t i = 0; i < n; i += 3, p += 4)
    memset(p, 0, 4);
  return out;
}
