#pragma once

#include <QProcess>

#include "core/format/table.h"
#include "core/io/arrays.h"
#include "tests/commands/run_command.h"
#include "tests/support/random_tensors.h"
#include "tests/support/test_files.h"

namespace quantlens::test {

/// A model whose one tensor is "w", and an activation for it.
struct ProductFiles {
    TestFolder folder;
    TensorView weight = randomWeight(formatNamed("Q4_K"), {21, 768});
    TensorView x = randomActivation({3, 768});
    std::string model = folder.write("model.gguf", GgufBuilder().tensor("w", weight).build());
    std::string input = save("x.npy", x);

    [[nodiscard]] std::string save(std::string_view name, const TensorView& values) const {
        OutputFile file(folder / name);
        writeNpy(file, values);
        file.commit();
        return folder / name;
    }
};

/// Runs a line that starts with "quantlens" and needs no quotes.
inline CommandResult runLine(const std::string& line) {
    std::vector<std::string> words;
    for (const QString& word : QProcess::splitCommand(QString::fromStdString(line)).sliced(1)) {
        words.push_back(word.toStdString());
    }
    return run(words);
}

}  // namespace quantlens::test
