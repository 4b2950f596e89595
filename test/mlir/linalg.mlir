// RUN: %expect %s
// RUN: %polycover --format=json --fail-on=none %s | FileCheck %s

#id = affine_map<(i) -> (i)>

// The corners give 0 and 1; the iterations between them reach 3.
// EXPECT in: read-only out-of-bounds 'says~0 to 3'
func.func @remainder_in_a_map(%in: memref<3xf32>, %out: memref<6xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i mod 4)>, #id], iterator_types = ["parallel"]}
      ins(%in : memref<3xf32>) outs(%out : memref<6xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  }
  return
}

// EXPECT image: read-only out-of-bounds
// EXPECT out: conditional
func.func @convolution_of_any_sizes(%image: memref<?xf32>, %taps: memref<?xf32>, %out: memref<?xf32>) {
  linalg.conv_1d ins(%image, %taps : memref<?xf32>, memref<?xf32>) outs(%out : memref<?xf32>)
  return
}

// EXPECT window: partial
// EXPECT out: full
func.func @pooling_does_not_read_its_window(%in: tensor<1x4x4x1xf32>, %v: f32) -> tensor<1x2x2x1xf32> {
  %window = tensor.empty() : tensor<2x2xf32>
  %out = tensor.empty() : tensor<1x2x2x1xf32>
  %start = linalg.fill ins(%v : f32) outs(%out : tensor<1x2x2x1xf32>) -> tensor<1x2x2x1xf32>
  %pooled = linalg.pooling_nhwc_max {strides = dense<2> : tensor<2xi64>} ins(%in, %window : tensor<1x4x4x1xf32>, tensor<2x2xf32>) outs(%start : tensor<1x2x2x1xf32>) -> tensor<1x2x2x1xf32>
  return %pooled : tensor<1x2x2x1xf32>
}

// EXPECT out: full race
func.func @reduction_marked_parallel(%in: memref<4x4xf32>, %out: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "parallel"]}
      ins(%in : memref<4x4xf32>) outs(%out : memref<4xf32>) {
  ^bb0(%x: f32, %old: f32):
    %sum = arith.addf %x, %old : f32
    linalg.yield %sum : f32
  }
  return
}

// EXPECT sums: full uninitialized-read
// EXPECT turned: full
// EXPECT spread: full
// EXPECT mapped: full
func.func @named_operations(%in: memref<2x3xf32>) {
  %sums = memref.alloc() : memref<2xf32>
  %turned = memref.alloc() : memref<3x2xf32>
  %spread = memref.alloc() : memref<2x5x3xf32>
  %mapped = memref.alloc() : memref<2x3xf32>
  linalg.reduce { arith.addf } ins(%in : memref<2x3xf32>) outs(%sums : memref<2xf32>) dimensions = [1]
  linalg.transpose ins(%in : memref<2x3xf32>) outs(%turned : memref<3x2xf32>) permutation = [1, 0]
  linalg.broadcast ins(%in : memref<2x3xf32>) outs(%spread : memref<2x5x3xf32>) dimensions = [1]
  linalg.map { math.exp } ins(%in : memref<2x3xf32>) outs(%mapped : memref<2x3xf32>)
  return
}

// EXPECT table: read-only out-of-bounds
func.func @load_in_the_body(%table: memref<4xf32>, %out: memref<5xf32>) {
  linalg.generic {indexing_maps = [#id], iterator_types = ["parallel"]} outs(%out : memref<5xf32>) {
  ^bb0(%old: f32):
    %i = linalg.index 0 : index
    %x = memref.load %table[%i] : memref<4xf32>
    linalg.yield %x : f32
  }
  return
}

// The first copy says that m is the size of a.
// EXPECT out: full
func.func @shapes_agree(%a: memref<?xf32>, %b: memref<?xf32>, %m: index) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %na = memref.dim %a, %c0 : memref<?xf32>
  %nb = memref.dim %b, %c0 : memref<?xf32>
  %n = arith.addi %na, %nb : index
  %out = memref.alloc(%n) : memref<?xf32>
  %front = memref.subview %out[0] [%m] [1] : memref<?xf32> to memref<?xf32, strided<[1]>>
  %back = memref.subview %out[%na] [%nb] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
  linalg.copy ins(%a : memref<?xf32>) outs(%front : memref<?xf32, strided<[1]>>)
  memref.copy %b, %back : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
  return %out : memref<?xf32>
}

// EXPECT out: unknown 'reason~no sizes meet'
func.func @shapes_never_agree(%a: memref<?xf32>) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  %more = affine.apply affine_map<()[n] -> (n + 1)>()[%n]
  %out = memref.alloc(%more) : memref<?xf32>
  linalg.copy ins(%a : memref<?xf32>) outs(%out : memref<?xf32>)
  return %out : memref<?xf32>
}

// EXPECT tiles: full
// EXPECT plain: full
// EXPECT soft: full
func.func @without_indexing_maps(%in: tensor<5x8xf32>, %v: f32) -> tensor<5x8xf32> {
  %tiles = tensor.empty() : tensor<2x8x4xf32>
  %plain = tensor.empty() : tensor<5x8xf32>
  %soft = tensor.empty() : tensor<5x8xf32>
  %a = linalg.pack %in padding_value(%v : f32) inner_dims_pos = [0] inner_tiles = [4] into %tiles : tensor<5x8xf32> -> tensor<2x8x4xf32>
  %b = linalg.unpack %a inner_dims_pos = [0] inner_tiles = [4] into %plain : tensor<2x8x4xf32> -> tensor<5x8xf32>
  %c = linalg.softmax dimension(1) ins(%b : tensor<5x8xf32>) outs(%soft : tensor<5x8xf32>) -> tensor<5x8xf32>
  return %c : tensor<5x8xf32>
}

// CHECK-LABEL: "name": "products"
// CHECK:      "statement": "linalg.matmul"
// CHECK-SAME:   {{$}}
// CHECK-NEXT: "c": "c"
// CHECK-NEXT: "a": "a"
// CHECK-NEXT: "b": "b"
// CHECK:      "statement": "affine.store"
// CHECK-NEXT: "c": "c"
// CHECK-NEXT: "a": "b"
// CHECK-NEXT: "b": "a"
// CHECK-NOT:  "statement":
func.func @products(%a: memref<8x8xf32>, %b: memref<8x8xf32>, %c: memref<8x8xf32>) {
  linalg.matmul ins(%a, %b : memref<8x8xf32>, memref<8x8xf32>) outs(%c : memref<8x8xf32>)
  affine.for %k = 0 to 8 {
    affine.parallel (%i, %j) = (0, 0) to (8, 8) {
      %x = affine.load %a[%k, %j] : memref<8x8xf32>
      %y = affine.load %b[%i, %k] : memref<8x8xf32>
      %z = affine.load %c[%i, %j] : memref<8x8xf32>
      %product = arith.mulf %x, %y : f32
      %sum = arith.addf %product, %z : f32
      affine.store %sum, %c[%i, %j] : memref<8x8xf32>
      %wrong = affine.load %b[%i, %j] : memref<8x8xf32>
      %other = arith.mulf %x, %wrong : f32
      %total = arith.addf %other, %z : f32
      affine.store %total, %c[%i, %j] : memref<8x8xf32>
    }
  }
  return
}
