// RUN: %expect %s

// EXPECT out: partial gap missed=768 element=0,0,256,0
func.func @halves_with_a_row_between(%v: bf16) -> memref<1x3x512x256xbf16> {
  %out = memref.alloc() : memref<1x3x512x256xbf16>
  %a = memref.subview %out[0, 0, 0, 0] [1, 3, 256, 256] [1, 1, 1, 1] : memref<1x3x512x256xbf16> to memref<1x3x256x256xbf16, strided<[393216, 131072, 256, 1]>>
  %b = memref.subview %out[0, 0, 257, 0] [1, 3, 255, 256] [1, 1, 1, 1] : memref<1x3x512x256xbf16> to memref<3x255x256xbf16, strided<[131072, 256, 1], offset: 65792>>
  linalg.fill ins(%v : bf16) outs(%a : memref<1x3x256x256xbf16, strided<[393216, 131072, 256, 1]>>)
  linalg.fill ins(%v : bf16) outs(%b : memref<3x255x256xbf16, strided<[131072, 256, 1], offset: 65792>>)
  return %out : memref<1x3x512x256xbf16>
}

// Two of three unit dimensions are dropped, and the size of the third is 1.
// EXPECT out: partial gap missed=8
func.func @some_unit_dimensions_dropped(%v: f32) -> memref<1x2x1x8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %out = memref.alloc() : memref<1x2x1x8xf32>
  %row = memref.subview %out[0, 1, 0, 0] [1, 1, 1, 8] [1, 1, 1, 1] : memref<1x2x1x8xf32> to memref<1x8xf32, strided<[8, 1], offset: 8>>
  %n = memref.dim %row, %c1 : memref<1x8xf32, strided<[8, 1], offset: 8>>
  scf.for %i = %c0 to %n step %c1 {
    memref.store %v, %row[%c0, %i] : memref<1x8xf32, strided<[8, 1], offset: 8>>
  }
  return %out : memref<1x2x1x8xf32>
}

// EXPECT out: full
func.func @negative_stride(%n: index, %v: f32) -> memref<?xf32> {
  %out = memref.alloc(%n) : memref<?xf32>
  %last = affine.apply affine_map<()[n] -> (n - 1)>()[%n]
  %back = memref.subview %out[%last] [%n] [-1] : memref<?xf32> to memref<?xf32, strided<[-1], offset: ?>>
  linalg.fill ins(%v : f32) outs(%back : memref<?xf32, strided<[-1], offset: ?>>)
  return %out : memref<?xf32>
}

// EXPECT out: conditional gap out-of-bounds overlap race
func.func @dynamic_stride(%s: index, %v: f32) -> memref<8xf32> {
  %out = memref.alloc() : memref<8xf32>
  %a = memref.subview %out[0] [4] [%s] : memref<8xf32> to memref<4xf32, strided<[?]>>
  %b = memref.subview %out[1] [4] [2] : memref<8xf32> to memref<4xf32, strided<[2], offset: 1>>
  linalg.fill ins(%v : f32) outs(%b : memref<4xf32, strided<[2], offset: 1>>)
  linalg.fill ins(%v : f32) outs(%a : memref<4xf32, strided<[?]>>)
  return %out : memref<8xf32>
}

// EXPECT out: full
func.func @view_sticks_out_where_it_is_not_accessed(%n: index, %v: f32) -> memref<?xf32> {
  %out = memref.alloc(%n) : memref<?xf32>
  affine.for %i = 0 to %n step 8 {
    %tile = memref.subview %out[%i] [8] [1] : memref<?xf32> to memref<8xf32, strided<[1], offset: ?>>
    affine.for %j = 0 to min affine_map<(i)[n] -> (8, n - i)>(%i)[%n] {
      affine.store %v, %tile[%j] : memref<8xf32, strided<[1], offset: ?>>
    }
  }
  return %out : memref<?xf32>
}

// The store past the view would land on the element that is missing.
// EXPECT out: partial gap out-of-bounds missed=1 says~'front'
func.func @leaving_a_view_writes_nothing(%v: f32) -> memref<5xf32> {
  %out = memref.alloc() : memref<5xf32>
  %front = memref.subview %out[0] [4] [1] : memref<5xf32> to memref<4xf32, strided<[1]>>
  affine.for %i = 0 to 5 {
    memref.store %v, %front[%i] : memref<4xf32, strided<[1]>>
  }
  return %out : memref<5xf32>
}

// EXPECT inside: partial missed=4
// EXPECT beyond: partial gap missed=4
func.func @only_a_view_is_returned(%v: f32) -> (memref<4xf32, strided<[1]>>, memref<5xf32, strided<[1]>>) {
  %inside = memref.alloc() : memref<8xf32>
  %beyond = memref.alloc() : memref<8xf32>
  affine.for %i = 0 to 4 {
    affine.store %v, %inside[%i] : memref<8xf32>
    affine.store %v, %beyond[%i] : memref<8xf32>
  }
  %a = memref.subview %inside[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %b = memref.subview %beyond[0] [5] [1] : memref<8xf32> to memref<5xf32, strided<[1]>>
  return %a, %b : memref<4xf32, strided<[1]>>, memref<5xf32, strided<[1]>>
}

// EXPECT arena: partial gap missed=1 element=3
func.func @arena_with_padding(%t: i8, %v: f32) -> memref<28xi8> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %arena = memref.alloc() : memref<28xi8>
  %tags = memref.view %arena[%c0][] : memref<28xi8> to memref<3xi8>
  %values = memref.view %arena[%c4][] : memref<28xi8> to memref<2x3xf32>
  linalg.fill ins(%t : i8) outs(%tags : memref<3xi8>)
  linalg.fill ins(%v : f32) outs(%values : memref<2x3xf32>)
  return %arena : memref<28xi8>
}

// EXPECT arena: full misaligned-view
func.func @arena_of_dynamic_parts(%n: index, %h: i16, %d: i64) -> memref<?xi8> {
  %c0 = arith.constant 0 : index
  %size = affine.apply affine_map<()[n] -> (n * 10)>()[%n]
  %shift = affine.apply affine_map<()[n] -> (n * 2)>()[%n]
  %arena = memref.alloc(%size) : memref<?xi8>
  %halves = memref.view %arena[%c0][%n] : memref<?xi8> to memref<?xi16>
  %longs = memref.view %arena[%shift][%n] : memref<?xi8> to memref<?xi64>
  linalg.fill ins(%h : i16) outs(%halves : memref<?xi16>)
  linalg.fill ins(%d : i64) outs(%longs : memref<?xi64>)
  return %arena : memref<?xi8>
}

// EXPECT arena: full out-of-bounds
func.func @view_longer_than_arena(%v: f32) -> memref<14xi8> {
  %c0 = arith.constant 0 : index
  %arena = memref.alloc() : memref<14xi8>
  %values = memref.view %arena[%c0][] : memref<14xi8> to memref<4xf32>
  linalg.fill ins(%v : f32) outs(%values : memref<4xf32>)
  return %arena : memref<14xi8>
}

// EXPECT arena: partial gap missed=16 element=16
func.func @reinterpreted_byte_view(%v: f32) -> memref<32xi8> {
  %c0 = arith.constant 0 : index
  %arena = memref.alloc() : memref<32xi8>
  %values = memref.view %arena[%c0][] : memref<32xi8> to memref<8xf32>
  %square = memref.reinterpret_cast %values to offset: [0], sizes: [2, 2], strides: [2, 1] : memref<8xf32> to memref<2x2xf32>
  linalg.fill ins(%v : f32) outs(%square : memref<2x2xf32>)
  return %arena : memref<32xi8>
}

// EXPECT out: partial gap missed=12
func.func @diagonal_by_strides(%v: f32) -> memref<4x4xf32> {
  %out = memref.alloc() : memref<4x4xf32>
  %diagonal = memref.reinterpret_cast %out to offset: [0], sizes: [4], strides: [5] : memref<4x4xf32> to memref<4xf32, strided<[5]>>
  linalg.fill ins(%v : f32) outs(%diagonal : memref<4xf32, strided<[5]>>)
  return %out : memref<4x4xf32>
}

// The offset of reinterpret_cast counts from the allocation, not from the view.
// EXPECT out: partial gap element=4
func.func @reinterpret_ignores_the_source_offset(%v: f32) -> memref<8xf32> {
  %out = memref.alloc() : memref<8xf32>
  %back = memref.subview %out[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  %front = memref.reinterpret_cast %back to offset: [0], sizes: [4], strides: [1] : memref<4xf32, strided<[1], offset: 4>> to memref<4xf32>
  linalg.fill ins(%v : f32) outs(%front : memref<4xf32>)
  return %out : memref<8xf32>
}

// EXPECT out: full race overlap
func.func @rows_that_overlap(%v: f32) -> memref<10xf32> {
  %out = memref.alloc() : memref<10xf32>
  %rows = memref.reinterpret_cast %out to offset: [0], sizes: [3, 4], strides: [3, 1] : memref<10xf32> to memref<3x4xf32, strided<[3, 1]>>
  linalg.fill ins(%v : f32) outs(%rows : memref<3x4xf32, strided<[3, 1]>>)
  return %out : memref<10xf32>
}

// EXPECT out: full
func.func @metadata_of_unknown_strides(%out: memref<?x8xf32, strided<[?, ?], offset: ?>>, %v: f32) {
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %out : memref<?x8xf32, strided<[?, ?], offset: ?>> -> memref<f32>, index, index, index, index, index
  affine.for %half = 0 to 2 {
    %start = affine.apply affine_map<(h)[o, s] -> (o + h * 4 * s)>(%half)[%offset, %strides#1]
    %part = memref.reinterpret_cast %base to offset: [%start], sizes: [%sizes#0, 4], strides: [%strides#0, %strides#1] : memref<f32> to memref<?x4xf32, strided<[?, ?], offset: ?>>
    linalg.fill ins(%v : f32) outs(%part : memref<?x4xf32, strided<[?, ?], offset: ?>>)
  }
  return
}

// EXPECT padded: full
// EXPECT tiled: partial missed=8
// EXPECT repeated: unknown reason~layout
func.func @layouts(%padded: memref<4x4xf32, strided<[8, 1], offset: 3>>,
                   %tiled: memref<8x8xf32, affine_map<(i, j) -> (i floordiv 4, j floordiv 4, i mod 4, j mod 4)>>,
                   %repeated: memref<4x4xf32, strided<[0, 1]>>, %v: f32) {
  %c0 = arith.constant 0 : index
  %same = memref.reinterpret_cast %padded to offset: [3], sizes: [4, 4], strides: [1, 8] : memref<4x4xf32, strided<[8, 1], offset: 3>> to memref<4x4xf32, strided<[1, 8], offset: 3>>
  linalg.fill ins(%v : f32) outs(%same : memref<4x4xf32, strided<[1, 8], offset: 3>>)
  affine.parallel (%i, %j) = (0, 0) to (8, 7) {
    affine.store %v, %tiled[%i, %j] : memref<8x8xf32, affine_map<(i, j) -> (i floordiv 4, j floordiv 4, i mod 4, j mod 4)>>
  }
  affine.for %j = 0 to 4 {
    memref.store %v, %repeated[%c0, %j] : memref<4x4xf32, strided<[0, 1]>>
  }
  return
}

// EXPECT out: partial gap missed=6 element=0,0,3
func.func @transposed_cube(%v: f32) -> memref<2x3x4xf32> {
  %out = memref.alloc() : memref<2x3x4xf32>
  %turned = memref.transpose %out (i, j, k) -> (k, i, j) : memref<2x3x4xf32> to memref<4x2x3xf32, strided<[1, 12, 4]>>
  affine.parallel (%k, %i, %j) = (0, 0, 0) to (3, 2, 3) {
    affine.store %v, %turned[%k, %i, %j] : memref<4x2x3xf32, strided<[1, 12, 4]>>
  }
  return %out : memref<2x3x4xf32>
}

// A cast to a static size says what the size is.
// EXPECT out: full
// EXPECT any: full
func.func @casts(%out: memref<?xf32>, %any: memref<*xf32>, %v: f32) {
  %unranked = memref.cast %out : memref<?xf32> to memref<*xf32>
  %eight = memref.cast %unranked : memref<*xf32> to memref<8xf32>
  affine.for %i = 0 to 8 {
    affine.store %v, %eight[%i] : memref<8xf32>
  }
  %matrix = memref.cast %any : memref<*xf32> to memref<?x?xf32>
  linalg.fill ins(%v : f32) outs(%matrix : memref<?x?xf32>)
  return
}

// EXPECT out: full
func.func @one_vector_for_all(%v: vector<2x4xf32>) -> memref<2x4xf32> {
  %out = memref.alloc() : memref<2x4xf32>
  %one = vector.type_cast %out : memref<2x4xf32> to memref<vector<2x4xf32>>
  memref.store %v, %one[] : memref<vector<2x4xf32>>
  return %out : memref<2x4xf32>
}

// EXPECT written: full
// EXPECT unwritten: partial gap missed=1
func.func @rank_zero(%v: f32) -> (memref<f32>, memref<f32>) {
  %written = memref.alloc() : memref<f32>
  %unwritten = memref.alloc() : memref<f32>
  %one = memref.expand_shape %written [] output_shape [1, 1] : memref<f32> into memref<1x1xf32>
  linalg.fill ins(%v : f32) outs(%one : memref<1x1xf32>)
  return %written, %unwritten : memref<f32>, memref<f32>
}

// EXPECT out: partial gap missed=1 element=2,3
func.func @reshape_by_shape_buffer(%shape: memref<1xindex>, %v: f32) -> memref<3x4xf32> {
  %out = memref.alloc() : memref<3x4xf32>
  %flat = memref.reshape %out(%shape) : (memref<3x4xf32>, memref<1xindex>) -> memref<12xf32>
  affine.for %i = 0 to 11 {
    affine.store %v, %flat[%i] : memref<12xf32>
  }
  return %out : memref<3x4xf32>
}

// EXPECT out: full out-of-bounds
func.func @row_of_an_expanded_view_overrun(%v: f32) -> memref<12xf32> {
  %out = memref.alloc() : memref<12xf32>
  %e = memref.expand_shape %out [[0, 1]] output_shape [3, 4] : memref<12xf32> into memref<3x4xf32>
  affine.parallel (%i, %j) = (0, 0) to (3, 5) { memref.store %v, %e[%i, %j] : memref<3x4xf32> }
  return %out : memref<12xf32>
}
