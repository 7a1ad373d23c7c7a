#include "core/analysis/benchmark_case.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <limits>
#include <map>

#include "core/analysis/activation.h"
#include "core/analysis/interleaved_timing.h"
#include "core/analysis/verdict.h"
#include "core/dispatch/matmul.h"
#include "core/support/arithmetic.h"

namespace quantlens {
namespace {

/// Several times the largest last-level cache of a desktop or a cloud machine's share.
constexpr std::int64_t kColdBytes = 600'000'000;
constexpr std::int64_t kMostColdCopies = 1 << 15;
constexpr std::int64_t kPeakRounds = 50'000;

/// Copies of a weight in one order, handed out in turn.
class WeightRotation {
public:
    WeightRotation(const TensorView& weight, bool cold) {
        const Bytes& bytes = weight.storage().bytes();
        const std::int64_t count = cold ? std::min(ceilDiv(kColdBytes, bytes.size()), kMostColdCopies) : 1;
        const std::int64_t stride = roundUp(bytes.size(), 64);
        const HeapBytes memory = Bytes::allocate(count * stride);
        for (std::int64_t copy = 0; copy < count; ++copy) {
            bytes.copyInto(0, memory.writable.subspan(copy * stride, bytes.size()));
            copies_.push_back(weight.withBytes(memory.bytes.slice(copy * stride, bytes.size())));
        }
    }

    const TensorView& next() { return copies_[turn_++ % copies_.size()]; }
    [[nodiscard]] const std::vector<TensorView>& copies() const { return copies_; }

private:
    std::vector<TensorView> copies_;
    std::size_t turn_ = 0;
};

/// A contender, and what its runs have produced.
class Entrant {
public:
    Entrant(const MatmulOptions& options, const GroundTruth& truth, WeightRotation& weights)
        : options_(options), truth_(truth), weights_(weights), y_(truth.cellCount()) {
        options_.trace = &trace_;
        if (options.kernel != nullptr) {
            // The plan's own kernels need not be in any registry.
            registry_.add(*options.kernel);
            options_.registry = &registry_;
        }
        if (options.kernel != nullptr && options.kernel->external) {
            // Another library repacks a weight when it first sees it, which is loading and not to be timed.
            for (const TensorView& copy : weights.copies()) {
                matmul(truth.x.narrow(0, 0, 1), copy, options_);
            }
        }
        run();
        check();
        options_.trace = nullptr;
    }

    void run() {
        scope_.reset();
        matmul(truth_.x, weights_.next(), y_, scope_, options_);
    }

    /// Judges the last output, unless it is the one that was judged before, and spoils it so that the next is new.
    void check() {
        if (judged_.empty() || std::memcmp(judged_.data(), y_.data(), y_.size() * sizeof(float)) != 0) {
            const Verdict verdict = judge(truth_, y_, trace_.arithmetic());
            diverged_ = std::max(diverged_, verdict.diverged);
            error_ = std::max(verdict.relativeRmsError, error_);
            judged_ = y_;
        }
        std::ranges::fill(y_, std::numeric_limits<float>::quiet_NaN());
    }

    [[nodiscard]] PeakLoop peakLoop() const { return trace_.kernel != nullptr ? trace_.kernel->peak : nullptr; }

    [[nodiscard]] BenchmarkResult result(Timing timing) const {
        const TensorView& weight = weights_.copies().front();
        return {
            .format = &weight.format(),
            .shape = {weight.rows(), weight.columns()},
            .rows = truth_.rows,
            .order = weight.order(),
            .precision = options_.precision,
            .threads = options_.threads,
            .kernel = std::string(trace_.kernelName()),
            .provider = std::string(trace_.providerName()),
            .medianMs = timing.medianSeconds * 1e3,
            .spread = timing.spread,
            .gigabytesPerSecond = static_cast<double>(weight.storage().bytes().size()) / timing.medianSeconds * 1e-9,
            .gigaflops = 2e-9 * static_cast<double>(truth_.cellCount() * weight.columns()) / timing.medianSeconds,
            .relativeRmsError = error_,
            .diverged = diverged_};
    }

private:
    MatmulOptions options_;
    const GroundTruth& truth_;
    WeightRotation& weights_;
    Registry registry_;
    Trace trace_;
    Scope scope_;
    std::vector<float> y_;
    std::vector<float> judged_;
    std::int64_t diverged_ = 0;
    double error_ = 0;
};

/// A loop that measures one limit of the machine on some number of threads.
struct LimitProbe {
    /// Null for a probe of bandwidth.
    PeakLoop peak;
    int threads;
    /// Bytes or operations in one run.
    double work;
    TimedTask task;
};

void addLimitProbes(std::vector<LimitProbe>& probes, PeakLoop peak, int threads, WeightRotation& weights) {
    const auto has = [&](PeakLoop loop) {
        return std::ranges::any_of(
            probes, [&](const LimitProbe& probe) { return probe.peak == loop && probe.threads == threads; });
    };
    if (peak != nullptr && !has(peak)) {
        const auto run = [=] { parallelFor(threads, {threads}, [&](std::int64_t /*task*/) { peak(kPeakRounds); }); };
        probes.push_back({peak, threads, static_cast<double>(peak(1) * kPeakRounds * threads), {run}});
    }
    MemoryLoop read = nullptr;
    for (const Provider& provider : allProviders()) {
        read = provider.available && provider.readMemory != nullptr ? provider.readMemory : read;
    }
    if (read == nullptr || has(nullptr)) {
        return;
    }
    const std::int64_t share = weights.copies().front().storage().bytes().size() / threads;
    // CPUs differ in how many streams they need to reach their bandwidth, so the better of two counts.
    for (const int streams : {1, 4}) {
        const auto run = [=, &weights] {
            const std::byte* bytes = weights.next().storage().bytes().data();
            parallelFor(threads, {threads}, [&](std::int64_t task) { read(bytes + task * share, share, streams); });
        };
        probes.push_back({nullptr, threads, static_cast<double>(share * threads), {run}});
    }
}

}  // namespace

std::vector<BenchmarkResult> timeContenders(const TensorView& weight, std::int64_t rows,
                                            std::span<const Contender> contenders, const BenchmarkPlan& plan,
                                            Progress& progress) {
    const GroundTruth truth =
        computeGroundTruth(makeActivation({.rows = rows}, weight.shape()), weight, {0, &progress});
    std::map<BlockOrder, WeightRotation> rotations;
    std::deque<Entrant> entrants;
    std::vector<TimedTask> tasks;
    std::vector<LimitProbe> probes;
    for (Contender contender : contenders) {
        progress.throwIfCancelled();
        if (!rotations.contains(contender.order)) {
            rotations.emplace(contender.order, WeightRotation(weight.prepack(contender.order), plan.cold));
        }
        // Counting tasks would show in the time of a short call, which needs no cancelling from inside.
        constexpr std::int64_t kLongCall = std::int64_t{1} << 26;
        contender.options.progress = truth.cellCount() * weight.columns() > kLongCall ? &progress : nullptr;
        Entrant& entrant = entrants.emplace_back(contender.options, truth, rotations.at(contender.order));
        tasks.push_back({[&entrant] { entrant.run(); }, [&entrant] { entrant.check(); }});
        addLimitProbes(probes, entrant.peakLoop(), contender.options.threads, rotations.at(contender.order));
    }
    for (const LimitProbe& probe : probes) {
        tasks.push_back(probe.task);
    }
    const std::vector<Timing> timings = timeInTurns(tasks, plan.seconds, &progress);

    std::vector<BenchmarkResult> results;
    for (std::size_t index = 0; index < entrants.size(); ++index) {
        BenchmarkResult& result = results.emplace_back(entrants[index].result(timings[index]));
        for (std::size_t probe = 0; probe < probes.size(); ++probe) {
            const double rate = probes[probe].threads == result.threads
                                    ? probes[probe].work / timings[entrants.size() + probe].medianSeconds * 1e-9
                                    : 0;
            if (probes[probe].peak == nullptr) {
                result.bandwidthLimit = std::max(result.bandwidthLimit, rate);
            } else if (probes[probe].peak == entrants[index].peakLoop()) {
                result.gigaflopsLimit = std::max(result.gigaflopsLimit, rate);
            }
        }
    }
    return results;
}

}  // namespace quantlens
