//===- mlir_recorder.c - The run-time side of the MLIR differential tests -===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Addresses come from the descriptors that MLIR's own lowering has computed.
// Each function prints one line, which mlir_support/oracle.py reads.
//
//===----------------------------------------------------------------------===//

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)

struct Descriptor {
  char *Allocated, *Aligned;
  int64_t Offset;
  /// The sizes, then the strides.
  int64_t Numbers[];
};

enum { FloatSize = 4, MaxFences = 32 };

static char *Allocation, *Start;
static struct {
  char *First, *Last;
} Fences[MaxFences];
static int NumFences;
static uint64_t Tosses;

static char *addressOf(int64_t Rank, const struct Descriptor *View,
                       const int64_t *Subscripts) {
  int64_t Position = View->Offset;
  for (int64_t Dim = 0; Dim < Rank; ++Dim)
    Position += Subscripts[Dim] * View->Numbers[Rank + Dim];
  return View->Aligned + Position * FloatSize;
}

void begin_run(int64_t Program, int64_t N, int64_t M, int64_t Coins) {
  printf("run %ld %ld %ld\n", Program, N, M);
  Allocation = NULL;
  Tosses = Coins;
}

int64_t coin(void) {
  Tosses = Tosses >> 1 | Tosses << 63;
  return Tosses & 1;
}

void subject(int64_t Rank, const struct Descriptor *Root) {
  Allocation = Root->Allocated;
  Start = Root->Aligned;
  printf("shape");
  for (int64_t Dim = 0; Dim < Rank; ++Dim)
    printf(" %ld", Root->Numbers[Dim]);
  puts("");
}

void subject_bytes(int64_t Rank, const struct Descriptor *Root) {
  subject(Rank, Root);
}

/// Until it is lifted, accesses go through a view that may stick out of this
/// one, which has one dimension.
void fence(int64_t Rank, const struct Descriptor *View) {
  int64_t First = 0, Last = View->Numbers[0] - 1;
  Fences[NumFences].First = addressOf(Rank, View, &First);
  Fences[NumFences++].Last = addressOf(Rank, View, &Last);
}

void lift_fence(void) { --NumFences; }

void touch(int64_t Rank, const struct Descriptor *View, int64_t Writes,
           int64_t Line, int64_t I, int64_t J, int64_t K, int64_t L) {
  if (View->Allocated != Allocation)
    return;
  int64_t Subscripts[] = {I, J, K, L};
  char *Address = addressOf(Rank, View, Subscripts);
  int Inside = 1;
  for (int64_t Dim = 0; Dim < Rank; ++Dim)
    Inside &= Subscripts[Dim] >= 0 && Subscripts[Dim] < View->Numbers[Dim];
  for (int Each = 0; Each < NumFences; ++Each)
    Inside &= Address >= Fences[Each].First && Address <= Fences[Each].Last;
  if (Inside)
    printf("%c %ld %ld\n", Writes ? 'w' : 'r', Address - Start, Line);
  else
    puts("outside");
}

/// 0 before a parallel loop, 1 in each iteration and 2 after it.
void parallel(int64_t Step) { printf("parallel %ld\n", Step); }

/// Prints the bits of each element, in row-major order.
void show(int64_t Rank, const struct Descriptor *View) {
  int64_t Count = 1, Subscripts[4];
  for (int64_t Dim = 0; Dim < Rank; ++Dim)
    Count *= View->Numbers[Dim];
  printf("values");
  for (int64_t Element = 0; Element < Count; ++Element) {
    for (int64_t Dim = Rank - 1, Rest = Element; Dim >= 0; --Dim) {
      Subscripts[Dim] = Rest % View->Numbers[Dim];
      Rest /= View->Numbers[Dim];
    }
    uint32_t Bits;
    memcpy(&Bits, addressOf(Rank, View, Subscripts), sizeof(Bits));
    printf(" %x", Bits);
  }
  puts("");
}

/// Memory starts out poisoned.
void *_mlir_memref_to_llvm_alloc(size_t Size) {
  return memset(malloc(Size + 1), 0x4B, Size + 1);
}

void _mlir_memref_to_llvm_free(void *Memory) { free(Memory); }

// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
