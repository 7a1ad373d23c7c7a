// usage: scale_benchmark PROGRAM FOLDER
// Generates a model of 8 GB in FOLDER, and one of a tenth, runs the quantlens PROGRAM on each, and removes them.
// The comparison with gguf-py needs python3 with the gguf package.

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <thread>

#include "core/format/table.h"
#include "core/io/model.h"
#include "core/io/output_file.h"
#include "core/support/arithmetic.h"
#include "tests/support/random_tensors.h"
#include "tests/support/test_files.h"

namespace quantlens::test {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::int64_t kWidth = 4096;

double secondsSince(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

void addVocabulary(GgufBuilder& builder, std::int64_t tokens) {
    std::string words = builder.number(8, 4) + builder.number(tokens, 8);
    std::string types = builder.number(5, 4) + builder.number(tokens, 8);
    for (std::int64_t token = 0; token < tokens; ++token) {
        words += builder.string(fmt::format("t{}", token));
        types += builder.number(1, 4);
    }
    builder.key("tokenizer.ggml.tokens", 9, words).key("tokenizer.ggml.token_type", 9, types);
}

/// The file has no holes: each tensor repeats a few random rows of its format.
void generateModel(const std::filesystem::path& path, std::int64_t divisor) {
    GgufBuilder builder;
    addVocabulary(builder, 150'000 / divisor);
    std::vector<std::pair<const Format*, std::int64_t>> tensors;
    std::int64_t size = 0;
    const auto add = [&](const std::string& name, const Format& format, std::int64_t rows) {
        builder.info(name, {rows, kWidth}, format.ggmlType, size);
        size += tensors.emplace_back(&format, format.bytesFor(rows * kWidth)).second;
    };
    add("output.weight", formatNamed("Q6_K"), 128'256 / divisor);
    for (int layer = 0; size < 8'000'000'000 / divisor; ++layer) {
        add(fmt::format("blk.{}.attn_q.weight", layer), formatNamed("Q8_0"), kWidth);
        add(fmt::format("blk.{}.ffn_up.weight", layer), formatNamed("Q4_K"), 14'336);
    }
    OutputFile output(path);
    output.write(builder.build());
    for (auto [format, left] : tensors) {
        const std::string rows = storedBytes(randomWeight(*format, {256, kWidth}));
        for (; left > 0; left -= std::ssize(rows)) {
            output.write(std::string_view(rows).substr(0, left));
        }
    }
    output.commit();
}

void dropFromPageCache(const std::filesystem::path& path) {
    const int descriptor = ::open(path.c_str(), O_RDONLY);
    ::posix_fadvise(descriptor, 0, 0, POSIX_FADV_DONTNEED);
    ::close(descriptor);
}

double cachedMegabytes(const Bytes& mapped) {
    const std::int64_t pageSize = ::sysconf(_SC_PAGESIZE);
    std::vector<unsigned char> pages(ceilDiv(mapped.size(), pageSize));
    ::mincore(const_cast<std::byte*>(mapped.data()), mapped.size(), pages.data());
    return static_cast<double>(std::ranges::count(pages, 1) * pageSize) / 1e6;
}

struct ProcessCost {
    double seconds = 0;
    /// The largest RssAnon seen, looking every millisecond.
    double privateMegabytes = 0;
};

double privateMegabytesOf(pid_t process) {
    std::ifstream status(fmt::format("/proc/{}/status", process));
    std::string word;
    while (status >> word && word != "RssAnon:") {
    }
    double kibibytes = 0;
    status >> kibibytes;
    return kibibytes * 1024 / 1e6;
}

ProcessCost runProcess(std::vector<std::string> words) {
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    const auto start = Clock::now();
    pid_t child = 0;
    int status = ::posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    ::posix_spawn_file_actions_destroy(&actions);
    ProcessCost cost;
    while (status == 0 && ::waitpid(child, &status, WNOHANG) == 0) {
        cost.privateMegabytes = std::max(cost.privateMegabytes, privateMegabytesOf(child));
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    cost.seconds = secondsSince(start);
    if (status != 0) {
        throw Error(fmt::format("{} {} failed", words[0], words[1]));
    }
    return cost;
}

ProcessCost measure(std::string_view label, const std::vector<std::string>& words, int runs = 1) {
    std::vector<ProcessCost> costs(runs);
    std::ranges::generate(costs, [&] { return runProcess(words); });
    std::ranges::sort(costs, {}, &ProcessCost::seconds);
    const ProcessCost median = costs[runs / 2];
    fmt::print("  {:<34}{:9.3f} s {:7.1f} MB private\n", label, median.seconds, median.privateMegabytes);
    return median;
}

void measureModel(const std::string& program, const std::string& path) {
    dropFromPageCache(path);
    const auto start = Clock::now();
    const Model model = Model::open(path);
    const double openSeconds = secondsSince(start);
    const Bytes& bytes = model.files().front().bytes;
    fmt::print("{:.2f} GB, {} tensors, output.weight {}\n", static_cast<double>(bytes.size()) / 1e9,
               model.tensors().size(), model.tensors().front().shape.toString());
    fmt::print("  {:<34}{:9.3f} s {:7.1f} MB read, with read-ahead, for a header of {:.1f} MB\n", "open, cold",
               openSeconds, cachedMegabytes(bytes), static_cast<double>(model.tensors().front().offset) / 1e6);

    const ProcessCost ours = measure("list, median of 5", {program, "list", path}, 5);
    const ProcessCost theirs = measure("gguf-py's reader, median of 3",
                                       {"python3", "-c", "import gguf, sys; gguf.GGUFReader(sys.argv[1])", path}, 3);
    fmt::print("  list is {:.0f} times as fast\n", theirs.seconds / ours.seconds);
    measure("audit, cold", {program, "audit", path});
    measure("matmul of output.weight, 1 row", {program, "matmul", path, "output.weight", "--rows", "1"});
    const std::string picture = path + ".png";
    measure("window on output.weight", {program, path, "--tensor", "output.weight", "--screenshot", picture});
    std::filesystem::remove(picture);
}

}  // namespace
}  // namespace quantlens::test

int main(int argc, char** argv) {
    if (argc != 3) {
        fmt::print(stderr, "usage: scale_benchmark PROGRAM FOLDER\n");
        return 2;
    }
    ::setenv("QT_QPA_PLATFORM", "offscreen", 1);
    const std::filesystem::path path = std::filesystem::path(argv[2]) / fmt::format("scale-{}.gguf", ::getpid());
    int status = 0;
    for (const int divisor : {10, 1}) {
        try {
            quantlens::test::generateModel(path, divisor);
            quantlens::test::measureModel(argv[1], path);
        } catch (const quantlens::Error& failure) {
            fmt::print(stderr, "{}\n", failure.what());
            status = 1;
        }
        std::filesystem::remove(path);
    }
    return status;
}
