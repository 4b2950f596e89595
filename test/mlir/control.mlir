// RUN: %expect %s

// EXPECT out: partial gap missed=28
func.func @triangle(%v: f32) -> memref<8x8xf32> {
  %out = memref.alloc() : memref<8x8xf32>
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      affine.if affine_set<(i, j) : (i - j >= 0)>(%i, %j) {
        affine.store %v, %out[%i, %j] : memref<8x8xf32>
      }
    }
  }
  return %out : memref<8x8xf32>
}

// EXPECT out: conditional gap at=flag:0
func.func @flag(%flag: i1, %v: f32) -> memref<4xf32> {
  %out = memref.alloc() : memref<4xf32>
  scf.if %flag {
    linalg.fill ins(%v : f32) outs(%out : memref<4xf32>)
  }
  return %out : memref<4xf32>
}

// EXPECT out: conditional gap at=k:2
func.func @switch(%k: index, %v: f32) -> memref<4xf32> {
  %out = memref.alloc() : memref<4xf32>
  scf.index_switch %k
  case 0 {
    linalg.fill ins(%v : f32) outs(%out : memref<4xf32>)
    scf.yield
  }
  case 2 {
    scf.yield
  }
  default {
    linalg.fill ins(%v : f32) outs(%out : memref<4xf32>)
  }
  return %out : memref<4xf32>
}

// EXPECT out: full
func.func @mask_and_remainder(%n: index, %v: vector<8xf32>, %x: f32) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %mask = arith.constant -8 : index
  %out = memref.alloc(%n) : memref<?xf32>
  %whole = arith.andi %n, %mask : index
  %stopped = scf.for %i = %c0 to %whole step %c8 iter_args(%next = %c0) -> index {
    vector.store %v, %out[%i] : memref<?xf32>, vector<8xf32>
    %after = arith.addi %i, %c8 : index
    scf.yield %after : index
  }
  scf.for %i = %stopped to %n step %c1 {
    memref.store %x, %out[%i] : memref<?xf32>
  }
  return %out : memref<?xf32>
}

// EXPECT out: full
func.func @running_offset(%n: index, %v: f32) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %size = arith.muli %n, %c3 : index
  %out = memref.alloc(%size) : memref<?xf32>
  affine.for %i = 0 to %n iter_args(%offset = %c0) -> index {
    %part = memref.subview %out[%offset] [3] [1] : memref<?xf32> to memref<3xf32, strided<[1], offset: ?>>
    linalg.fill ins(%v : f32) outs(%part : memref<3xf32, strided<[1], offset: ?>>)
    %next = arith.addi %offset, %c3 : index
    affine.yield %next : index
  }
  return %out : memref<?xf32>
}

// Division rounds toward zero, so -1 and 0 both give element 0.
// EXPECT signed: full overlap
// EXPECT floored: full overlap out-of-bounds
func.func @rounding(%v: f32) -> (memref<2xf32>, memref<2xf32>) {
  %c2 = arith.constant 2 : index
  %signed = memref.alloc() : memref<2xf32>
  %floored = memref.alloc() : memref<2xf32>
  affine.for %i = -1 to 3 {
    %a = index.divs %i, %c2
    %b = arith.floordivsi %i, %c2 : index
    memref.store %v, %signed[%a] : memref<2xf32>
    memref.store %v, %floored[%b] : memref<2xf32>
  }
  return %signed, %floored : memref<2xf32>, memref<2xf32>
}

// EXPECT out: conditional gap overlap at=n:257
func.func @narrow_index_wraps(%n: index, %v: f32) -> memref<?xf32> {
  %out = memref.alloc(%n) : memref<?xf32>
  affine.for %i = 0 to %n {
    %byte = arith.index_cast %i : index to i8
    %j = arith.index_castui %byte : i8 to index
    memref.store %v, %out[%j] : memref<?xf32>
  }
  return %out : memref<?xf32>
}

// EXPECT out: full
func.func @loop_over_i32(%n: i32, %v: f32) -> memref<?xf32> {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %size = arith.index_cast %n : i32 to index
  %out = memref.alloc(%size) : memref<?xf32>
  scf.for %i = %c0 to %n step %c1 : i32 {
    %last = arith.subi %n, %c1 : i32
    %back = arith.subi %last, %i : i32
    %j = arith.index_cast %back : i32 to index
    memref.store %v, %out[%j] : memref<?xf32>
  }
  return %out : memref<?xf32>
}

// As unsigned, i - 1 is huge for i = 0.
// EXPECT out: partial gap missed=1 element=0
func.func @unsigned_comparison(%v: f32) -> memref<4xf32> {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %out = memref.alloc() : memref<4xf32>
  affine.for %i = 0 to 4 {
    %j = arith.subi %i, %c1 : index
    %inside = arith.cmpi ult, %j, %c3 : index
    scf.if %inside {
      memref.store %v, %out[%i] : memref<4xf32>
    }
  }
  return %out : memref<4xf32>
}

// EXPECT out: full
func.func @while_counts(%n: i32, %v: f32) -> memref<?xf32> {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %size = arith.index_cast %n : i32 to index
  %out = memref.alloc(%size) : memref<?xf32>
  scf.while (%i = %c0) : (i32) -> i32 {
    %more = arith.cmpi slt, %i, %n : i32
    scf.condition(%more) %i : i32
  } do {
  ^bb0(%i: i32):
    %j = arith.index_cast %i : i32 to index
    memref.store %v, %out[%j] : memref<?xf32>
    %next = arith.addi %i, %c1 : i32
    scf.yield %next : i32
  }
  return %out : memref<?xf32>
}

// EXPECT out: full out-of-bounds
func.func @do_while_runs_once(%n: index, %v: f32) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %out = memref.alloc(%n) : memref<?xf32>
  scf.while (%i = %c0) : (index) -> index {
    memref.store %v, %out[%i] : memref<?xf32>
    %next = arith.addi %i, %c1 : index
    %more = arith.cmpi slt, %next, %n : index
    scf.condition(%more) %next : index
  } do {
  ^bb0(%i: index):
    scf.yield %i : index
  }
  return %out : memref<?xf32>
}

// EXPECT out: unknown
func.func @while_on_data(%in: memref<8xi1>, %v: f32) -> memref<8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %out = memref.alloc() : memref<8xf32>
  scf.while (%i = %c0) : (index) -> index {
    %more = memref.load %in[%i] : memref<8xi1>
    scf.condition(%more) %i : index
  } do {
  ^bb0(%i: index):
    memref.store %v, %out[%i] : memref<8xf32>
    %next = arith.addi %i, %c1 : index
    scf.yield %next : index
  }
  return %out : memref<8xf32>
}

// EXPECT out: conditional gap at=n:2
func.func @loop_of_blocks(%n: index, %v: f32) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %out = memref.alloc(%n) : memref<?xf32>
  cf.br ^head(%c0 : index)
^head(%i: index):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^body, ^done
^body:
  memref.store %v, %out[%i] : memref<?xf32>
  %next = arith.addi %i, %c2 : index
  cf.br ^head(%next : index)
^done:
  return %out : memref<?xf32>
}

// EXPECT out: conditional gap at=n:101
func.func @early_return(%n: index, %v: f32) -> memref<?xf32> {
  %limit = arith.constant 100 : index
  %out = memref.alloc(%n) : memref<?xf32>
  %large = arith.cmpi sgt, %n, %limit : index
  cf.cond_br %large, ^skip, ^fill
^skip:
  return %out : memref<?xf32>
^fill:
  linalg.fill ins(%v : f32) outs(%out : memref<?xf32>)
  return %out : memref<?xf32>
}

// EXPECT out: full
func.func @error_path(%status: memref<i1>, %other: memref<4xf32>, %v: f32) -> memref<4xf32> {
  %out = memref.alloc() : memref<4xf32>
  %failed = memref.load %status[] : memref<i1>
  cf.cond_br %failed, ^error, ^fill
^error:
  memref.dealloc %out : memref<4xf32>
  return %other : memref<4xf32>
^fill:
  linalg.fill ins(%v : f32) outs(%out : memref<4xf32>)
  return %out : memref<4xf32>
}

// EXPECT out: full
func.func @assertion_narrows_the_sizes(%n: index, %v: vector<8xf32>) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %rest = arith.remsi %n, %c8 : index
  %fits = arith.cmpi eq, %rest, %c0 : index
  cf.assert %fits, "not a multiple of 8"
  %out = memref.alloc(%n) : memref<?xf32>
  scf.for %i = %c0 to %n step %c8 {
    vector.store %v, %out[%i] : memref<?xf32>, vector<8xf32>
  }
  return %out : memref<?xf32>
}

// Only powers of two get past the assertion, so n = 3 is no witness.
// EXPECT out: unknown
func.func @assertion_that_is_not_affine(%n: index, %v: f32) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %less = arith.subi %n, %c1 : index
  %bits = arith.andi %n, %less : index
  %power = arith.cmpi eq, %bits, %c0 : index
  cf.assert %power, "not a power of two"
  %out = memref.alloc(%n) : memref<?xf32>
  %usual = arith.cmpi ne, %n, %c3 : index
  scf.if %usual {
    linalg.fill ins(%v : f32) outs(%out : memref<?xf32>)
  }
  return %out : memref<?xf32>
}

// EXPECT row: conditional uninitialized-read at=i:4
func.func @allocation_in_a_loop(%out: memref<?xf32>, %v: f32) {
  affine.for %i = 2 to 9 step 2 {
    %row = memref.alloca(%i) : memref<?xf32>
    affine.for %j = 0 to 2 {
      affine.store %v, %row[%j] : memref<?xf32>
    }
    %x = affine.load %row[%i - 1] : memref<?xf32>
  }
  return
}

// EXPECT private: full
// EXPECT shared: full race overlap
// EXPECT counter: full
func.func @races(%shared: memref<f32>, %counter: memref<f32>, %v: f32) {
  scf.forall (%i) in (4) {
    %private = memref.alloca() : memref<f32>
    memref.store %v, %private[] : memref<f32>
    memref.store %v, %shared[] : memref<f32>
  }
  scf.forall (%i) in (4) {
    memref.atomic_rmw addf %v, %counter[] : (f32, memref<f32>) -> f32
  }
  return
}

// EXPECT out: unknown reason~'index'
// EXPECT tail: partial gap missed=4
func.func @subscript_from_data(%in: memref<4xindex>, %v: f32) -> (memref<4xf32>, memref<8xf32>) {
  %out = memref.alloc() : memref<4xf32>
  %tail = memref.alloc() : memref<8xf32>
  %front = memref.subview %tail[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  affine.for %i = 0 to 4 {
    %index = affine.load %in[%i] : memref<4xindex>
    memref.store %v, %out[%index] : memref<4xf32>
    memref.store %v, %front[%index] : memref<4xf32, strided<[1]>>
  }
  return %out, %tail : memref<4xf32>, memref<8xf32>
}

// EXPECT out: full
func.func @size_from_data(%count: memref<index>, %v: f32) -> memref<?xf32> {
  %n = memref.load %count[] : memref<index>
  %out = memref.alloc(%n) : memref<?xf32>
  affine.for %i = 0 to %n {
    affine.store %v, %out[%i] : memref<?xf32>
  }
  return %out : memref<?xf32>
}

// EXPECT out: partial gap missed=2
func.func @half_known_condition(%in: memref<8xi1>, %v: f32) -> memref<8xf32> {
  %c6 = arith.constant 6 : index
  %out = memref.alloc() : memref<8xf32>
  affine.for %i = 0 to 8 {
    %data = affine.load %in[%i] : memref<8xi1>
    %early = arith.cmpi slt, %i, %c6 : index
    %both = arith.andi %early, %data : i1
    scf.if %both {
      memref.store %v, %out[%i] : memref<8xf32>
    }
  }
  return %out : memref<8xf32>
}

// EXPECT a: full
// EXPECT b: conditional gap
func.func @chosen_buffer(%first: i1, %v: f32) -> (memref<4xf32>, memref<4xf32>) {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  %chosen = arith.select %first, %a, %b : memref<4xf32>
  linalg.fill ins(%v : f32) outs(%chosen : memref<4xf32>)
  return %chosen, %b : memref<4xf32>, memref<4xf32>
}

// EXPECT a: full
// EXPECT b: unknown
func.func @swapped_buffers(%n: index, %v: f32) -> memref<4xf32> {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  linalg.fill ins(%v : f32) outs(%a : memref<4xf32>)
  %last:2 = affine.for %i = 0 to %n iter_args(%from = %a, %to = %b) -> (memref<4xf32>, memref<4xf32>) {
    memref.copy %from, %to : memref<4xf32> to memref<4xf32>
    affine.yield %to, %from : memref<4xf32>, memref<4xf32>
  }
  return %last#0 : memref<4xf32>
}

// EXPECT out: full
func.func @both_arms_of_a_product(%n: index, %v: f32) -> memref<?xf32> {
  %out = memref.alloc(%n) : memref<?xf32>
  affine.for %i = 0 to %n {
    %square = arith.muli %i, %i : index
    %small = arith.cmpi slt, %square, %n : index
    scf.if %small {
      memref.store %v, %out[%i] : memref<?xf32>
    } else {
      memref.store %v, %out[%i] : memref<?xf32>
    }
  }
  return %out : memref<?xf32>
}

// EXPECT tmp: partial uninitialized-read
func.func @allocation_under_data(%d: memref<i1>) -> f32 {
  %c0 = arith.constant 0 : index
  %c = memref.load %d[] : memref<i1>
  %r = scf.if %c -> f32 {
    %tmp = memref.alloc() : memref<4xf32>
    %x = memref.load %tmp[%c0] : memref<4xf32>
    scf.yield %x : f32
  } else {
    %z = arith.constant 0.0 : f32
    scf.yield %z : f32
  }
  return %r : f32
}

// EXPECT out: full
func.func @two_branches_on_the_same_data(%d: memref<i1>, %v: f32) -> memref<4xf32> {
  %out = memref.alloc() : memref<4xf32>
  %c = memref.load %d[] : memref<i1>
  %t = arith.constant true
  %n = arith.xori %c, %t : i1
  scf.if %c { linalg.fill ins(%v : f32) outs(%out : memref<4xf32>) }
  scf.if %n { linalg.fill ins(%v : f32) outs(%out : memref<4xf32>) }
  return %out : memref<4xf32>
}

// EXPECT out: full
func.func @offset_grows_by_the_tile_size(%n: index, %v: f32) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %out = memref.alloc(%n) : memref<?xf32>
  scf.for %i = %c0 to %n step %c8 iter_args(%o = %c0) -> index {
    %s = affine.min affine_map<(i)[n] -> (8, n - i)>(%i)[%n]
    %t = memref.subview %out[%o] [%s] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
    linalg.fill ins(%v : f32) outs(%t : memref<?xf32, strided<[1], offset: ?>>)
    %next = arith.addi %o, %s : index
    scf.yield %next : index
  }
  return %out : memref<?xf32>
}

// EXPECT out: full
func.func @offset_through_two_loops(%h: index, %v: f32) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %n = arith.muli %h, %c5 : index
  %out = memref.alloc(%n) : memref<?xf32>
  affine.for %i = 0 to %h iter_args(%o = %c0) -> index {
    %e = affine.for %j = 0 to 5 iter_args(%p = %o) -> index {
      memref.store %v, %out[%p] : memref<?xf32>
      %q = arith.addi %p, %c1 : index
      affine.yield %q : index
    }
    affine.yield %e : index
  }
  return %out : memref<?xf32>
}
