#include "core/analysis/case_export.h"

#include <fmt/format.h>

#include "core/analysis/command_line.h"
#include "core/io/arrays.h"
#include "core/io/gguf_writer.h"
#include "core/support/text.h"

namespace quantlens {

std::string exportCase(const GroundTruth& truth, const Run& run, const std::filesystem::path& folder) {
    const std::array paths{folder / "weight.gguf", folder / "x.npy", folder / "y.npy", folder / "expected.npy"};
    std::error_code failure;
    for (const std::filesystem::path& path : paths) {
        if (std::filesystem::exists(std::filesystem::symlink_status(path, failure))) {
            throw Error(fmt::format("{} exists already: export to a new folder", printable(path.string())));
        }
    }
    std::filesystem::create_directories(folder, failure);
    if (failure) {
        throw Error(fmt::format("cannot make the folder {}: {}", printable(folder.string()), failure.message()));
    }
    std::array<OutputFile, paths.size()> files{OutputFile(paths[0]), OutputFile(paths[1]), OutputFile(paths[2]),
                                               OutputFile(paths[3])};
    const WeightSource source{paths[0].string(), "weight"};
    const std::vector<float> expected(truth.values.begin(), truth.values.end());
    writeGguf(files[0], std::array{GgufTensor{source.tensor, truth.weight}});
    writeNpy(files[1], truth.x);
    writeNpy(files[2], run.output);
    writeNpy(files[3], TensorView::borrow(expected, run.output.shape()));
    truth.weight.storage().bytes().throwIfChanged();
    for (OutputFile& file : files) {
        file.commit();
    }
    const ActivationSpec activation{
        .kind = ActivationKind::Given, .strided = !truth.x.isContiguous(), .path = paths[1].string()};
    if (run.source == RunSource::Foreign) {
        return compareCommandLine(source, activation, paths[2].string());
    }
    // The file holds the weight in canonical order, whichever order it came in.
    RunSettings settings = run.settings;
    if (run.order != BlockOrder::Canonical) {
        settings.order = run.order;
    }
    return matmulCommandLine(source, activation, settings);
}

}  // namespace quantlens
