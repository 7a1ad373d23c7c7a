#include "widgets/canvas/cell_renderer.h"

#include <QtConcurrent/QtConcurrentRun>

#include <cmath>

#include "widgets/base/drawing_threads.h"
#include "widgets/canvas/cell_colors.h"

namespace quantlens {
namespace {

/// Reading more cells than this for one picture would take longer than a user waits.
constexpr std::int64_t kMostCellsReadDirectly = std::int64_t{1} << 21;

template <class Result, class Work>
std::unique_ptr<QFutureWatcher<Result>> startDrawingJob(Work work, CellRenderer* renderer,
                                                        void (CellRenderer::*take)()) {
    auto watcher = std::make_unique<QFutureWatcher<Result>>();
    QObject::connect(watcher.get(), &QFutureWatcherBase::finished, renderer, take);
    watcher->setFuture(QtConcurrent::run(drawingThreads(), std::move(work)));
    return watcher;
}

/// Waits if it must. The watcher may be in the middle of its own signal, so it is deleted later.
template <class Result>
Result takeDrawingResult(std::unique_ptr<QFutureWatcher<Result>>& job, QObject* owner) {
    QFutureWatcher<Result>* watcher = job.release();
    watcher->disconnect(owner);
    watcher->setParent(owner);
    watcher->deleteLater();
    return watcher->future().takeResult();
}

ReducedCells reduceForPicture(const CellSource& source, const ReducedCells* overview, const Tiling& tiling,
                              const Progress& progress) {
    if (overview == nullptr) {
        return sampleOfTiles(source, tiling, progress);
    }
    const bool fineEnough =
        overview->tiling.rows.step <= tiling.rows.step && overview->tiling.columns.step <= tiling.columns.step;
    ReducedCells reduced = fineEnough || tiling.rows.cells() * tiling.columns.cells() > kMostCellsReadDirectly
                               ? largestOfTiles(*overview, tiling, progress)
                               : largestOfTiles(source, tiling, progress);
    reduced.range = overview->range;
    return reduced;
}

CellPicture colorPicture(const ReducedCells& reduced, const CellLayout& layout, const Theme& theme) {
    const CellColors colors(layout, reduced.range, theme);
    CellPicture picture{QImage(static_cast<int>(reduced.tiling.columns.count()),
                               static_cast<int>(reduced.tiling.rows.count()), QImage::Format_RGB32),
                        reduced.tiling, reduced.range};
    auto* pixel = reinterpret_cast<QRgb*>(picture.image.bits());
    for (const float value : reduced.values) {
        *pixel++ = colors(value);
        picture.hasNan = picture.hasNan || std::isnan(value);
        picture.hasInfinity = picture.hasInfinity || std::isinf(value);
    }
    return picture;
}

}  // namespace

CellRenderer::CellRenderer(QObject* parent) : QObject(parent) {}

CellRenderer::~CellRenderer() {
    progress_->cancel();
}

void CellRenderer::setSource(std::shared_ptr<const CellSource> source, bool keepPicture) {
    progress_->cancel();
    progress_ = std::make_shared<Progress>();
    source_ = std::move(source);
    overviewJob_.reset();
    pictureJob_.reset();
    overview_.reset();
    wanted_.reset();
    started_.reset();
    if (!keepPicture) {
        picture_ = {};
    }
}

void CellRenderer::request(const Tiling& tiling, const QPalette& palette) {
    wanted_ = {tiling, palette};
    startJobs();
}

void CellRenderer::finish() {
    if (overviewJob_) {
        takeOverview();
    }
    while (pictureJob_) {
        takePicture();
    }
}

void CellRenderer::startJobs() {
    const bool needsOverview = source_->layout().scale != CellScale::Index && !overview_;
    if (needsOverview && !overviewJob_) {
        const auto survey = [source = source_, progress = progress_] {
            auto overview = std::make_shared<Overview>();
            try {
                overview->cells = source->overview(*progress);
            } catch (const std::exception& error) {
                overview->error = error.what();
            }
            return std::shared_ptr<const Overview>(overview);
        };
        overviewJob_ = startDrawingJob<std::shared_ptr<const Overview>>(survey, this, &CellRenderer::takeOverview);
    }
    if (!wanted_ || pictureJob_) {
        return;
    }
    wanted_->hasOverview = overview_ != nullptr;
    if (wanted_ == started_) {
        return;
    }
    started_ = wanted_;
    const auto draw = [source = source_, progress = progress_, overview = overview_, tiling = wanted_->tiling,
                       theme = Theme(wanted_->palette), needsOverview]() -> CellPicture {
        if (overview && !overview->error.isEmpty()) {
            return {.error = overview->error};
        }
        try {
            const ReducedCells reduced =
                reduceForPicture(*source, overview ? &overview->cells : nullptr, tiling, *progress);
            CellPicture picture = colorPicture(reduced, source->layout(), theme);
            picture.isPreview = needsOverview;
            return picture;
        } catch (const std::exception& error) {
            return {.error = error.what()};
        }
    };
    pictureJob_ = startDrawingJob<CellPicture>(draw, this, &CellRenderer::takePicture);
}

void CellRenderer::takeOverview() {
    overview_ = takeDrawingResult(overviewJob_, this);
    startJobs();
}

void CellRenderer::takePicture() {
    picture_ = takeDrawingResult(pictureJob_, this);
    startJobs();
    emit pictureChanged();
}

}  // namespace quantlens
