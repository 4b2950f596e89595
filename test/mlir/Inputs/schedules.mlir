// Each sequence is one schedule for the operations that are marked `last`.

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @clean(%root: !op {transform.readonly}) {
    %functions = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %functions {
      transform.apply_patterns.canonicalization
    } : !op
    transform.apply_cse to %functions : !op
    transform.yield
  }

  transform.named_sequence @tile(%root: !op {transform.readonly}) {
    %last = transform.structured.match attributes {last} in %root : (!op) -> !op
    %tiled, %i, %j = transform.structured.tile_using_for %last tile_sizes [4, 8] : (!op) -> (!op, !op, !op)
    transform.yield
  }

  transform.named_sequence @tile_twice(%root: !op {transform.readonly}) {
    %last = transform.structured.match attributes {last} in %root : (!op) -> !op
    %outer, %forall = transform.structured.tile_using_forall %last tile_sizes [16, 32] : (!op) -> (!op, !op)
    %inner, %i, %j = transform.structured.tile_using_for %outer tile_sizes [4, 8] interchange = [1, 0] : (!op) -> (!op, !op, !op)
    transform.yield
  }

  transform.named_sequence @threads(%root: !op {transform.readonly}) {
    %last = transform.structured.match attributes {last} in %root : (!op) -> !op
    %tiled, %forall = transform.structured.tile_using_forall %last num_threads [6, 4] : (!op) -> (!op, !op)
    transform.yield
  }

  transform.named_sequence @fuse(%root: !op {transform.readonly}) {
    %last = transform.structured.match attributes {last} in %root : (!op) -> !op
    %tiled, %i, %j = transform.structured.fuse %last tile_sizes [4, 8] : (!op) -> (!op, !op, !op)
    transform.yield
  }

  transform.named_sequence @fuse_in_parallel(%root: !op {transform.readonly}) {
    %last = transform.structured.match attributes {last} in %root : (!op) -> !op
    %tiled, %forall = transform.structured.fuse %last tile_sizes [4, 8] {use_forall} : (!op) -> (!op, !op)
    transform.yield
  }

  transform.named_sequence @peel(%root: !op {transform.readonly}) {
    %last = transform.structured.match attributes {last} in %root : (!op) -> !op
    %tiled, %i, %j = transform.structured.tile_using_for %last tile_sizes [4, 8] : (!op) -> (!op, !transform.op<"scf.for">, !transform.op<"scf.for">)
    %a, %b = transform.loop.peel %j : (!transform.op<"scf.for">) -> (!op, !op)
    %c, %d = transform.loop.peel %i : (!transform.op<"scf.for">) -> (!op, !op)
    transform.yield
  }

  transform.named_sequence @unroll(%root: !op {transform.readonly}) {
    %last = transform.structured.match attributes {last} in %root : (!op) -> !op
    %tiled, %i, %j = transform.structured.tile_using_for %last tile_sizes [1, 8] : (!op) -> (!op, !op, !op)
    transform.loop.unroll %i {factor = 3} : !op
    transform.yield
  }

  transform.named_sequence @coalesce(%root: !op {transform.readonly}) {
    %last = transform.structured.match attributes {last} in %root : (!op) -> !op
    %tiled, %i, %j = transform.structured.tile_using_for %last tile_sizes [4, 8] : (!op) -> (!op, !transform.op<"scf.for">, !op)
    transform.include @clean failures(propagate) (%root) : (!op) -> ()
    %one = transform.loop.coalesce %i : (!transform.op<"scf.for">) -> !transform.op<"scf.for">
    transform.yield
  }

  transform.named_sequence @pad(%root: !op {transform.readonly}) {
    %last = transform.structured.match attributes {last} in %root : (!op) -> !op
    %tiled, %i, %j = transform.structured.tile_using_for %last tile_sizes [4, 8] : (!op) -> (!op, !op, !op)
    %padded, %pads, %copies = transform.structured.pad %tiled {padding_values = [0.0 : f32, 0.0 : f32, 0.0 : f32], padding_dimensions = [0, 1]} : (!op) -> (!op, !op, !op)
    transform.yield
  }

  transform.named_sequence @pack(%root: !op {transform.readonly}) {
    %products = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    transform.foreach %products : !op {
    ^bb0(%product: !op):
      %packed = transform.structured.pack %product packed_sizes = [4, 8, 2] : (!op) -> !op
    }
    transform.yield
  }

  transform.named_sequence @split_reduction(%root: !op {transform.readonly}) {
    %products = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %fill, %partial, %merge, %loop = transform.structured.tile_reduction_using_for %products by tile_sizes = [0, 0, 3] : (!op) -> (!op, !op, !op, !op)
    transform.yield
  }

  transform.named_sequence @vectorize(%root: !op {transform.readonly}) {
    %others = transform.structured.match ops{["linalg.generic", "linalg.exp", "linalg.fill"]} in %root : (!op) -> !op
    %products = transform.structured.match ops{["linalg.matmul"]} in %root : (!op) -> !op
    %a, %loops:2 = transform.structured.tile_using_for %others tile_sizes [4, 8] : (!op) -> (!op, !op, !op)
    %b, %more:3 = transform.structured.tile_using_for %products tile_sizes [4, 8, 2] : (!op) -> (!op, !op, !op, !op)
    transform.structured.vectorize %a vector_sizes [4, 8] : !op
    transform.structured.vectorize %b vector_sizes [4, 8, 2] : !op
    transform.yield
  }

  transform.named_sequence @scalable(%root: !op {transform.readonly}) {
    %others = transform.structured.match ops{["linalg.generic"]} in %root : (!op) -> !op
    %a, %loops:2 = transform.structured.tile_using_for %others tile_sizes [2, [4]] : (!op) -> (!op, !op, !op)
    transform.structured.vectorize %a vector_sizes [2, [4]] : !op
    transform.yield
  }
}
