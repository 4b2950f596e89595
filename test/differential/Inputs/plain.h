// Gives the generated C programs their ordinary meaning.
#include <stdlib.h>
#include <string.h>

#define STORE(place, value) ((place) = (value))
#define LOAD(place) (place)
#define AT(array, row, column) array[row][column]
#define LOCAL(type, name, count) type name[count]
#define LOCAL2(type, name, rows, columns) type name[rows][columns]
#define GLOBAL(type, name, count) type name[count]
#define GLOBAL2(type, name, rows, columns) type name[rows][columns]
#define EXISTS(name, count)

void consume(const void *array);
extern long total;
