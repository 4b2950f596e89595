// RUN: %expect %s

func.func private @opaque(memref<8xf32>)
func.func private @reader(memref<8xf32> {bufferization.access = "read"})
func.func private @readonly(memref<8xf32> {llvm.readonly})
func.func private @nothing()
memref.global @table : memref<8xf32> = uninitialized
memref.global constant @constants : memref<8xf32> = dense<1.0>

// EXPECT to: conditional out-of-bounds
func.func private @fill_range(%to: memref<8xf32>, %from: index, %end: index, %v: f32) -> index {
  affine.for %i = %from to %end {
    affine.store %v, %to[%i] : memref<8xf32>
  }
  return %end : index
}

// EXPECT out: full
func.func @two_calls(%v: f32) -> memref<8xf32> {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  %out = memref.alloc() : memref<8xf32>
  %middle = call @fill_range(%out, %c0, %c3, %v) : (memref<8xf32>, index, index, f32) -> index
  call @fill_range(%out, %middle, %c8, %v) : (memref<8xf32>, index, index, f32) -> index
  return %out : memref<8xf32>
}

func.func private @make() -> memref<8xf32> {
  %inner = memref.alloc() : memref<8xf32>
  return %inner : memref<8xf32>
}

// EXPECT made: full
// EXPECT inner: absent
func.func @callee_allocates(%v: f32) -> memref<8xf32> {
  %made = call @make() : () -> memref<8xf32>
  linalg.fill ins(%v : f32) outs(%made : memref<8xf32>)
  return %made : memref<8xf32>
}

// EXPECT a: unknown "reason~the call to 'opaque' may write it"
// EXPECT b: partial gap
// EXPECT c: partial gap
// EXPECT d: partial
func.func @declarations() {
  %a = memref.alloc() : memref<8xf32>
  %b = memref.alloc() : memref<8xf32>
  %c = memref.alloc() : memref<8xf32>
  %d = memref.alloc() : memref<8xf32>
  call @reader(%b) : (memref<8xf32>) -> ()
  call @readonly(%c) : (memref<8xf32>) -> ()
  call @opaque(%a) : (memref<8xf32>) -> ()
  return
}

// The first call may have kept the buffer for the second.
// EXPECT out: full
func.func @kept_for_later(%v: f32) {
  %out = memref.alloc() : memref<8xf32>
  call @opaque(%out) : (memref<8xf32>) -> ()
  linalg.fill ins(%v : f32) outs(%out : memref<8xf32>)
  call @nothing() : () -> ()
  linalg.fill ins(%v : f32) outs(%out : memref<8xf32>)
  return
}

// EXPECT out: unknown reason~'recursive'
func.func @recursive(%out: memref<8xf32>, %i: index, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %more = arith.cmpi sgt, %i, %c0 : index
  scf.if %more {
    %next = arith.subi %i, %c1 : index
    func.call @recursive(%out, %next, %v) : (memref<8xf32>, index, f32) -> ()
  }
  return
}

// EXPECT table: full
// EXPECT constants: read-only
func.func @globals(%v: f32) {
  %c0 = arith.constant 0 : index
  %a = memref.get_global @table : memref<8xf32>
  %b = memref.get_global @table : memref<8xf32>
  %k = memref.get_global @constants : memref<8xf32>
  %x = memref.load %k[%c0] : memref<8xf32>
  memref.store %x, %a[%c0] : memref<8xf32>
  affine.for %i = 1 to 8 {
    affine.store %v, %b[%i] : memref<8xf32>
  }
  call @nothing() : () -> ()
  return
}

// The copy may read what the fill wrote, unless the arguments are distinct.
// EXPECT shared: full overlap
// EXPECT distinct: full dead-write overlap
func.func @arguments_may_overlap(%in: memref<8xf32>, %shared: memref<8xf32>, %distinct: memref<8xf32> {llvm.noalias}, %v: f32) {
  linalg.fill ins(%v : f32) outs(%shared : memref<8xf32>)
  linalg.fill ins(%v : f32) outs(%distinct : memref<8xf32>)
  memref.copy %in, %shared : memref<8xf32> to memref<8xf32>
  memref.copy %in, %distinct : memref<8xf32> to memref<8xf32>
  return
}

// EXPECT out: partial gap
func.func @stored_for_the_caller(%slot: memref<memref<8xf32>>) {
  %out = memref.alloc() : memref<8xf32>
  memref.store %out, %slot[] : memref<memref<8xf32>>
  return
}

// EXPECT out: unknown reason~'llvm.store' reason~'memref.extract_aligned_pointer_as_index'
func.func @through_a_pointer(%v: f32) -> memref<1xf32> {
  %out = memref.alloc() : memref<1xf32>
  %address = memref.extract_aligned_pointer_as_index %out : memref<1xf32> -> index
  %integer = arith.index_cast %address : index to i64
  %pointer = llvm.inttoptr %integer : i64 to !llvm.ptr
  llvm.store %v, %pointer : f32, !llvm.ptr
  return %out : memref<1xf32>
}

// EXPECT from: partial gap
// EXPECT to: unknown reason~'gpu.memcpy'
func.func @declared_effects() -> (memref<8xf32>, memref<8xf32>) {
  %from = memref.alloc() : memref<8xf32>
  %to = memref.alloc() : memref<8xf32>
  gpu.memcpy %to, %from : memref<8xf32>, memref<8xf32>
  return %from, %to : memref<8xf32>, memref<8xf32>
}

// EXPECT out: unknown reason~'async.execute'
func.func @unknown_region(%v: f32) -> memref<8xf32> {
  %out = memref.alloc() : memref<8xf32>
  %token = async.execute {
    linalg.fill ins(%v : f32) outs(%out : memref<8xf32>)
    async.yield
  }
  async.await %token : !async.token
  return %out : memref<8xf32>
}

// EXPECT grown: partial gap missed=4
// EXPECT twin: full
func.func @realloc_and_clone(%old: memref<4xf32>) -> (memref<8xf32>, memref<4xf32>) {
  %twin = bufferization.clone %old : memref<4xf32> to memref<4xf32>
  %grown = memref.realloc %old : memref<4xf32> to memref<8xf32>
  return %grown, %twin : memref<8xf32>, memref<4xf32>
}

// EXPECT out: full
func.func @gpu_alloc(%n: index, %v: f32) -> memref<?xf32> {
  %out = gpu.alloc(%n) : memref<?xf32>
  linalg.fill ins(%v : f32) outs(%out : memref<?xf32>)
  return %out : memref<?xf32>
}

// EXPECT out: unknown
func.func @dma(%in: memref<4xf32>, %tag: memref<1xi32>) -> memref<4xf32, 1> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %out = memref.alloc() : memref<4xf32, 1>
  memref.dma_start %in[%c0], %out[%c0], %c4, %tag[%c0] : memref<4xf32>, memref<4xf32, 1>, memref<1xi32>
  memref.dma_wait %tag[%c0], %c4 : memref<1xi32>
  return %out : memref<4xf32, 1>
}
