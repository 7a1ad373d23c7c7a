#pragma once

#include <optional>

#include "core/dispatch/trace.h"
#include "widgets/base/view.h"

class QPushButton;

namespace quantlens {

/// How a call ended, for the last stop of its path.
struct DispatchOutcome {
    /// Unset for an output that came from elsewhere.
    std::optional<double> milliseconds;
    bool agrees = true;
    /// Such as "agrees" or "312 cells diverge".
    QString verdict;
    /// The id of an injected fault, if there was one.
    QString fault;
};

/// One call from left to right: activation, key, adapters, the kernel that served it, and the verdict. A fallback is
/// drawn dashed, with its reason and a button for its remedy.
class DispatchPath : public View {
    Q_OBJECT

public:
    explicit DispatchPath(QWidget* parent = nullptr);

    void setTrace(const Trace& trace, const DispatchOutcome& outcome);
    /// For an output that no dispatcher made: a user's kernel, or another engine's file.
    void setExternal(const Shape& activation, const QString& source, const DispatchOutcome& outcome);
    void clear();

    /// The whole path in words, as a screen reader gets it.
    [[nodiscard]] QString text() const;
    [[nodiscard]] bool isEmpty() const override { return stops_.empty(); }
    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

signals:
    void remedyRequested(const quantlens::Remedy& remedy);

protected:
    void paintContent(QPainter& painter) override;
    void resizeEvent(QResizeEvent* event) override;
    bool event(QEvent* event) override;

private:
    enum class Look : std::uint8_t { Plain, Absent, Adapter, Serving, Fallback, Good, Bad };
    struct Stop {
        QString caption;
        QString text;
        QString tooltip;
        Look look = Look::Plain;
    };

    void finishPath(const DispatchOutcome& outcome);
    [[nodiscard]] QFont fontOf(const Stop& stop, bool compact) const;
    [[nodiscard]] std::vector<double> naturalWidths(bool compact) const;
    [[nodiscard]] bool isCompact() const;
    [[nodiscard]] std::vector<QRectF> stopRects() const;
    [[nodiscard]] QRect reasonRect() const;
    [[nodiscard]] QString reasonText() const;
    [[nodiscard]] int stopHeight() const;

    std::vector<Stop> stops_;
    std::optional<Fallback> fallback_;
    QPushButton* remedy_;
};

}  // namespace quantlens
