#include "core/io/readers.h"
#include "tests/fuzz/exercise_model.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const quantlens::ModelFile file = quantlens::test::fuzzedFile("w.safetensors", data, size);
    if (textOf(file).starts_with(quantlens::kGgufMagic) || textOf(file).starts_with(quantlens::kNpyMagic)) {
        return -1;  // Keeps other kinds of file out of the corpus.
    }
    quantlens::test::exerciseModel(file);
    return 0;
}
