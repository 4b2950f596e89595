// Lengths that library functions measure or return.

// RUN: %python %S/Inputs/expect.py %polycover %s
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

//> out: full
char *duplicate(const char *text) {
  char *out = malloc(strlen(text) + 1);
  return strcpy(out, text);
}

//> out: full out-of-bounds
char *no_room_for_the_terminator(const char *text) {
  char *out = malloc(strlen(text));
  strcpy(out, text);
  return out;
}

//> out: unknown reason=strcpy
char *shortened_in_between(char *text) {
  char *out = malloc(strlen(text) + 1);
  text[1] = 0;
  strcpy(out, text);
  return out;
}

//> out: partial gap missed=1
char *measured_twice(const char *text) {
  char *out = malloc(strlen(text) + 1);
  memcpy(out, text, strlen(text));
  return out;
}

//> out: full
float *read_in_full(FILE *file, size_t n) {
  float *out = malloc(n * sizeof *out);
  if (fread(out, sizeof *out, n, file) < n) {
    free(out);
    return NULL;
  }
  return out;
}

//> out: unknown reason=fread
float *read_in_part(FILE *file, size_t n) {
  float *out = malloc(n * sizeof *out);
  if (fread(out, sizeof *out, n, file) == 0) {
    free(out);
    return NULL;
  }
  return out;
}

//> out: full
char *read_and_pad(int file, int n) {
  char *out = malloc(n);
  long got = read(file, out, n);
  if (got < 0)
    got = 0;
  memset(out + got, 0, n - got);
  return out;
}
