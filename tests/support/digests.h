#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "core/tensor/tensor_view.h"

/// Digests in SKaiNET's notation, and its recipes for the inputs. They pin results bit for bit.
namespace quantlens::test {

/// Digests by name, such as "decode/Q4_K".
using Digests = std::map<std::string, std::string>;

/// "n=<count> fnv=<FNV-1a 64 of the little-endian bytes> head=<the first four bit patterns>".
std::string digestOf(std::span<const float> values);

/// The digest of x·Wᵀ from the scalar kernel for the weight's order, called by hand.
std::string scalarMatmulDigest(const TensorView& x, const TensorView& weight);
/// The same through the registry.
std::string dispatchedDigest(const TensorView& x, const TensorView& weight);

/// Every golden digest, over generated inputs, with the weights in that order.
Digests computeDigests(BlockOrder order);

/// Q8_0 with scale 1 and small codes, so that every product with `rampActivation` is exact.
TensorView smallCodeWeight(std::int64_t out, std::int64_t in);
TensorView rampActivation(std::int64_t in);

/// The text of goldens/digests.txt.
std::string digestsText(const Digests& digests);

}  // namespace quantlens::test
