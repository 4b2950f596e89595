// RUN: %python %S/Inputs/expect.py %polycover %s --target=x86_64-linux-gnu -ffreestanding -mavx512f
#include <immintrin.h>

#define NEW(n) __builtin_malloc((n) * sizeof(float))

//> out: full -overlap
float *tail_by_bits(int n) {
  float *out = NEW(n);
  for (int i = 0; i < n; i += 16)
    _mm512_mask_storeu_ps(out + i, n - i < 16 ? (1 << (n - i)) - 1 : 0xffff,
                          _mm512_setzero_ps());
  return out;
}

//> out: conditional gap
float *tail_one_lane_short(int n) {
  float *out = NEW(n);
  int i = 0;
  for (; i + 16 <= n; i += 16)
    _mm512_storeu_ps(out + i, _mm512_setzero_ps());
  if (i < n)
    _mm512_mask_storeu_ps(out + i, 0x7fff >> (16 - (n - i)), _mm512_setzero_ps());
  return out;
}

//> out: full out-of-bounds
float *tail_by_comparison_one_too_long(int n) {
  float *out = NEW(n);
  __m256i lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
  for (int i = 0; i < n; i += 8)
    _mm256_maskstore_ps(out + i,
                        _mm256_cmpgt_epi32(_mm256_set1_epi32(n - i + 1), lanes),
                        _mm256_setzero_ps());
  return out;
}

//> out: unknown reason=mask
float *mask_from_data(const unsigned short *masks) {
  float *out = NEW(16);
  _mm512_mask_storeu_ps(out, *masks, _mm512_setzero_ps());
  return out;
}
