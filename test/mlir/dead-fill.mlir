// RUN: %mlir-opt --pass-pipeline='builtin.module(polycover-dead-fill)' --verify-diagnostics=only-expected %s | FileCheck %s

func.func private @reader(memref<64xf32> {bufferization.access = "read"})
func.func private @exit()

// CHECK-LABEL: @overwritten_by_tiles
// CHECK-NOT: linalg.fill
func.func @overwritten_by_tiles(%n: index, %zero: f32, %v: vector<8xf32>) -> memref<?xf32> {
  %out = memref.alloc(%n) : memref<?xf32>
  // expected-remark @below {{removed the fill of 'out'}}
  linalg.fill ins(%zero : f32) outs(%out : memref<?xf32>)
  affine.for %i = 0 to %n step 8 {
    vector.transfer_write %v, %out[%i] : vector<8xf32>, memref<?xf32>
  }
  return %out : memref<?xf32>
}

// CHECK-LABEL: @remainder
// CHECK:      scf.if
// CHECK:        %[[TAIL:.*]] = memref.subview
// CHECK-NEXT:   linalg.fill {{.*}} outs(%[[TAIL]]
func.func @remainder(%n: index, %zero: f32, %v: vector<8xf32>) -> memref<?xf32> {
  %out = memref.alloc(%n) : memref<?xf32>
  // expected-remark @below {{shrank the fill of 'out' to 1 part}}
  linalg.fill ins(%zero : f32) outs(%out : memref<?xf32>)
  affine.for %i = 0 to affine_map<()[n] -> (n floordiv 8)>()[%n] {
    affine.vector_store %v, %out[8 * %i] : memref<?xf32>, vector<8xf32>
  }
  return %out : memref<?xf32>
}

// CHECK-LABEL: @border_of_a_tensor
// CHECK-COUNT-2: linalg.fill {{.*}} -> tensor<1x512xf32>
// CHECK-NOT: linalg.fill
func.func @border_of_a_tensor(%in: tensor<510x512xf32>, %zero: f32) -> tensor<512x512xf32> {
  %out = tensor.empty() : tensor<512x512xf32>
  // expected-remark @below {{shrank the fill of 'out' to 2 parts}}
  %zeros = linalg.fill ins(%zero : f32) outs(%out : tensor<512x512xf32>) -> tensor<512x512xf32>
  %r = tensor.insert_slice %in into %zeros[1, 0] [510, 512] [1, 1] : tensor<510x512xf32> into tensor<512x512xf32>
  return %r : tensor<512x512xf32>
}

// CHECK-LABEL: @dead_under_a_flag
// CHECK:      scf.if
// CHECK:        linalg.fill
func.func @dead_under_a_flag(%in: memref<64xf32>, %flag: i1, %zero: f32) -> memref<64xf32> {
  %out = memref.alloc() : memref<64xf32>
  // expected-remark-re @below {{{{guarded|shrank}} the fill of 'out'}}
  linalg.fill ins(%zero : f32) outs(%out : memref<64xf32>)
  scf.if %flag {
    memref.copy %in, %out : memref<64xf32> to memref<64xf32>
  }
  return %out : memref<64xf32>
}

// CHECK-LABEL: @only_the_first_of_two
// CHECK-COUNT-1: linalg.fill ins(%arg2
// CHECK-NOT: linalg.fill
func.func @only_the_first_of_two(%out: memref<64xf32>, %a: f32, %b: f32) {
  linalg.fill ins(%a : f32) outs(%out : memref<64xf32>)
  linalg.fill ins(%b : f32) outs(%out : memref<64xf32>)
  return
}

// Nothing below may change.

// CHECK-LABEL: @both_arms
// CHECK-COUNT-2: linalg.fill
func.func @both_arms(%out: memref<64xf32>, %data: memref<i1>, %v: f32) {
  %flag = memref.load %data[] : memref<i1>
  scf.if %flag {
    // expected-remark @below {{kept the fill of 'out': it is not certain to run}}
    linalg.fill ins(%v : f32) outs(%out : memref<64xf32>)
  } else {
    linalg.fill ins(%v : f32) outs(%out : memref<64xf32>)
  }
  return
}

// CHECK-LABEL: @arguments_may_overlap
// CHECK-NEXT: linalg.fill
func.func @arguments_may_overlap(%in: memref<64xf32>, %out: memref<64xf32>, %zero: f32) {
  // expected-remark @below {{kept the fill of 'out'}}
  linalg.fill ins(%zero : f32) outs(%out : memref<64xf32>)
  linalg.exp ins(%in : memref<64xf32>) outs(%out : memref<64xf32>)
  return
}

// CHECK-LABEL: @seen_by_a_call
// CHECK-NEXT: memref.alloc
// CHECK-NEXT: linalg.fill
func.func @seen_by_a_call(%in: memref<64xf32>, %zero: f32) -> memref<64xf32> {
  %out = memref.alloc() : memref<64xf32>
  linalg.fill ins(%zero : f32) outs(%out : memref<64xf32>)
  call @reader(%out) : (memref<64xf32>) -> ()
  memref.copy %in, %out : memref<64xf32> to memref<64xf32>
  return %out : memref<64xf32>
}

// The allocation would make n >= 0 certain, but the call need not return.
// CHECK-LABEL: @call_before_the_allocation
// CHECK: linalg.fill ins(%arg2
func.func @call_before_the_allocation(%out: memref<64xf32>, %n: index, %zero: f32, %one: f32) {
  %c0 = arith.constant 0 : index
  linalg.fill ins(%zero : f32) outs(%out : memref<64xf32>)
  %negative = arith.cmpi slt, %n, %c0 : index
  scf.if %negative {
    func.call @exit() : () -> ()
  }
  %scratch = memref.alloc(%n) : memref<?xf32>
  linalg.fill ins(%one : f32) outs(%out : memref<64xf32>)
  return
}

// CHECK-LABEL: @early_return
// CHECK-NEXT: linalg.fill ins(%arg2
func.func @early_return(%out: memref<64xf32>, %data: memref<i1> {llvm.noalias}, %zero: f32, %one: f32) {
  linalg.fill ins(%zero : f32) outs(%out : memref<64xf32>)
  %stop = memref.load %data[] : memref<i1>
  cf.cond_br %stop, ^done, ^more
^more:
  linalg.fill ins(%one : f32) outs(%out : memref<64xf32>)
  return
^done:
  return
}

// CHECK-LABEL: @another_end_sees_it
// CHECK-NEXT: tensor.empty
// CHECK-NEXT: linalg.fill
func.func @another_end_sees_it(%in: tensor<64xf32>, %zero: f32) -> (tensor<64xf32>, tensor<64xf32>) {
  %out = tensor.empty() : tensor<64xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%out : tensor<64xf32>) -> tensor<64xf32>
  %copied = linalg.copy ins(%in : tensor<64xf32>) outs(%zeros : tensor<64xf32>) -> tensor<64xf32>
  %sum = linalg.add ins(%zeros, %in : tensor<64xf32>, tensor<64xf32>) outs(%out : tensor<64xf32>) -> tensor<64xf32>
  return %copied, %sum : tensor<64xf32>, tensor<64xf32>
}
