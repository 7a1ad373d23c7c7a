#pragma once

#include <atomic>
#include <cstdint>

#include "core/support/error.h"

namespace quantlens {

/// Shared between long work and whoever watches it. Every member may be called from any thread.
class Progress {
public:
    Progress() = default;
    /// For an inner job: it is cancelled with `outer`, and keeps its own count. `outer` may be null.
    explicit Progress(const Progress* outer) : outer_(outer) {}

    /// Starts a stage of `total` steps.
    void begin(std::int64_t total) {
        done_ = 0;
        total_ = total;
    }
    void advance(std::int64_t steps = 1) { done_ += steps; }
    /// The finished share of the current stage, from 0 to 1.
    [[nodiscard]] double fraction() const {
        const std::int64_t total = total_;
        return total > 0 ? static_cast<double>(done_) / static_cast<double>(total) : 0.0;
    }

    void cancel() { cancelled_ = true; }
    [[nodiscard]] bool cancelled() const {
        for (const Progress* job = this; job != nullptr; job = job->outer_) {
            if (job->cancelled_) {
                return true;
            }
        }
        return false;
    }
    void throwIfCancelled() const {
        if (cancelled()) {
            throw Cancelled();
        }
    }

private:
    const Progress* outer_ = nullptr;
    std::atomic<std::int64_t> done_ = 0;
    std::atomic<std::int64_t> total_ = 0;
    std::atomic<bool> cancelled_ = false;
};

}  // namespace quantlens
