// Makes the generated C programs report their accesses instead of making them.
// No branch depends on an array's contents, so the array needs no memory.
#include <stddef.h>

struct program {
  /// Returns whether it kept its array rather than abandon it.
  int (*run)(long n, long m, const int *data);
  int element_size;
  unsigned padding; ///< One bit for each byte of an element.
  int is_fresh, data_sets;
};
extern const struct program programs[];

void *allocate(size_t bytes, int zeroing_line);
void note_read(const void *start, size_t bytes);
void note_write(const void *start, size_t bytes, int line);
void note_subscript(long index, size_t count);
void consume(const void *array);
void leave_uncounted(void);
int step(void);
extern long total;

#define ARRAY_ADDRESS ((size_t)1 << 44)

#define STORE(place, value) \
  ((void)(value), note_write(&(place), sizeof(place), __LINE__))
#define LOAD(place) (note_read(&(place), sizeof(place)), 0)
#define AT(array, row, column)                                          \
  (*(note_subscript(column, sizeof array[0] / sizeof array[0][0]), \
     &array[row][column]))
#define LOCAL(type, name, count) \
  type *name = allocate((count) * sizeof(type), 0)
#define LOCAL2(type, name, rows, columns) \
  type(*name)[columns] = allocate((rows) * sizeof *name, 0)
#define GLOBAL(type, name, count) type *name = (type *)ARRAY_ADDRESS
#define GLOBAL2(type, name, rows, columns) \
  type(*name)[columns] = (void *)ARRAY_ADDRESS
#define EXISTS(name, count) allocate((count) * sizeof *name, 0)

#define malloc(bytes) allocate(bytes, 0)
#define calloc(count, size) allocate((count) * (size), __LINE__)
#define free(pointer)
#define abort leave_uncounted
#define memset(to, value, bytes) note_write(to, bytes, __LINE__)
#define memcpy(to, from, bytes) \
  (note_read(from, bytes), note_write(to, bytes, __LINE__))

// The dead-fill tests record their programs only to learn which sizes are safe.
#define observe(start, bytes)
#define publish(array)
#define peek()
#define maybe_leave(leave)

#define for(...) for (__VA_ARGS__) if (step())
#define while(condition) while (step() && (condition))
