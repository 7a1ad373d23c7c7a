#include "core/analysis/interleaved_timing.h"

#include <algorithm>
#include <chrono>

namespace quantlens {
namespace {

/// Long enough for the clock, and for caches to settle after another task's turn.
constexpr double kSampleSeconds = 2e-3;
/// Beside a run this long, cold caches and sleeping threads do not show.
constexpr double kLongRunSeconds = 0.05;
constexpr int kFewestRounds = 3;

/// The mean time of as many runs as fill a sample.
double takeSample(const TimedTask& task) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    std::chrono::duration<double> elapsed{};
    int runs = 0;
    for (; elapsed.count() < kSampleSeconds; ++runs) {
        task.run();
        elapsed = Clock::now() - start;
    }
    return elapsed.count() / runs;
}

}  // namespace

std::vector<Timing> timeInTurns(std::span<const TimedTask> tasks, double seconds, const Progress* progress) {
    std::vector<std::vector<double>> samples(tasks.size());
    const auto end =
        std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds * static_cast<double>(tasks.size()));
    for (int round = 0; round < kFewestRounds || std::chrono::steady_clock::now() < end; ++round) {
        for (std::size_t task = 0; task < tasks.size(); ++task) {
            if (progress != nullptr) {
                progress->throwIfCancelled();
            }
            // A task finds the caches and threads as the one before left them, so its first sample only warms them up.
            const double first = takeSample(tasks[task]);
            samples[task].push_back(first < kLongRunSeconds ? takeSample(tasks[task]) : first);
            if (tasks[task].afterSample) {
                tasks[task].afterSample();
            }
        }
    }
    std::vector<Timing> timings;
    for (std::vector<double>& times : samples) {
        std::ranges::sort(times);
        const double median = times[times.size() / 2];
        timings.push_back({median, (times[times.size() * 3 / 4] - times[times.size() / 4]) / median});
    }
    return timings;
}

}  // namespace quantlens
