// Correct kernels. No upstream transformation may give any of them a finding that fails.

#id = affine_map<(i, j) -> (i, j)>

func.func @negate(%in: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %h = tensor.dim %in, %c0 : tensor<?x?xf32>
  %w = tensor.dim %in, %c1 : tensor<?x?xf32>
  %out = tensor.empty(%h, %w) : tensor<?x?xf32>
  %r = linalg.generic {last, indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%in : tensor<?x?xf32>) outs(%out : tensor<?x?xf32>) {
  ^bb0(%x: f32, %old: f32):
    %y = arith.negf %x : f32
    linalg.yield %y : f32
  } -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

func.func @product_then_exp(%a: tensor<30x20xf32>, %b: tensor<20x50xf32>) -> tensor<30x50xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<30x50xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<30x50xf32>) -> tensor<30x50xf32>
  %product = linalg.matmul ins(%a, %b : tensor<30x20xf32>, tensor<20x50xf32>) outs(%zeros : tensor<30x50xf32>) -> tensor<30x50xf32>
  %r = linalg.exp {last} ins(%product : tensor<30x50xf32>) outs(%empty : tensor<30x50xf32>) -> tensor<30x50xf32>
  return %r : tensor<30x50xf32>
}

func.func @dynamic_product(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %h = tensor.dim %a, %c0 : tensor<?x?xf32>
  %w = tensor.dim %b, %c1 : tensor<?x?xf32>
  // Tiling forgets that these two agree.
  %k = tensor.dim %a, %c1 : tensor<?x?xf32>
  %also_k = tensor.dim %b, %c0 : tensor<?x?xf32>
  %agree = arith.cmpi eq, %k, %also_k : index
  cf.assert %agree, "the inner sizes differ"
  %out = tensor.empty(%h, %w) : tensor<?x?xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%out : tensor<?x?xf32>) -> tensor<?x?xf32>
  %r = linalg.matmul {last} ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%zeros : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

func.func @transpose(%in: tensor<?x17xf32>) -> tensor<17x?xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %in, %c0 : tensor<?x17xf32>
  %out = tensor.empty(%n) : tensor<17x?xf32>
  %r = linalg.transpose ins(%in : tensor<?x17xf32>) outs(%out : tensor<17x?xf32>) permutation = [1, 0] {last}
  return %r : tensor<17x?xf32>
}
