#pragma once

#include <QFutureWatcher>
#include <QImage>

#include <memory>
#include <optional>

#include "widgets/base/theme.h"
#include "widgets/canvas/reduction.h"

namespace quantlens {

struct CellPicture {
    /// One pixel a tile.
    QImage image;
    Tiling tiling;
    CellRange range;
    bool hasNan = false;
    bool hasInfinity = false;
    /// It shows a sample of the cells, because the pass over all of them has not finished.
    bool isPreview = false;
    /// Why there is no image.
    QString error;
};

/// Makes a canvas's pictures on other threads. One pass over the source leaves an overview of a few megabytes, which
/// serves every distant view. Close views read their few cells from the source.
class CellRenderer : public QObject {
    Q_OBJECT

public:
    explicit CellRenderer(QObject* parent);
    ~CellRenderer() override;

    /// Drops all work for the last source. `keepPicture` leaves its picture up until the next is ready.
    void setSource(std::shared_ptr<const CellSource> source, bool keepPicture);
    /// Only the latest request that arrives during a job is served after it. Repeating a request is free.
    void request(const Tiling& tiling, const QPalette& palette);
    /// Blocks until the picture is the final one for the latest request.
    void finish();

    [[nodiscard]] const CellPicture& picture() const { return picture_; }

signals:
    void pictureChanged();

private:
    struct Overview {
        ReducedCells cells;
        QString error;
    };
    struct Request {
        Tiling tiling;
        QPalette palette;
        bool hasOverview = false;

        friend bool operator==(const Request&, const Request&) = default;
    };

    void startJobs();
    void takeOverview();
    void takePicture();

    std::shared_ptr<const CellSource> source_;
    std::shared_ptr<Progress> progress_ = std::make_shared<Progress>();
    std::shared_ptr<const Overview> overview_;
    std::optional<Request> wanted_;
    std::optional<Request> started_;
    std::unique_ptr<QFutureWatcher<std::shared_ptr<const Overview>>> overviewJob_;
    std::unique_ptr<QFutureWatcher<CellPicture>> pictureJob_;
    CellPicture picture_;
};

}  // namespace quantlens
