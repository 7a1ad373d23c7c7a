#pragma once

#include <QWidget>

#include <cstdint>

#include "app/workspace/run_record.h"

namespace quantlens {

class DivergenceMap;
class ElidedLabel;
class RunPlot;

/// One run under its heading, as its divergence map or as its two plots. Two panes make a side-by-side view.
class RunPane : public QWidget {
    Q_OBJECT

public:
    enum class Content : std::uint8_t { Map, Plots };

    explicit RunPane(Content content);

    /// `other` is the run that it is shown beside. Alone it needs no heading, since the dispatch path says the same.
    void setRun(const RunPtr& record, const RunPtr& other);
    /// Null for the plots.
    [[nodiscard]] DivergenceMap* map() const { return map_; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void draw();

    ElidedLabel* heading_;
    DivergenceMap* map_ = nullptr;
    std::vector<RunPlot*> plots_;
    RunPtr run_;
    bool drawn_ = true;
};

}  // namespace quantlens
