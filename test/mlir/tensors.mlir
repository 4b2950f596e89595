// RUN: %expect %s

// Each iteration starts from the empty tensor again.
// EXPECT out: partial gap missed=12
func.func @loop_ignores_its_argument(%part: tensor<4xf32>) -> tensor<16xf32> {
  %out = tensor.empty() : tensor<16xf32>
  %r = affine.for %i = 0 to 16 step 4 iter_args(%so_far = %out) -> tensor<16xf32> {
    %next = tensor.insert_slice %part into %out[%i] [4] [1] : tensor<4xf32> into tensor<16xf32>
    affine.yield %next : tensor<16xf32>
  }
  return %r : tensor<16xf32>
}

// EXPECT out: partial gap missed=16
func.func @loop_drops_its_work(%part: tensor<4xf32>) -> tensor<16xf32> {
  %out = tensor.empty() : tensor<16xf32>
  %r = affine.for %i = 0 to 16 step 4 iter_args(%so_far = %out) -> tensor<16xf32> {
    %next = tensor.insert_slice %part into %so_far[%i] [4] [1] : tensor<4xf32> into tensor<16xf32>
    affine.yield %so_far : tensor<16xf32>
  }
  return %r : tensor<16xf32>
}

// EXPECT scratch: full
// EXPECT out: full
func.func @hoisted_scratch_is_no_race(%v: f32) -> tensor<16xf32> {
  %scratch = tensor.empty() : tensor<4xf32>
  %out = tensor.empty() : tensor<16xf32>
  %r = scf.forall (%i) = (0) to (16) step (4) shared_outs(%shared = %out) -> tensor<16xf32> {
    %part = linalg.fill ins(%v : f32) outs(%scratch : tensor<4xf32>) -> tensor<4xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %shared[%i] [4] [1] : tensor<4xf32> into tensor<16xf32>
    }
  }
  return %r : tensor<16xf32>
}

// EXPECT out: full
func.func @one_empty_for_many(%v: f32) -> (tensor<4xf32>, tensor<4xf32>) {
  %out = tensor.empty() : tensor<4xf32>
  %a = linalg.fill ins(%v : f32) outs(%out : tensor<4xf32>) -> tensor<4xf32>
  %b = linalg.exp ins(%a : tensor<4xf32>) outs(%out : tensor<4xf32>) -> tensor<4xf32>
  %c = linalg.exp ins(%b : tensor<4xf32>) outs(%out : tensor<4xf32>) -> tensor<4xf32>
  return %c, %b : tensor<4xf32>, tensor<4xf32>
}

// EXPECT out: partial gap missed=2
func.func @worst_end(%half: tensor<2xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %out = tensor.empty() : tensor<4xf32>
  %a = tensor.insert_slice %half into %out[0] [2] [1] : tensor<2xf32> into tensor<4xf32>
  %b = tensor.insert_slice %half into %a[2] [2] [1] : tensor<2xf32> into tensor<4xf32>
  return %b, %a : tensor<4xf32>, tensor<4xf32>
}

// The read comes last, but it is of the older value.
// EXPECT out: full uninitialized-read
func.func @read_of_an_older_value(%v: f32) -> (tensor<4xf32>, f32) {
  %c0 = arith.constant 0 : index
  %out = tensor.empty() : tensor<4xf32>
  %a = linalg.fill ins(%v : f32) outs(%out : tensor<4xf32>) -> tensor<4xf32>
  %x = tensor.extract %out[%c0] : tensor<4xf32>
  return %a, %x : tensor<4xf32>, f32
}

// EXPECT dead: full dead-write overlap
// EXPECT seen: full
func.func @overwritten_fills(%in: tensor<4xf32>, %v: f32) -> (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) {
  %dead = tensor.empty() : tensor<4xf32>
  %seen = tensor.empty() : tensor<4xf32>
  %a = linalg.fill ins(%v : f32) outs(%dead : tensor<4xf32>) -> tensor<4xf32>
  %b = linalg.fill ins(%v : f32) outs(%seen : tensor<4xf32>) -> tensor<4xf32>
  %c = linalg.copy ins(%in : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  %d = linalg.copy ins(%in : tensor<4xf32>) outs(%b : tensor<4xf32>) -> tensor<4xf32>
  return %c, %d, %b : tensor<4xf32>, tensor<4xf32>, tensor<4xf32>
}

// EXPECT out: full overlap
func.func @slices_of_one_value(%v: f32) -> tensor<8xf32> {
  %out = tensor.empty() : tensor<8xf32>
  %a = tensor.extract_slice %out[0] [5] [1] : tensor<8xf32> to tensor<5xf32>
  %b = tensor.extract_slice %out[4] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %fa = linalg.fill ins(%v : f32) outs(%a : tensor<5xf32>) -> tensor<5xf32>
  %fb = linalg.fill ins(%v : f32) outs(%b : tensor<4xf32>) -> tensor<4xf32>
  %one = tensor.insert_slice %fa into %out[0] [5] [1] : tensor<5xf32> into tensor<8xf32>
  %two = tensor.insert_slice %fb into %one[4] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %two : tensor<8xf32>
}

// EXPECT out: partial gap missed=7
func.func @putting_back_is_no_write(%v: f32) -> tensor<8xf32> {
  %c1 = arith.constant 1 : index
  %out = tensor.empty() : tensor<8xf32>
  %slice = tensor.extract_slice %out[4] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %one = tensor.insert %v into %slice[%c1] : tensor<4xf32>
  %back = tensor.insert_slice %one into %out[4] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %back : tensor<8xf32>
}

// EXPECT out: partial gap element=4
func.func @put_back_elsewhere(%v: f32) -> tensor<8xf32> {
  %out = tensor.empty() : tensor<8xf32>
  %slice = tensor.extract_slice %out[4] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %filled = linalg.fill ins(%v : f32) outs(%slice : tensor<4xf32>) -> tensor<4xf32>
  %moved = tensor.insert_slice %filled into %out[0] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %moved : tensor<8xf32>
}

// EXPECT chosen: conditional gap at=n:0
// EXPECT both: full
func.func @branches(%n: index, %data: tensor<i1>, %v: f32) -> (tensor<4xf32>, tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %chosen = tensor.empty() : tensor<4xf32>
  %both = tensor.empty() : tensor<4xf32>
  %filled = linalg.fill ins(%v : f32) outs(%chosen : tensor<4xf32>) -> tensor<4xf32>
  %positive = arith.cmpi sgt, %n, %c0 : index
  %a = arith.select %positive, %filled, %chosen : tensor<4xf32>
  %flag = tensor.extract %data[] : tensor<i1>
  %b = scf.if %flag -> tensor<4xf32> {
    %x = linalg.fill ins(%v : f32) outs(%both : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %x : tensor<4xf32>
  } else {
    %y = linalg.copy ins(%filled : tensor<4xf32>) outs(%both : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %y : tensor<4xf32>
  }
  return %a, %b : tensor<4xf32>, tensor<4xf32>
}

// EXPECT start: full
// EXPECT next: full
func.func @iteration_into_a_new_tensor(%n: index, %v: f32) -> tensor<4xf32> {
  %start = tensor.empty() : tensor<4xf32>
  %next = tensor.empty() : tensor<4xf32>
  %first = linalg.fill ins(%v : f32) outs(%start : tensor<4xf32>) -> tensor<4xf32>
  %r = affine.for %i = 0 to %n iter_args(%x = %first) -> tensor<4xf32> {
    %y = linalg.exp ins(%x : tensor<4xf32>) outs(%next : tensor<4xf32>) -> tensor<4xf32>
    affine.yield %y : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// EXPECT out: full
// EXPECT in: absent
func.func @reshaped_chain(%in: tensor<?xf32>, %h: index, %w: index) -> tensor<?x?xf32> {
  %out = tensor.empty(%h, %w) : tensor<?x?xf32>
  %flat = tensor.collapse_shape %out [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %copied = linalg.copy ins(%in : tensor<?xf32>) outs(%flat : tensor<?xf32>) -> tensor<?xf32>
  %back = tensor.expand_shape %copied [[0, 1]] output_shape [%h, %w] : tensor<?xf32> into tensor<?x?xf32>
  return %back : tensor<?x?xf32>
}

// EXPECT half: partial uninitialized-read
// EXPECT padded: absent
func.func @pad_reads(%part: tensor<2xf32>, %v: f32) -> tensor<6xf32> {
  %half = tensor.empty() : tensor<4xf32>
  %a = tensor.insert_slice %part into %half[0] [2] [1] : tensor<2xf32> into tensor<4xf32>
  %padded = tensor.pad %a low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<4xf32> to tensor<6xf32>
  return %padded : tensor<6xf32>
}

func.func private @destination(tensor<4xf32>) -> tensor<4xf32>

// EXPECT out: unknown reason~'destination'
func.func @chain_goes_into_a_call() -> tensor<4xf32> {
  %out = tensor.empty() : tensor<4xf32>
  %r = call @destination(%out) : (tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// EXPECT out: full
func.func @while_carries_a_tensor(%n: index, %v: f32) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %out = tensor.empty(%n) : tensor<?xf32>
  %r:2 = scf.while (%i = %c0, %t = %out) : (index, tensor<?xf32>) -> (index, tensor<?xf32>) {
    %more = arith.cmpi ne, %i, %n : index
    scf.condition(%more) %i, %t : index, tensor<?xf32>
  } do {
  ^bb0(%i: index, %t: tensor<?xf32>):
    %u = tensor.insert %v into %t[%i] : tensor<?xf32>
    %next = arith.addi %i, %c1 : index
    scf.yield %next, %u : index, tensor<?xf32>
  }
  return %r#1 : tensor<?xf32>
}

func.func private @any_size() -> tensor<?xf32>

// EXPECT out: full
func.func @size_from_a_call(%v: f32) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %t = call @any_size() : () -> tensor<?xf32>
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %m = arith.addi %n, %n : index
  %out = tensor.empty(%m) : tensor<?xf32>
  %a = tensor.insert_slice %t into %out[0] [%n] [1] : tensor<?xf32> into tensor<?xf32>
  %b = tensor.insert_slice %t into %a[%n] [%n] [1] : tensor<?xf32> into tensor<?xf32>
  return %b : tensor<?xf32>
}

// EXPECT out: full race overlap
func.func @overlapping_tiles(%v: f32) -> tensor<16xf32> {
  %out = tensor.empty() : tensor<16xf32>
  %r = scf.forall (%i) in (3) shared_outs(%s = %out) -> tensor<16xf32> {
    %o = affine.apply affine_map<(i) -> (i * 4)>(%i)
    %e = tensor.extract_slice %s[%o] [8] [1] : tensor<16xf32> to tensor<8xf32>
    %f = linalg.fill ins(%v : f32) outs(%e : tensor<8xf32>) -> tensor<8xf32>
    scf.forall.in_parallel { tensor.parallel_insert_slice %f into %s[%o] [8] [1] : tensor<8xf32> into tensor<16xf32> }
  }
  return %r : tensor<16xf32>
}

// EXPECT out: full race overlap
func.func @overlapping_tiles_of_the_init(%v: f32) -> tensor<16xf32> {
  %out = tensor.empty() : tensor<16xf32>
  %r = scf.forall (%i) in (3) shared_outs(%s = %out) -> tensor<16xf32> {
    %o = affine.apply affine_map<(i) -> (i * 4)>(%i)
    %e = tensor.extract_slice %out[%o] [8] [1] : tensor<16xf32> to tensor<8xf32>
    %f = linalg.fill ins(%v : f32) outs(%e : tensor<8xf32>) -> tensor<8xf32>
    scf.forall.in_parallel { tensor.parallel_insert_slice %f into %s[%o] [8] [1] : tensor<8xf32> into tensor<16xf32> }
  }
  return %r : tensor<16xf32>
}

// EXPECT out: partial gap
func.func @empty_returned() -> tensor<4xf32> {
  %out = tensor.empty() : tensor<4xf32>
  return %out : tensor<4xf32>
}

// EXPECT out: partial gap missed=4
func.func @tiles_go_back_into_the_init(%v: f32) -> tensor<6xf32> {
  %out = tensor.empty() : tensor<6xf32>
  %r = affine.for %i = 0 to 4 step 2 iter_args(%so_far = %out) -> tensor<6xf32> {
    %tile = tensor.extract_slice %out[%i] [2] [1] : tensor<6xf32> to tensor<2xf32>
    %filled = linalg.fill ins(%v : f32) outs(%tile : tensor<2xf32>) -> tensor<2xf32>
    %next = tensor.insert_slice %filled into %out[%i] [2] [1] : tensor<2xf32> into tensor<6xf32>
    affine.yield %next : tensor<6xf32>
  }
  return %r : tensor<6xf32>
}
