#pragma once

#include "core/analysis/fault.h"
#include "core/format/table.h"
#include "core/io/arrays.h"
#include "tests/support/random_tensors.h"
#include "tests/support/test_files.h"

namespace quantlens::test {

/// A small model on disk, with an activation for it.
struct WindowFiles {
    static constexpr std::int64_t kInputs = 768;

    /// Another seed gives other weights under the same names.
    static std::string modelBytes(std::uint64_t seed) {
        return GgufBuilder()
            .tensor("blk.0.up", upWeight(seed))
            .tensor("blk.1.down", randomWeight(formatNamed("Q4_K"), {20, kInputs}, seed))
            .tensor("<b>dense</b>", randomWeight(formatNamed("F16"), {12, kInputs}, seed))
            .build();
    }
    static TensorView upWeight(std::uint64_t seed = 1) {
        return randomWeight(formatNamed("Q4_0"), {14, kInputs}, seed);
    }

    [[nodiscard]] std::filesystem::path writeArray(std::string_view name, const TensorView& values) const {
        OutputFile file(folder / name);
        writeNpy(file, values);
        file.commit();
        return folder / name;
    }
    /// What a kernel with these faults makes of `x` and "blk.0.up".
    [[nodiscard]] TensorView outputWith(const FaultSet& faults) const {
        return TensorView::copyOf(replayFaults(faults, x, upWeight()), {x.rows(), upWeight().rows()});
    }

    TestFolder folder;
    TensorView x = randomActivation({3, kInputs});
    std::filesystem::path model = folder.write("model.gguf", modelBytes(1));
    std::filesystem::path input = writeArray("x.npy", x);
};

}  // namespace quantlens::test
