// Products of sizes, which isl cannot express.
// RUN: %expect %s
// RUN: %expect %s --prefix FIXED --assume '[t] -> { : t = 4 }'

// EXPECT out: full
func.func @fill_collapsed(%a: index, %b: index, %c: index, %v: f32) -> memref<?x?x6x?xf32> {
  %out = memref.alloc(%a, %b, %c) : memref<?x?x6x?xf32>
  %flat = memref.collapse_shape %out [[0, 1, 2, 3]] : memref<?x?x6x?xf32> into memref<?xf32>
  linalg.fill ins(%v : f32) outs(%flat : memref<?xf32>)
  return %out : memref<?x?x6x?xf32>
}

// EXPECT out: partial gap at=h:1,w:1
func.func @flat_loop_stops_early(%h: index, %w: index, %v: f32) -> memref<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %out = memref.alloc(%h, %w) : memref<?x?xf32>
  %flat = memref.collapse_shape %out [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  %n = memref.dim %flat, %c0 : memref<?xf32>
  %end = arith.subi %n, %c1 : index
  scf.for %k = %c0 to %end step %c1 {
    memref.store %v, %flat[%k] : memref<?xf32>
  }
  return %out : memref<?x?xf32>
}

// EXPECT rows: full 'extent~< h and 0 <='
// EXPECT columns: full
// EXPECT wrong: unknown 'reason~not affine'
func.func @flat_buffers(%h: index, %w: index, %v: f32) -> (memref<?xf32>, memref<?xf32>, memref<?xf32>) {
  %n = arith.muli %h, %w : index
  %rows = memref.alloc(%n) : memref<?xf32>
  %columns = memref.alloc(%n) : memref<?xf32>
  %wrong = memref.alloc(%n) : memref<?xf32>
  affine.parallel (%i, %j) = (0, 0) to (symbol(%h), symbol(%w)) {
    %row = affine.linearize_index [%i, %j] by (%h, %w) : index
    %column = affine.linearize_index [%j, %i] by (%h) : index
    %product = arith.muli %i, %j : index
    memref.store %v, %rows[%row] : memref<?xf32>
    memref.store %v, %columns[%column] : memref<?xf32>
    memref.store %v, %wrong[%product] : memref<?xf32>
  }
  return %rows, %columns, %wrong : memref<?xf32>, memref<?xf32>, memref<?xf32>
}

// EXPECT out: partial gap element=0,0
func.func @flat_without_first_column(%h: index, %w: index, %v: f32) -> memref<?xf32> {
  %n = arith.muli %w, %h : index
  %out = memref.alloc(%n) : memref<?xf32>
  affine.for %i = 0 to %h {
    affine.for %j = 1 to %w {
      affine.store %v, %out[%i * symbol(%w) + %j] : memref<?xf32>
    }
  }
  return %out : memref<?xf32>
}

// EXPECT out: full out-of-bounds overlap
func.func @flat_with_one_column_too_many(%h: index, %w: index, %v: f32) -> memref<?xf32> {
  %n = arith.muli %h, %w : index
  %out = memref.alloc(%n) : memref<?xf32>
  affine.for %i = 0 to %h {
    affine.for %j = 0 to affine_map<()[w] -> (w + 1)>()[%w] {
      affine.store %v, %out[%i * symbol(%w) + %j] : memref<?xf32>
    }
  }
  return %out : memref<?xf32>
}

// EXPECT out: full
func.func @rows_of_a_collapsed_view(%h: index, %w: index, %v: f32) -> memref<?x?xf32> {
  %out = memref.alloc(%h, %w) : memref<?x?xf32>
  %flat = memref.collapse_shape %out [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  affine.for %i = 0 to %h {
    %start = arith.muli %i, %w : index
    %row = memref.subview %flat[%start] [%w] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
    linalg.fill ins(%v : f32) outs(%row : memref<?xf32, strided<[1], offset: ?>>)
  }
  return %out : memref<?x?xf32>
}

// EXPECT fresh: full
// EXPECT given: full
func.func @expanded(%given: memref<?xf32>, %h: index, %w: index, %v: f32) -> memref<?xf32> {
  %n = arith.muli %h, %w : index
  %fresh = memref.alloc(%n) : memref<?xf32>
  %a = memref.expand_shape %fresh [[0, 1]] output_shape [%h, %w] : memref<?xf32> into memref<?x?xf32>
  %b = memref.expand_shape %given [[0, 1]] output_shape [%h, %w] : memref<?xf32> into memref<?x?xf32>
  linalg.fill ins(%v : f32) outs(%a : memref<?x?xf32>)
  linalg.fill ins(%v : f32) outs(%b : memref<?x?xf32>)
  return %fresh : memref<?xf32>
}

// EXPECT out: full
func.func @expanded_by_four(%n: index, %v: f32) -> memref<?xf32> {
  %c4 = arith.constant 4 : index
  %out = memref.alloc(%n) : memref<?xf32>
  %rows = arith.divui %n, %c4 : index
  %groups = memref.expand_shape %out [[0, 1]] output_shape [%rows, 4] : memref<?xf32> into memref<?x4xf32>
  linalg.fill ins(%v : f32) outs(%groups : memref<?x4xf32>)
  return %out : memref<?xf32>
}

// EXPECT out: full
func.func @reinterpreted_with_padding(%h: index, %w: index, %v: f32) -> memref<?xf32> {
  %c2 = arith.constant 2 : index
  %pitch = arith.addi %w, %c2 : index
  %n = arith.muli %h, %pitch : index
  %check = memref.alloc(%w) : memref<?xf32>
  %out = memref.alloc(%n) : memref<?xf32>
  %image = memref.reinterpret_cast %out to offset: [0], sizes: [%h, %w], strides: [%pitch, 1] : memref<?xf32> to memref<?x?xf32, strided<[?, 1]>>
  %margin = memref.reinterpret_cast %out to offset: [%w], sizes: [%h, 2], strides: [%pitch, 1] : memref<?xf32> to memref<?x2xf32, strided<[?, 1], offset: ?>>
  linalg.fill ins(%v : f32) outs(%image : memref<?x?xf32, strided<[?, 1]>>)
  linalg.fill ins(%v : f32) outs(%margin : memref<?x2xf32, strided<[?, 1], offset: ?>>)
  return %out : memref<?xf32>
}

// EXPECT arena: full
func.func @matrix_in_bytes(%h: index, %w: index, %v: f32) -> memref<?xi8> {
  %c0 = arith.constant 0 : index
  %bytes = affine.apply affine_map<()[h, w] -> (h * w * 4)>()[%h, %w]
  %arena = memref.alloc(%bytes) : memref<?xi8>
  %matrix = memref.view %arena[%c0][%h, %w] : memref<?xi8> to memref<?x?xf32>
  linalg.fill ins(%v : f32) outs(%matrix : memref<?x?xf32>)
  return %arena : memref<?xi8>
}

// EXPECT out: full
func.func @coalesced_loops(%h: index, %w: index, %v: f32) -> memref<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %out = memref.alloc(%h, %w) : memref<?x?xf32>
  %n = arith.muli %h, %w : index
  scf.for %k = %c0 to %n step %c1 {
    %i = arith.divsi %k, %w : index
    %j = arith.remui %k, %w : index
    memref.store %v, %out[%i, %j] : memref<?x?xf32>
  }
  return %out : memref<?x?xf32>
}

// EXPECT out: full
func.func @tiles_of_a_collapsed_view(%h: index, %w: index, %v: vector<8xf32>) -> memref<?x?xf32> {
  %c0 = arith.constant 0 : index
  %out = memref.alloc(%h, %w) : memref<?x?xf32>
  %flat = memref.collapse_shape %out [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  %n = memref.dim %flat, %c0 : memref<?xf32>
  affine.for %k = 0 to %n step 8 {
    vector.transfer_write %v, %flat[%k] : vector<8xf32>, memref<?xf32>
  }
  return %out : memref<?x?xf32>
}

// EXPECT out: full
func.func @copy_into_collapsed(%in: memref<?xf32>, %h: index, %w: index) -> memref<?x?xf32> {
  %out = memref.alloc(%h, %w) : memref<?x?xf32>
  %flat = memref.collapse_shape %out [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  linalg.copy ins(%in : memref<?xf32>) outs(%flat : memref<?xf32>)
  return %out : memref<?x?xf32>
}

// EXPECT out: full
// FIXED out: full
func.func @tile_size_is_an_argument(%n: index, %t: index, %v: f32) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %out = memref.alloc(%n) : memref<?xf32>
  scf.for %i = %c0 to %n step %t {
    %size = affine.min affine_map<(i)[n, t] -> (t, n - i)>(%i)[%n, %t]
    %tile = memref.subview %out[%i] [%size] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
    linalg.fill ins(%v : f32) outs(%tile : memref<?xf32, strided<[1], offset: ?>>)
  }
  return %out : memref<?xf32>
}

// EXPECT out: unknown 'reason~not affine'
// FIXED out: conditional gap at=n:2,t:4
func.func @step_is_an_argument(%n: index, %t: index, %v: f32) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %out = memref.alloc(%n) : memref<?xf32>
  scf.for %i = %c0 to %n step %t {
    memref.store %v, %out[%i] : memref<?xf32>
  }
  return %out : memref<?xf32>
}

// EXPECT out: full
func.func @scalable_vectors(%n: index, %v: vector<[4]xf32>) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %scale = vector.vscale
  %step = arith.muli %scale, %c4 : index
  %out = memref.alloc(%n) : memref<?xf32>
  scf.for %i = %c0 to %n step %step {
    %left = arith.subi %n, %i : index
    %mask = vector.create_mask %left : vector<[4]xi1>
    vector.maskedstore %out[%i], %mask, %v : memref<?xf32>, vector<[4]xi1>, vector<[4]xf32>
  }
  return %out : memref<?xf32>
}

// EXPECT arena: full
func.func @two_matrices_in_bytes(%h: index, %w: index, %n: index, %v: f32) -> memref<?xi8> {
  %c0 = arith.constant 0 : index
  %first = affine.apply affine_map<()[h, w] -> (h * w * 4)>()[%h, %w]
  %bytes = affine.apply affine_map<()[h, w, n] -> (h * w * 4 + n * 4)>()[%h, %w, %n]
  %arena = memref.alloc(%bytes) : memref<?xi8>
  %matrix = memref.view %arena[%c0][%h, %w] : memref<?xi8> to memref<?x?xf32>
  %vector = memref.view %arena[%first][%n] : memref<?xi8> to memref<?xf32>
  linalg.fill ins(%v : f32) outs(%matrix : memref<?x?xf32>)
  linalg.fill ins(%v : f32) outs(%vector : memref<?xf32>)
  return %arena : memref<?xi8>
}

// EXPECT out: full
func.func @a_thousand_threads(%n: index, %v: f32) -> memref<?xf32> {
  %out = memref.alloc(%n) : memref<?xf32>
  scf.forall (%t) in (1024) {
    %s = affine.min affine_map<(d0)[s0] -> (-(d0 * (s0 ceildiv 1024)) + s0, s0 ceildiv 1024)>(%t)[%n]
    %m = affine.max affine_map<(d0) -> (0, d0)>(%s)
    %o = affine.apply affine_map<(d0)[s0] -> (d0 * (s0 ceildiv 1024))>(%t)[%n]
    %p = memref.subview %out[%o] [%m] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
    linalg.fill ins(%v : f32) outs(%p : memref<?xf32, strided<[1], offset: ?>>)
  }
  return %out : memref<?xf32>
}

// EXPECT out: conditional gap
func.func @shares_rounded_down(%n: index, %v: f32) -> memref<?xf32> {
  %out = memref.alloc(%n) : memref<?xf32>
  scf.forall (%t) in (16) {
    %m = affine.apply affine_map<()[s0] -> (s0 floordiv 16)>()[%n]
    %o = arith.muli %t, %m : index
    %p = memref.subview %out[%o] [%m] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
    linalg.fill ins(%v : f32) outs(%p : memref<?xf32, strided<[1], offset: ?>>)
  }
  return %out : memref<?xf32>
}

// EXPECT out: full race overlap out-of-bounds
func.func @shares_that_collide(%n: index, %v: f32) -> memref<?xf32> {
  %out = memref.alloc(%n) : memref<?xf32>
  scf.forall (%t) in (8) {
    %m = affine.apply affine_map<()[s0] -> (s0 ceildiv 8 + 1)>()[%n]
    %o = affine.apply affine_map<(t)[s0] -> (t * (s0 ceildiv 8))>(%t)[%n]
    %p = memref.subview %out[%o] [%m] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
    linalg.fill ins(%v : f32) outs(%p : memref<?xf32, strided<[1], offset: ?>>)
  }
  return %out : memref<?xf32>
}

// EXPECT out: full
func.func @uneven_split(%n: index, %v: f32) -> memref<?xf32> {
  %c1 = arith.constant 1 : index
  %out = memref.alloc(%n) : memref<?xf32>
  scf.forall (%t) in (4) {
    %a = affine.apply affine_map<(t)[n] -> ((t * n) floordiv 4)>(%t)[%n]
    %b = affine.apply affine_map<(t)[n] -> (((t + 1) * n) floordiv 4)>(%t)[%n]
    scf.for %i = %a to %b step %c1 { memref.store %v, %out[%i] : memref<?xf32> }
  }
  return %out : memref<?xf32>
}

// EXPECT out: partial gap
func.func @reinterpreted_without_a_column(%h: index, %w: index, %v: f32) -> memref<?x?xf32> {
  %c1 = arith.constant 1 : index
  %out = memref.alloc(%h, %w) : memref<?x?xf32>
  %w1 = arith.subi %w, %c1 : index
  %e = memref.reinterpret_cast %out to offset: [1], sizes: [%h, %w1], strides: [%w, 1] : memref<?x?xf32> to memref<?x?xf32, strided<[?, 1], offset: 1>>
  linalg.fill ins(%v : f32) outs(%e : memref<?x?xf32, strided<[?, 1], offset: 1>>)
  return %out : memref<?x?xf32>
}

// EXPECT out: partial gap
func.func @half_of_a_collapsed_view(%h: index, %w: index, %v: f32) -> memref<?x?x2xf32> {
  %out = memref.alloc(%h, %w) : memref<?x?x2xf32>
  %c = memref.collapse_shape %out [[0, 1], [2]] : memref<?x?x2xf32> into memref<?x2xf32>
  %c0 = arith.constant 0 : index
  %n = memref.dim %c, %c0 : memref<?x2xf32>
  %p = memref.subview %c[0, 0] [%n, 1] [1, 1] : memref<?x2xf32> to memref<?xf32, strided<[2]>>
  linalg.fill ins(%v : f32) outs(%p : memref<?xf32, strided<[2]>>)
  return %out : memref<?x?x2xf32>
}
