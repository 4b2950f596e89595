// What poisoned.c offers to the generated programs, and needs from them.
#include <stddef.h>

/// Reads the bytes.
void observe(const void *start, size_t bytes);
/// Keeps the array's address, for `peek` to read it later.
void publish(const void *array);
void peek(void);
/// Leaves by `longjmp`.
void maybe_leave(int leave);

struct subject {
  void *(*run)(long n, long m, const int *data, const char *source, void *output);
  void *global;
  int is_fresh, is_on_heap;
  /// Whether `source` may be the array itself.
  int may_overlap;
};
extern const struct subject subjects[];
