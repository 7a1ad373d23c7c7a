#include "core/io/readers.h"
#include "tests/fuzz/exercise_model.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const quantlens::ModelFile file = quantlens::test::fuzzedFile("w-00001-of-00003.gguf", data, size);
    if (!textOf(file).starts_with(quantlens::kGgufMagic)) {
        return -1;  // Keeps other kinds of file out of the corpus.
    }
    quantlens::test::exerciseModel(file);
    return 0;
}
