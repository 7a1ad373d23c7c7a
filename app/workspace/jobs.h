#pragma once

#include <QObject>
#include <QString>
#include <QThreadPool>

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "core/support/progress.h"

namespace quantlens {

/// A kind of background work. Each lane does one thing at a time, and only its latest request counts.
enum class Lane : std::uint8_t { Open, Prepare, Run, Inspect, Shade, Diagnose, Audit, Benchmark, Lesson, Save };

/// What work is given on its thread.
struct JobContext {
    Progress& progress;
    /// Hands a partial result to the UI thread, where `deliver` runs unless the request has gone stale.
    std::function<void(std::function<void()> deliver)> post;
};

/// Runs work off the UI thread. Requests are numbered: a newer one on the same lane cancels the older, whose result
/// is dropped. Work takes its inputs by value and returns a finished value, so nothing is shared while it runs.
class Jobs : public QObject {
    Q_OBJECT

public:
    struct Status {
        QString title;
        double fraction;
    };

    explicit Jobs(QObject* parent = nullptr);
    /// Cancels everything, and waits for it.
    ~Jobs() override;

    /// Calls `work(JobContext&)` on the lane's thread, and then `done(result)` on this one. If it throws, `failed`
    /// is emitted instead. `title` says what is going on, such as "Opening model.gguf".
    template <class Work, class Done>
    void start(Lane lane, const QString& title, Work work, Done done) {
        submit(lane, title, [work = std::move(work), done = std::move(done)](JobContext& context) mutable -> Delivery {
            auto result = std::make_shared<decltype(work(context))>(work(context));
            return [done = std::move(done), result] { done(std::move(*result)); };
        });
    }

    void cancel(Lane lane);
    void cancelAll();

    [[nodiscard]] bool busy() const { return status().has_value(); }
    [[nodiscard]] bool busy(Lane lane) const { return stateOf(lane).progress != nullptr; }
    /// That of the request that has run longest.
    [[nodiscard]] std::optional<Status> status() const;
    /// Handles events until no lane is busy, counting work that results start in turn.
    void waitUntilIdle();

signals:
    /// A request started, ended or was cancelled.
    void changed();
    void started(quantlens::Lane lane);
    /// `cancelAll` was called.
    void cancelled();
    void failed(quantlens::Lane lane, const QString& title, const QString& cause);

private:
    using Delivery = std::function<void()>;

    struct LaneState {
        /// One thread, so that a cancelled request has let go of its memory and the cores before the next begins.
        QThreadPool thread;
        std::uint64_t request = 0;
        QString title;
        /// Null while the lane is idle.
        std::shared_ptr<Progress> progress;
    };

    void submit(Lane lane, const QString& title, std::function<Delivery(JobContext&)> work);
    void deliverIfCurrent(Lane lane, std::uint64_t request, Delivery delivery);
    [[nodiscard]] LaneState& stateOf(Lane lane) { return lanes_.at(static_cast<std::size_t>(lane)); }
    [[nodiscard]] const LaneState& stateOf(Lane lane) const { return lanes_.at(static_cast<std::size_t>(lane)); }

    std::array<LaneState, static_cast<std::size_t>(Lane::Save) + 1> lanes_;
    std::uint64_t lastRequest_ = 0;
};

}  // namespace quantlens
