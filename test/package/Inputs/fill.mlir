func.func @fill(%out: memref<?xf32>, %zero: f32) {
  linalg.fill ins(%zero : f32) outs(%out : memref<?xf32>)
  return
}
