// Messages use the source's names, and point at the statement.

// RUN: %exits 1 %polycover %s | FileCheck %s
#include <stdlib.h>

struct particle { struct { float x, y; } at; float mass; int id; };

struct particle *fields(int n) {
  struct particle *all = malloc(n * sizeof *all);
  if (!all)
    return NULL;
  for (int i = 0; i < n; i++)
    all[i].at.x = all[i].id = 0;
  // CHECK: names.c:[[@LINE+2]]:3: warning: {{.*}} nothing writes all[0].at.y when n = 1
  // CHECK: note: the fields that are not written are 'at.y', 'mass'
  return all;
}

struct list { int count, capacity; short items[]; };

// CHECK: warning: {{.*}} nothing writes list->capacity
struct list *header(int n) {
  struct list *list = malloc(sizeof *list + n * sizeof(short));
  list->count = 0;
  return list;
}

// CHECK: warning: 'store' writes byte 1 of counted, past the end
void size_in_elements(int n) {
  int *counted = malloc(n);
  if (n > 0)
    counted[0] = 0;
  free(counted);
}

// CHECK: warning: {{.*}} nothing writes table[0] when {{.*}}power_of_two = 1
int *shifted(int bits) {
  int *table = malloc((1 << bits) * sizeof *table);
  for (int i = 1; i < 1 << bits; i++)
    table[i] = 0;
  return table;
}

struct pair { int _key, value; };
struct pairs { struct pair *_all; };

// CHECK: warning: {{.*}} nothing writes to->_all[0].value
void keys_that_may_be_set(struct pairs *to, const int *keys, int n) {
  to->_all = malloc(n * sizeof *to->_all);
  for (int i = 0; i < n; i++)
    if (keys[i])
      to->_all[i]._key = keys[i];
}
