// Times `prepack` to each order beside a plain copy of the same bytes, into memory that is already mapped.

#include <fmt/format.h>

#include <cstring>

#include "core/analysis/benchmark.h"
#include "core/analysis/interleaved_timing.h"
#include "core/analysis/synthetic_weight.h"
#include "core/kernels/cpu_features.h"

int main() {
    using namespace quantlens;
    fmt::print("{}\nrate of prepack as a share of memcpy's, each on one thread\n", cpuName());
    fmt::print("format  shape       memcpy GB/s  input-block-major  row-interleaved\n");
    for (const Format* format : coreFormats()) {
        for (const WeightShape shape : {WeightShape{4096, 4096}, WeightShape{4096, 14336}, WeightShape{11001, 2816}}) {
            const TensorView weight = syntheticWeight(*format, {shape.out, shape.in});
            const std::int64_t size = weight.touchedBytes();
            const HeapBytes memory = Bytes::allocate(weight.touchedBytes());
            const auto prepackTo = [&](BlockOrder order) {
                return TimedTask{[&, order] { static_cast<void>(weight.prepack(order, memory.writable, {1})); }};
            };
            const std::array tasks{
                TimedTask{[&] { std::memcpy(memory.writable.data(), weight.storage().bytes().data(), size); }},
                prepackTo(BlockOrder::InputBlockMajor), prepackTo(BlockOrder::RowInterleaved)};
            const std::vector<Timing> times = timeInTurns(tasks, 0.05);
            fmt::print(
                "{:7} {:11} {:11.1f} {:18.2f} {:16.2f}\n", format->name, fmt::format("{}x{}", shape.out, shape.in),
                static_cast<double>(size) / times[0].medianSeconds * 1e-9,
                times[0].medianSeconds / times[1].medianSeconds, times[0].medianSeconds / times[2].medianSeconds);
        }
    }
}
