#include "app/workspace/jobs.h"

#include <QCoreApplication>

#include <new>

namespace quantlens {

Jobs::Jobs(QObject* parent) : QObject(parent) {
    for (LaneState& state : lanes_) {
        state.thread.setMaxThreadCount(1);
        // A thread that lives on keeps its OpenMP team, so that no run's time includes starting one.
        state.thread.setExpiryTimeout(-1);
    }
}

Jobs::~Jobs() {
    blockSignals(true);
    cancelAll();
    for (LaneState& state : lanes_) {
        state.thread.waitForDone();
    }
}

void Jobs::submit(Lane lane, const QString& title, std::function<Delivery(JobContext&)> work) {
    LaneState& state = stateOf(lane);
    if (state.progress) {
        state.progress->cancel();
    }
    state.request = ++lastRequest_;
    state.title = title;
    state.progress = std::make_shared<Progress>();

    state.thread.start([this, lane, title, request = state.request, progress = state.progress, work = std::move(work)] {
        JobContext context{*progress, [&](Delivery part) { deliverIfCurrent(lane, request, std::move(part)); }};
        const auto failure = [&](const QString& cause) -> Delivery {
            return [this, lane, title, cause] { emit failed(lane, title, cause); };
        };
        Delivery outcome;
        try {
            progress->throwIfCancelled();
            outcome = work(context);
        } catch (const std::bad_alloc&) {
            outcome = failure(tr("this machine has too little memory for it"));
        } catch (const std::exception& error) {
            outcome = failure(QString::fromUtf8(error.what()));
        }
        context.post([this, lane, outcome = std::move(outcome)] {
            stateOf(lane).progress.reset();
            outcome();
            emit changed();
        });
    });
    emit started(lane);
    emit changed();
}

void Jobs::deliverIfCurrent(Lane lane, std::uint64_t request, Delivery delivery) {
    QMetaObject::invokeMethod(
        this,
        [this, lane, request, delivery = std::move(delivery)] {
            if (stateOf(lane).request == request) {
                delivery();
            }
        },
        Qt::QueuedConnection);
}

void Jobs::cancel(Lane lane) {
    LaneState& state = stateOf(lane);
    if (state.progress) {
        std::exchange(state.progress, nullptr)->cancel();
        state.request = 0;
        emit changed();
    }
}

void Jobs::cancelAll() {
    emit cancelled();
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
        cancel(static_cast<Lane>(lane));
    }
}

std::optional<Jobs::Status> Jobs::status() const {
    const LaneState* oldest = nullptr;
    for (const LaneState& state : lanes_) {
        if (state.progress && (oldest == nullptr || state.request < oldest->request)) {
            oldest = &state;
        }
    }
    if (oldest == nullptr) {
        return std::nullopt;
    }
    return Status{oldest->title, oldest->progress->fraction()};
}

void Jobs::waitUntilIdle() {
    QCoreApplication::processEvents();
    while (busy()) {
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

}  // namespace quantlens
