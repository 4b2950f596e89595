// RUN: %expect %s

// The mask is in the order of the buffer's dimensions, not the vector's.
// EXPECT out: partial gap missed=2 element=0,3
func.func @transposed_with_mask(%v: vector<4x2xf32>) -> memref<2x4xf32> {
  %c0 = arith.constant 0 : index
  %out = memref.alloc() : memref<2x4xf32>
  %mask = vector.constant_mask [2, 3] : vector<2x4xi1>
  vector.transfer_write %v, %out[%c0, %c0], %mask {permutation_map = affine_map<(i, j) -> (j, i)>, in_bounds = [true, true]} : vector<4x2xf32>, memref<2x4xf32>
  return %out : memref<2x4xf32>
}

// EXPECT in: read-only
func.func @broadcast_reads_one_row(%in: memref<1x4xf32>, %pad: f32) -> vector<8x4xf32> {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %in[%c0, %c0], %pad {permutation_map = affine_map<(i, j) -> (0, j)>, in_bounds = [true, true]} : memref<1x4xf32>, vector<8x4xf32>
  return %v : vector<8x4xf32>
}

// A transfer is clipped by its view, not by the buffer.
// EXPECT out: partial gap missed=2
func.func @clipped_by_the_view(%v: vector<8xf32>) -> memref<8xf32> {
  %c0 = arith.constant 0 : index
  %out = memref.alloc() : memref<8xf32>
  %six = memref.subview %out[0] [6] [1] : memref<8xf32> to memref<6xf32, strided<[1]>>
  vector.transfer_write %v, %six[%c0] : vector<8xf32>, memref<6xf32, strided<[1]>>
  return %out : memref<8xf32>
}

// EXPECT out: partial gap missed=1 element=6
func.func @constant_masks(%v: vector<8xf32>) -> memref<8xf32> {
  %c0 = arith.constant 0 : index
  %out = memref.alloc() : memref<8xf32>
  %a = arith.constant dense<[true, false, true, false, true, false, false, false]> : vector<8xi1>
  %b = arith.constant dense<[false, true, false, true, false, true, false, true]> : vector<8xi1>
  vector.maskedstore %out[%c0], %a, %v : memref<8xf32>, vector<8xi1>, vector<8xf32>
  vector.maskedstore %out[%c0], %b, %v : memref<8xf32>, vector<8xi1>, vector<8xf32>
  return %out : memref<8xf32>
}

// EXPECT out: full
func.func @mask_from_a_comparison(%n: index, %v: vector<4xf32>) -> memref<?xf32> {
  %out = memref.alloc(%n) : memref<?xf32>
  %lanes = vector.step : vector<4xindex>
  %end = vector.broadcast %n : index to vector<4xindex>
  affine.for %i = 0 to %n step 4 {
    %start = vector.broadcast %i : index to vector<4xindex>
    %indices = arith.addi %start, %lanes : vector<4xindex>
    %mask = arith.cmpi slt, %indices, %end : vector<4xindex>
    vector.maskedstore %out[%i], %mask, %v : memref<?xf32>, vector<4xi1>, vector<4xf32>
  }
  return %out : memref<?xf32>
}

// EXPECT out: unknown reason~'mask'
func.func @mask_from_data(%mask: vector<4xi1>, %v: vector<4xf32>) -> memref<4xf32> {
  %c0 = arith.constant 0 : index
  %out = memref.alloc() : memref<4xf32>
  vector.maskedstore %out[%c0], %mask, %v : memref<4xf32>, vector<4xi1>, vector<4xf32>
  return %out : memref<4xf32>
}

// EXPECT scattered: partial gap missed=1 element=2
// EXPECT compressed: partial gap missed=2 element=2
func.func @scatter_and_compress(%v: vector<4xf32>) -> (memref<4xf32>, memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %scattered = memref.alloc() : memref<4xf32>
  %compressed = memref.alloc() : memref<4xf32>
  %offsets = arith.constant dense<[3, 0, 1, 9]> : vector<4xi32>
  %three = vector.constant_mask [3] : vector<4xi1>
  %two = arith.constant dense<[false, true, false, true]> : vector<4xi1>
  vector.scatter %scattered[%c0][%offsets], %three, %v : memref<4xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  vector.compressstore %compressed[%c0], %two, %v : memref<4xf32>, vector<4xi1>, vector<4xf32>
  return %scattered, %compressed : memref<4xf32>, memref<4xf32>
}

// EXPECT vectors: partial gap missed=1
// EXPECT matrix: full
func.func @elements_and_ranks(%v: vector<4xf32>, %m: vector<2x4xf32>) -> (memref<3xvector<4xf32>>, memref<2x2x4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %vectors = memref.alloc() : memref<3xvector<4xf32>>
  %matrix = memref.alloc() : memref<2x2x4xf32>
  vector.store %v, %vectors[%c0] : memref<3xvector<4xf32>>, vector<4xf32>
  vector.transfer_write %v, %vectors[%c1] : vector<4xf32>, memref<3xvector<4xf32>>
  vector.store %m, %matrix[%c0, %c0, %c0] : memref<2x2x4xf32>, vector<2x4xf32>
  affine.for %i = 0 to 2 {
    affine.vector_store %v, %matrix[1, %i, 0] : memref<2x2x4xf32>, vector<4xf32>
  }
  return %vectors, %matrix : memref<3xvector<4xf32>>, memref<2x2x4xf32>
}

// EXPECT out: partial uninitialized-read
func.func @unused_read(%p: f32) {
  %c0 = arith.constant 0 : index
  %out = memref.alloc() : memref<4xf32>
  %x = vector.transfer_read %out[%c0], %p : memref<4xf32>, vector<4xf32>
  return
}
