// Prints the CPU time of a kernel's fastest call, and a hash of its output.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void concatenate(float *, const float *, const float *, long, long, long);
void pad(float *, const float *, long, long);
void im2col(float *, const float *, long, long);
void pack(float *, const float *, long);
void transpose(float *, const float *, long);
void convert(float *, const unsigned char *, long);

/// Each output has about 64 MiB, which no cache holds.
enum { ELEMENTS = 17 << 20, CALLS = 6 };

static void call(const char *kernel, float *out, const float *in) {
  if (!strcmp(kernel, "concatenate"))
    concatenate(out, in, in + 8192 * 1536, 8192, 1536, 512);
  else if (!strcmp(kernel, "pad"))
    pad(out, in, 4096, 4096);
  else if (!strcmp(kernel, "im2col"))
    im2col(out, in, 1360, 1360);
  else if (!strcmp(kernel, "pack"))
    pack(out, in, 65531);
  else if (!strcmp(kernel, "transpose"))
    transpose(out, in, 2000 * 2000);
  else if (!strcmp(kernel, "convert"))
    convert(out, (const unsigned char *)in, 16000005);
  else
    exit(2);
}

int main(int argc, char **argv) {
  float *in = malloc(ELEMENTS * sizeof *in), *out = malloc(ELEMENTS * sizeof *out);
  if (argc != 2 || !in || !out)
    return 2;
  for (long i = 0; i < ELEMENTS; i++) {
    in[i] = i % 1009;
    out[i] = -1;
  }
  double fastest = 1e9;
  for (int i = 0; i < CALLS; i++) {
    clock_t start = clock();
    call(argv[1], out, in);
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    fastest = seconds < fastest ? seconds : fastest;
  }
  unsigned long hash = 0;
  for (long i = 0; i < ELEMENTS; i++)
    hash = hash * 31 + (long)(out[i] * 255);
  printf("%f %lx\n", fastest, hash);
  return 0;
}
