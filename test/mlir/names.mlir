// RUN: %polycover --format=json --fail-on=none %s | FileCheck %s
// RUN: %polycover --format=json --fail-on=none - < %s | FileCheck %s

// Locations that point elsewhere do not hide the names.
// RUN: sed 's/^\(  %%[^ ]* = .*>\)$/\1 loc("model.py":3:4)/' %s > %t.located.mlir
// RUN: %polycover --format=json --fail-on=none %t.located.mlir | FileCheck %s

// As an editor on Windows saves it.
// RUN: %python -c "import sys; sys.stdout.buffer.write(b'\xef\xbb\xbf' + sys.stdin.buffer.read().replace(b'\n', b'\r\n'))" < %s > "%t with space.MLIR"
// RUN: %polycover --format=json --fail-on=none "%t with space.MLIR" | FileCheck %s

// Bytecode has no names, unless the text that it points to is still there.
// RUN: mlir-opt --emit-bytecode %s -o %t.mlirbc
// RUN: %polycover --format=json --fail-on=none %t.mlirbc | FileCheck %s
// RUN: mlir-opt --emit-bytecode --strip-debuginfo %s -o %t.stripped.mlir
// RUN: %polycover --format=json --fail-on=none %t.stripped.mlir | FileCheck %s --check-prefix=PRINTER

// CHECK:      "name": "in.put"
// CHECK:      "extent": "[in_put_dim1] ->
// CHECK:      "name": "0"
// CHECK:      "extent": "[min_] ->
// CHECK:      "name": "late"
// CHECK:      "extent": "[r_1] ->
// CHECK:      "name": "row"
// CHECK:      "extent": "[{{.*}}j{{.*}}] ->

// PRINTER:    "name": "arg0"
// PRINTER:    "name": "alloc"
// PRINTER:    "extent": "[arg1] ->

func.func private @sizes() -> (index, index)

func.func @names(%in.put: memref<2x?xf32>, %min: index) {
  %0 = memref.alloc(%min) : memref<?xf32>
  %r:2 = call @sizes() : () -> (index, index)
  %late =
      memref.alloc(%r#1) : memref<?xf32>
  scf.forall (%i, %j) in (1, 4) {
    %row = memref.alloca(%j) : memref<?xf32>
  }
  return
}
