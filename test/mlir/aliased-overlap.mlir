// Two copies into an argument share rows. Reading the second source in between
// does not excuse that.

// RUN: %exits 0 %polycover %s | FileCheck %s
// CHECK: out[4] is written twice{{.*}} [overlap]

func.func @concatenate(%a: memref<6xf32>, %b: memref<6xf32>, %out: memref<10xf32>) {
  %front = memref.subview %out[0] [6] [1] : memref<10xf32> to memref<6xf32, strided<[1]>>
  %back = memref.subview %out[4] [6] [1] : memref<10xf32> to memref<6xf32, strided<[1], offset: 4>>
  memref.copy %a, %front : memref<6xf32> to memref<6xf32, strided<[1]>>
  memref.copy %b, %back : memref<6xf32> to memref<6xf32, strided<[1], offset: 4>>
  return
}
