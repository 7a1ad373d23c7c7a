#include "core/analysis/synthetic_weight.h"

#include <algorithm>
#include <random>
#include <vector>

#include "core/analysis/activation.h"
#include "core/analysis/check_cases.h"
#include "core/format/encode.h"

namespace quantlens {

TensorView syntheticWeight(const Format& format, const Shape& shape) {
    constexpr std::int64_t kPoolUnits = 512;
    // Not that of the default activation, which would then be made of the same values.
    constexpr std::uint64_t kPoolSeed = ~std::uint64_t{1};
    const std::int64_t unitBytes = format.bytesFor(kMaxBlockSize);
    std::mt19937_64 random;  // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-generator-seed): it must repeat
    std::vector<std::byte> pool(kPoolUnits * unitBytes);
    if (canEncode(format)) {
        encodeBlocks(format, makeActivation({.rows = kPoolUnits, .seed = kPoolSeed}, {1, kMaxBlockSize}).floats(),
                     pool.data());
    } else if (format.isPacked()) {
        CheckRecipe{.format = &format, .out = kPoolUnits, .blocks = kMaxBlockSize / format.blockSize}
            .weight()
            .storage()
            .bytes()
            .copyInto(0, pool);
    } else {
        std::ranges::generate(pool, [&] { return static_cast<std::byte>(random()); });
    }
    const HeapBytes memory = Bytes::allocate(format.bytesFor(shape.elementCount()));
    for (std::int64_t done = 0; done < memory.bytes.size(); done += unitBytes) {
        std::copy_n(&pool[random() % kPoolUnits * unitBytes], std::min(unitBytes, memory.bytes.size() - done),
                    &memory.writable[done]);
    }
    return {memory.bytes, format, shape};
}

}  // namespace quantlens
