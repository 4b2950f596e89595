// Lengths that library functions measure or return.

// RUN: %python %S/Inputs/expect.py %polycover %s
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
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

//> out: full
char *known_not_to_be_empty(const char *text) {
  if (!text[0])
    return NULL;
  size_t n = strlen(text);
  char *out = malloc(n + 1);
  memcpy(out, text, n + 1);
  out[n - 1] = 0;
  return out;
}

//> out: full
char *as_much_as_was_read(FILE *file) {
  char in[8];
  size_t n = fread(in, 1, 8, file);
  char *out = malloc(n);
  for (size_t i = 0; i < 8 && i < n; i++)
    out[i] = in[i];
  return out;
}

//> out: unknown
char *recv_can_return_more(int socket, char *in) {
  char *out = malloc(8);
  if (recv(socket, in, 8, MSG_TRUNC) <= 8)
    memset(out, 0, 8);
  return out;
}

//> out: full -dead-write
char *errno_is_set_by_the_call(int file) {
  char *out = calloc(8, 1);
  int *error = &errno;
  *error = 0;
  write(file, "", 1);
  if (*error == 0)
    memset(out, 1, 8);
  return out;
}

//> out: full -dead-write
char *errno_may_be_the_argument(int file, int *error) {
  char *out = calloc(8, 1);
  *error = 0;
  write(file, "", 1);
  if (*error == 0)
    memset(out, 1, 8);
  return out;
}
