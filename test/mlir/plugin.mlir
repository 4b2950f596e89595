// RUN: %mlir-opt --pass-pipeline='builtin.module(write-coverage{notes=false})' --verify-diagnostics=only-expected %s
// RUN: not %mlir-opt --pass-pipeline='builtin.module(write-coverage{stats})' %s 2>&1 | FileCheck %s --check-prefix=STATS
// RUN: not %mlir-opt --pass-pipeline='builtin.module(func.func(write-coverage))' %s 2>&1 | FileCheck %s --check-prefix=NESTED

// Under the assumption nothing fails, and the IR is unchanged.
// RUN: %mlir-opt --pass-pipeline='builtin.module(write-coverage{assume="[n] -> { : n mod 4 = 0 }" require=out})' %s -o %t.after
// RUN: mlir-opt %s -o %t.before
// RUN: diff %t.before %t.after

// RUN: not %mlir-opt --pass-pipeline='builtin.module(write-coverage{fail-on=none require=out})' %s 2>&1 | FileCheck %s --check-prefix=REQUIRE
// RUN: not %mlir-opt --pass-pipeline='builtin.module(write-coverage{fail-on=overlap})' %s 2>&1 | FileCheck %s --check-prefix=OVERLAP
// RUN: not %mlir-opt --pass-pipeline='builtin.module(write-coverage{fail-on=none require=typo})' %s 2>&1 | FileCheck %s --check-prefix=NAME
// RUN: not %mlir-opt --pass-pipeline='builtin.module(write-coverage{fail-on=hole})' %s 2>&1 | FileCheck %s --check-prefix=KIND
// RUN: not %mlir-opt --pass-pipeline='builtin.module(write-coverage{assume=n})' %s 2>&1 | FileCheck %s --check-prefix=ASSUME
// RUN: %mlir-opt --pass-pipeline='builtin.module(write-coverage{budget=1})' %s 2>&1 | FileCheck %s --check-prefix=BUDGET

// STATS-DAG: 1 polly-write-coverage {{.*}} Number of fully covered arrays
// STATS-DAG: 1 polly-write-coverage {{.*}} Number of conditionally covered arrays
// NESTED: error: 'out' is not fully written
// REQUIRE: warning: 'out' is not fully written
// REQUIRE: error: 'out' {{.*}}required
// OVERLAP: error: twice[0] is written twice
// NAME: error: require: there is no array 'typo'
// KIND: error: fail-on: 'hole' is no kind of finding
// ASSUME: error: --assume 'n':
// BUDGET: remark: cannot tell whether 'out' is fully written: {{.*}}budget

func.func @whole_vectors(%n: index, %v: vector<4xf32>) -> memref<?xf32> {
  // expected-remark @below {{'out' is fully written when n mod 4 = 0}}
  %out = memref.alloc(%n) : memref<?xf32>
  affine.for %i = 0 to affine_map<()[n] -> (n floordiv 4)>()[%n] {
    affine.vector_store %v, %out[4 * %i] : memref<?xf32>, vector<4xf32>
  }
  // expected-error @below {{nothing writes out[0] when n = 1 [gap]}}
  return %out : memref<?xf32>
}

// expected-remark @below {{'twice' is fully written}}
func.func @overwritten(%twice: memref<4xf32>, %v: f32) {
  linalg.fill ins(%v : f32) outs(%twice : memref<4xf32>)
  linalg.fill ins(%v : f32) outs(%twice : memref<4xf32>)
  return
}
