// Runs generated programs on poisoned memory. Reads lines of "program n m
// bytes", and answers each with a hash of all bytes that the program lets anyone see.
#include "poisoned.h"
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { POISON = 0x3b, BUFFER = 1 << 14, DATA_LENGTH = 64 };

long total;
static unsigned long hash;
static jmp_buf escape;
static const void *known;
static size_t known_bytes, array_bytes;
static void *allocation;

void *__real_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t size);
void __real_free(void *pointer);

void *__wrap_malloc(size_t bytes) {
  return allocation = memset(__real_malloc(bytes), POISON, bytes);
}
void *__wrap_calloc(size_t count, size_t size) {
  return allocation = __real_calloc(count, size);
}
void __wrap_free(void *pointer) { (void)pointer; }
void __wrap_abort(void) { longjmp(escape, 1); }

void observe(const void *start, size_t bytes) {
  for (size_t i = 0; i < bytes; i++)
    hash = hash * 1099511628211u + ((const unsigned char *)start)[i];
}

void consume(const void *array) { observe(array, array_bytes); }

void publish(const void *array) {
  known = array;
  known_bytes = array_bytes;
}

void peek(void) { observe(known, known_bytes); }

void maybe_leave(int leave) {
  if (leave)
    longjmp(escape, 1);
}

__attribute__((noinline)) static void poison_stack(void) {
  char space[BUFFER];
  memset(space, POISON, sizeof space);
  __asm__ volatile("" : : "r"(space) : "memory");
}

static void run(const struct subject *subject, long n, long m, unsigned data_set,
                int overlaps) {
  static _Alignas(16) char source[BUFFER], output[BUFFER];
  static int data[DATA_LENGTH];
  for (unsigned i = 0; i < DATA_LENGTH; i++)
    data[i] = data_set < 2 ? data_set : ((i + 1) * 2654435761u >> 13 ^ data_set) & 1;
  for (size_t i = 0; i <= array_bytes; i++)
    source[i] = 0x20 + i % 31;
  char *outlives = subject->global ? subject->global : output;
  memset(outlives, POISON, array_bytes);
  known_bytes = total = 0;
  if (!subject->is_fresh)
    publish(outlives);
  poison_stack();
  if (!setjmp(escape)) {
    void *result = subject->run(n, m, data, overlaps ? outlives : source, output);
    if (result)
      consume(result);
  }
  observe(outlives, array_bytes);
  observe(source, array_bytes);
  observe(&total, sizeof total);
  if (subject->is_on_heap)
    peek();
  __real_free(allocation);
  allocation = NULL;
}

int main(void) {
  long index, n, m;
  while (scanf("%ld %ld %ld %zu", &index, &n, &m, &array_bytes) == 4) {
    hash = 0;
    for (unsigned data_set = 0; data_set < 4; data_set++)
      for (int overlaps = 0; overlaps <= subjects[index].may_overlap; overlaps++)
        run(&subjects[index], n, m, data_set, overlaps && array_bytes);
    printf("%lx\n", hash);
  }
  return 0;
}
