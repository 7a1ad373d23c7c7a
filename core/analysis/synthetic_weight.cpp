#include "core/analysis/synthetic_weight.h"

#include <algorithm>
#include <random>
#include <vector>

#include "core/analysis/activation.h"
#include "core/format/encode.h"
#include "core/format/fields.h"
#include "core/format/small_floats.h"

namespace quantlens {

TensorView syntheticWeight(const Format& format, const Shape& shape, std::uint64_t seed) {
    constexpr std::int64_t kPoolUnits = 512;
    const std::int64_t unitBytes = format.bytesFor(kMaxBlockSize);
    std::mt19937_64 random(seed);
    std::vector<std::byte> pool(kPoolUnits * unitBytes);
    if (canEncode(format)) {
        encodeBlocks(format, makeActivation({.rows = kPoolUnits, .seed = ~seed}, {1, kMaxBlockSize}).floats(),
                     pool.data());
    } else {
        std::ranges::generate(pool, [&] { return static_cast<std::byte>(random()); });
        for (std::size_t block = 0; format.isPacked() && block < pool.size(); block += format.blockBytes) {
            writeItem(format.field(Role::Scale), 0, floatToHalf(std::uniform_real_distribution(0.01F, 0.02F)(random)),
                      &pool[block]);
        }
    }
    const HeapBytes memory = Bytes::allocate(format.bytesFor(shape.elementCount()));
    for (std::int64_t done = 0; done < memory.bytes.size(); done += unitBytes) {
        std::copy_n(&pool[random() % kPoolUnits * unitBytes], std::min(unitBytes, memory.bytes.size() - done),
                    &memory.writable[done]);
    }
    return {memory.bytes, format, shape};
}

}  // namespace quantlens
