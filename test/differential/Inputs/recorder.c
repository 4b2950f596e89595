// Runs generated programs and keeps a state for each byte of their one array.
// Reads lines of "program n m", and answers each with one line of JSON.
#include "recorded.h"
#undef for
#undef while
#undef memset
#undef abort
#undef observe

#include <setjmp.h>
#include <stdio.h>

enum { MAX_BYTES = 1 << 20, MAX_LINES = 1 << 16, DATA_LENGTH = 64 };
enum outcome { FINISHED, UNCOUNTED, TOO_LONG };
enum fault { MISSED, READ_UNWRITTEN, WRITTEN_TWICE, FAULTS };

long total;
static const struct program *current;
static jmp_buf escape;
static long size, steps;
static int is_allocated, is_outside, is_outside_row, is_consumed, is_written;
/// For each byte: the line that wrote it last, and whether it was read since.
static int writer[MAX_BYTES];
static char was_read[MAX_BYTES];
/// For each element: its faults in this run, and the runs that had each.
static char faults[MAX_BYTES][FAULTS], fault_runs[MAX_BYTES][FAULTS];
/// For each line: the last query in which what it stored was observable.
static int live_in[MAX_LINES], live[MAX_LINES], live_count, query;

static int is_padding(long byte) {
  return current->padding >> byte % current->element_size & 1;
}

static void observe(long byte) {
  int line = writer[byte];
  was_read[byte] = 1;
  if (line && !is_padding(byte) && live_in[line] != query) {
    live_in[line] = query;
    live[live_count++] = line;
  }
}

void *allocate(size_t bytes, int zeroing_line) {
  if (bytes > MAX_BYTES)
    longjmp(escape, (long)bytes < 0 ? UNCOUNTED : TOO_LONG);
  is_allocated = 1;
  size = bytes;
  steps = -10 * size;
  for (long byte = 0; byte < size; byte++) {
    writer[byte] = zeroing_line;
    was_read[byte] = 0;
    for (int fault = 0; fault < FAULTS; fault++)
      faults[byte][fault] = 0;
  }
  return (void *)ARRAY_ADDRESS;
}

/// Limits an access to the array. Other memory is far away from it.
static int clip(const void *start, size_t bytes, long *begin, long *end) {
  *begin = (size_t)start - ARRAY_ADDRESS;
  if (bytes > 2 * MAX_BYTES)
    longjmp(escape, TOO_LONG);
  if (bytes == 0 || *begin < -(1L << 42) || *begin > 1L << 42)
    return 0;
  *end = *begin + bytes;
  is_outside |= *begin < 0 || *end > size;
  *begin = *begin < 0 ? 0 : *begin;
  *end = *end > size ? size : *end;
  return 1;
}

void note_read(const void *start, size_t bytes) {
  long byte, end;
  if (!clip(start, bytes, &byte, &end))
    return;
  for (; byte < end; byte++) {
    if (!writer[byte] && current->is_fresh && !is_padding(byte))
      faults[byte / current->element_size][READ_UNWRITTEN] = 1;
    observe(byte);
  }
}

void note_write(const void *start, size_t bytes, int line) {
  long byte, end;
  if (!clip(start, bytes, &byte, &end))
    return;
  is_written = 1;
  for (; byte < end; byte++) {
    if (writer[byte] && !was_read[byte])
      faults[byte / current->element_size][WRITTEN_TWICE] = 1;
    writer[byte] = line;
    was_read[byte] = 0;
  }
}

void note_subscript(long index, size_t count) {
  is_outside_row |= (size_t)index >= count;
}

void consume(const void *array) {
  (void)array;
  is_consumed = 1;
  for (long byte = 0; byte < size; byte++)
    observe(byte);
}

void leave_uncounted(void) { longjmp(escape, UNCOUNTED); }

int step(void) {
  if (++steps > 20000)
    longjmp(escape, TOO_LONG);
  return 1;
}

/// Prints the elements that had the fault in all `runs`, as ranges.
static void print_certain(const char *key, enum fault fault, int runs) {
  long count = size / current->element_size;
  printf("\"%s\":[", key);
  for (long end = 0, ranges = 0; runs && end < count; end++) {
    long begin = end;
    while (end < count && fault_runs[end][fault] == runs)
      end++;
    if (end > begin)
      printf("%s[%ld,%ld]", ranges++ ? "," : "", begin, end);
  }
  printf("],");
}

static int kept;

static enum outcome run_once(long n, long m, unsigned data_set) {
  static int data[DATA_LENGTH];
  for (unsigned i = 0; i < DATA_LENGTH; i++)
    data[i] = data_set < 2 ? data_set : ((i + 1) * 2654435761u >> 13 ^ data_set) & 1;
  is_allocated = is_outside = is_consumed = 0;
  steps = 0;
  switch (setjmp(escape)) {
  case UNCOUNTED:
    return UNCOUNTED;
  case TOO_LONG:
    return TOO_LONG;
  }
  kept = current->run(n, m, data);
  return is_allocated ? FINISHED : UNCOUNTED;
}

static void answer(long n, long m) {
  int runs = 0, judged = 0, outside = 0, incomplete = 0, consumed = 0;
  int unsafe = 0, too_long = 0;
  is_outside_row = is_written = live_count = 0;
  query++;
  for (int data_set = 0; data_set < current->data_sets; data_set++) {
    enum outcome outcome = run_once(n, m, data_set);
    too_long |= outcome == TOO_LONG;
    unsafe |= is_outside;
    if (outcome != FINISHED)
      continue;
    int has_missed = 0;
    for (long byte = 0; byte < size; byte++) {
      if (kept)
        observe(byte);
      if (kept && !writer[byte] && !is_padding(byte))
        has_missed = faults[byte / current->element_size][MISSED] = 1;
    }
    for (long i = 0; i < size / current->element_size; i++)
      for (int fault = 0; fault < FAULTS; fault++)
        fault_runs[i][fault] = (runs ? fault_runs[i][fault] : 0) + faults[i][fault];
    runs++;
    judged += kept;
    outside += is_outside;
    incomplete += has_missed;
    consumed += is_consumed;
  }
  printf("{");
  print_certain("missed", MISSED, judged);
  print_certain("read_unwritten", READ_UNWRITTEN, runs);
  print_certain("written_twice", WRITTEN_TWICE, runs);
  printf("\"live_lines\":[");
  for (int i = 0; i < live_count; i++)
    printf("%s%d", i ? "," : "", live[i]);
  printf("],\"elements\":%ld,\"runs\":%d,\"judged\":%d,\"incomplete\":%d,"
         "\"outside\":%d,\"consumed\":%d,\"unsafe\":%d,\"outside_row\":%d,"
         "\"written\":%d,\"too_long\":%d}\n",
         runs ? size / current->element_size : 0, runs, judged, incomplete,
         outside, consumed, unsafe, is_outside_row, is_written, too_long);
}

int main(void) {
  long index, n, m;
  while (scanf("%ld %ld %ld", &index, &n, &m) == 3) {
    current = &programs[index];
    answer(n, m);
  }
  return 0;
}
