// RUN: %exits 1 %polycover --require=out %s
// RUN: %polycover --require=out --extent out=8 %s
// RUN: %polycover --require=out --assume '[out_dim0] -> { : out_dim0 <= 8 }' --fail-on=none %s
// RUN: %polycover --require=out --region '{ out[i] : i < 8 }' --fail-on=none %s
// RUN: %polycover --format=json -j1 %S/control.mlir -o %t.one --fail-on=none
// RUN: %polycover --format=json -j4 %S/control.mlir -o %t.four --fail-on=none
// RUN: diff %t.one %t.four

func.func @eight(%out: memref<?xf32>, %v: f32) {
  affine.for %i = 0 to 8 {
    affine.store %v, %out[%i] : memref<?xf32>
  }
  return
}
