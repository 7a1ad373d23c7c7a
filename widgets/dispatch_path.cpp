#include "widgets/dispatch_path.h"

#include <QHelpEvent>
#include <QPainter>
#include <QPushButton>
#include <QToolTip>

#include <algorithm>
#include <numeric>

#include "widgets/base/text.h"
#include "widgets/base/theme.h"

namespace quantlens {
namespace {

constexpr int kPathMargin = 5;
constexpr int kStopPadding = 6;
constexpr int kArrowLength = 15;

QString adapterDefinition(AdapterKind kind) {
    switch (kind) {
        case AdapterKind::Gather:
            return "Copies a strided activation into consecutive floats.";
        case AdapterKind::Snapshot:
            return "Copies storage that has no address into memory, on every call.";
        case AdapterKind::QuantizeActivationI8:
            return "Rounds the activation to 8-bit integers, a block at a time.";
        case AdapterKind::RoundActivationBf16:
            return "Rounds the activation to bf16.";
        case AdapterKind::PrepackInputBlockMajor:
            return "Moves every block of the weight, on every call. One prepack at load avoids it.";
    }
    return {};
}

QString fallbackDetails(const Fallback& fallback) {
    QStringList lines{toQString(fallback.reason)};
    for (const PassedOver& candidate : fallback.candidates) {
        lines << "• " + toQString(candidate.kernel) + ": " + toQString(candidate.reason);
    }
    return lines.join('\n');
}

double pathLength(const std::vector<double>& widths) {
    return std::reduce(widths.begin(), widths.end()) + (static_cast<double>(widths.size()) - 1) * kArrowLength +
           2 * kPathMargin;
}

void paintPathArrow(QPainter& painter, QPointF tip) {
    painter.drawLine(tip - QPointF(kArrowLength - 6, 0), tip);
    painter.drawPolyline(QPolygonF{tip + QPointF(-3.5, -3.5), tip, tip + QPointF(-3.5, 3.5)});
}

}  // namespace

DispatchPath::DispatchPath(QWidget* parent)
    : View(tr("Dispatch path"), tr("Run a matmul to see which kernel serves it."), parent),
      remedy_(new QPushButton(this)) {
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    remedy_->hide();
    remedy_->setObjectName("remedy");
    remedy_->setToolTip(tr("Make this one change, and run again"));
    connect(remedy_, &QPushButton::clicked, this, [this] {
        // A copy, since whoever listens may replace the trace.
        const Remedy remedy = fallback_->remedy;
        emit remedyRequested(remedy);
    });
}

void DispatchPath::setTrace(const Trace& trace, const DispatchOutcome& outcome) {
    const OperandKey& weight = trace.key.weight;
    const bool strided = trace.key.activation.layout == LayoutClass::Strided;
    stops_ = {{strided ? tr("strided activation") : tr("activation"), toQString(trace.activation.toString()),
               tr("The activation as [rows, in], whatever its rank.")},
              {tr("key"), toQString(weight.toString()).remove("blocked "),
               tr("What the registry is asked for: %1").arg(toQString(trace.key.toString()))}};
    for (const AdapterEvent& event : trace.adapters()) {
        stops_.push_back({tr("adapter · %1").arg(bytesText(event.bytes)), toQString(nameOf(event.kind)),
                          adapterDefinition(event.kind), Look::Adapter});
    }
    if (trace.adapters().empty()) {
        stops_.push_back({tr("adapters"), tr("none"), tr("Nothing was copied or rounded on the way."), Look::Absent});
    }
    fallback_ = trace.fallback;
    const QString kernel = toQString(trace.kernelName());
    if (fallback_) {
        stops_.push_back({tr("fallback"), "⚠ " + kernel, fallbackDetails(*fallback_), Look::Fallback});
    } else {
        stops_.push_back({tr("kernel"), "★ " + kernel,
                          tr("The kernel that ran. Its arithmetic is %1.").arg(toQString(nameOf(trace.arithmetic()))),
                          Look::Serving});
    }
    finishPath(outcome);
}

void DispatchPath::setExternal(const Shape& activation, const QString& source, const DispatchOutcome& outcome) {
    stops_ = {{tr("activation"), toQString(activation.toString()), tr("The activation as [rows, in].")},
              {tr("made by"), "★ " + source, tr("The dispatcher had no part in this output."), Look::Serving}};
    fallback_.reset();
    finishPath(outcome);
}

void DispatchPath::clear() {
    stops_.clear();
    fallback_.reset();
    remedy_->hide();
    updateGeometry();
    update();
}

void DispatchPath::finishPath(const DispatchOutcome& outcome) {
    if (outcome.milliseconds) {
        stops_.back().caption += " · " + timeText(*outcome.milliseconds);
    }
    if (!outcome.fault.isEmpty()) {
        stops_.push_back({tr("injected fault"), outcome.fault,
                          tr("The output is a replay of this mistake, and not the kernel's."), Look::Fallback});
    }
    stops_.push_back({tr("verdict"), (outcome.agrees ? "✓ " : "✗ ") + outcome.verdict,
                      tr("Against ground truth: the weight's own decoder, summed in float64."),
                      outcome.agrees ? Look::Good : Look::Bad});
    QString advice = fallback_ ? toQString(fallback_->remedy.advice) : QString();
    remedy_->setText(advice.left(1).toUpper() + advice.mid(1));
    remedy_->setVisible(!advice.isEmpty());
    setAccessibleDescription(text());
    resizeEvent(nullptr);
    updateGeometry();
    update();
}

QString DispatchPath::text() const {
    QStringList parts;
    for (const Stop& stop : stops_) {
        parts << stop.caption + ": " + stop.text;
    }
    return parts.join(" → ") + (fallback_ ? '\n' + toQString(fallback_->reason) : QString());
}

QSize DispatchPath::sizeHint() const {
    return {700, stopHeight() + 2 * kPathMargin + (fallback_ ? reasonRect().height() : 0)};
}

QSize DispatchPath::minimumSizeHint() const {
    return {320, sizeHint().height()};
}

int DispatchPath::stopHeight() const {
    return fontMetrics().height() + QFontMetrics(smallFont()).height() + 5;
}

QRect DispatchPath::reasonRect() const {
    const int button = remedy_->isHidden() ? 0 : remedy_->sizeHint().width() + kPathMargin;
    const int room = width() - 2 * kPathMargin - 2 - button;
    const QFontMetrics metrics(smallFont());
    const int words = metrics.boundingRect(0, 0, room, 0, Qt::TextWordWrap, reasonText()).height();
    return {kPathMargin + 2, stopHeight() + kPathMargin + 3, room,
            std::max(std::clamp(words, 2 * metrics.height(), 4 * metrics.lineSpacing()), remedy_->sizeHint().height())};
}

QString DispatchPath::reasonText() const {
    return fallback_ ? tr("Why: %1").arg(toQString(fallback_->reason)) : QString();
}

QFont DispatchPath::fontOf(const Stop& stop, bool compact) const {
    QFont face = compact ? smallFont() : font();
    face.setWeight(stop.look >= Look::Serving ? QFont::DemiBold : QFont::Normal);
    return face;
}

std::vector<double> DispatchPath::naturalWidths(bool compact) const {
    std::vector<double> widths;
    widths.reserve(stops_.size());
    for (const Stop& stop : stops_) {
        const double words = std::max(QFontMetricsF(smallFont()).horizontalAdvance(stop.caption),
                                      QFontMetricsF(fontOf(stop, compact)).horizontalAdvance(stop.text));
        widths.push_back(std::ceil(words) + 2 * kStopPadding + 1);
    }
    return widths;
}

bool DispatchPath::isCompact() const {
    return pathLength(naturalWidths(false)) > width();
}

std::vector<QRectF> DispatchPath::stopRects() const {
    // Short of room, the type shrinks and the stop for no adapters goes. Then the widest stops give way, the kernel
    // and the verdict last.
    std::vector<double> widths = naturalWidths(isCompact());
    const auto absent = std::ranges::find(stops_, Look::Absent, &Stop::look);
    if (absent != stops_.end() && pathLength(widths) > width()) {
        widths[absent - stops_.begin()] = -kArrowLength;
    }
    const auto surplus = [&](std::size_t stop) {
        return widths[stop] / (stops_[stop].look == Look::Serving || stop + 1 == stops_.size() ? 2 : 1);
    };
    while (!widths.empty() && pathLength(widths) > width()) {
        std::size_t widest = 0;
        for (std::size_t stop = 1; stop < widths.size(); ++stop) {
            widest = surplus(stop) > surplus(widest) ? stop : widest;
        }
        widths[widest] -= 2;
    }
    std::vector<QRectF> rects;
    double left = kPathMargin + 0.5;
    for (const double stopWidth : widths) {
        rects.emplace_back(left, kPathMargin + 0.5, stopWidth, stopHeight() - 1);
        left += stopWidth + kArrowLength;
    }
    return rects;
}

void DispatchPath::paintContent(QPainter& painter) {
    const Theme theme(palette());
    const std::array inks{theme.text, theme.mutedText, theme.text, theme.accent, theme.warning, theme.good, theme.bad};
    painter.setRenderHint(QPainter::Antialiasing);
    const bool compact = isCompact();
    const std::vector<QRectF> rects = stopRects();
    for (std::size_t i = 0; i < stops_.size(); ++i) {
        if (rects[i].isEmpty()) {
            continue;
        }
        const Stop& stop = stops_[i];
        const QColor ink = inks[static_cast<int>(stop.look)];
        const bool emphasised = stop.look >= Look::Serving;
        painter.setPen(QPen(emphasised || stop.look == Look::Adapter ? ink : theme.line,
                            stop.look == Look::Serving ? 2 : 1,
                            stop.look == Look::Fallback ? Qt::DashLine : Qt::SolidLine));
        painter.setBrush(emphasised ? theme.tint(ink, 0.1) : theme.card);
        painter.drawRoundedRect(rects[i], 5, 5);

        const QRectF inside = rects[i].adjusted(kStopPadding, 2, -kStopPadding, -2);
        const auto write = [&](const QString& words, Qt::Alignment where) {
            painter.drawText(inside, static_cast<int>(where),
                             QFontMetricsF(painter.font()).elidedText(words, Qt::ElideMiddle, inside.width()));
        };
        painter.setFont(smallFont());
        painter.setPen(theme.mutedText);
        write(stop.caption, Qt::AlignTop);
        if (i > 0) {
            paintPathArrow(painter, {rects[i].left() - 3, rects[i].center().y()});
        }
        painter.setFont(fontOf(stop, compact));
        painter.setPen(ink);
        write(stop.text, Qt::AlignBottom);
    }
    if (fallback_) {
        painter.setFont(smallFont());
        painter.setPen(theme.text);
        painter.drawText(reasonRect(), Qt::AlignVCenter | Qt::TextWordWrap, reasonText());
    }
}

void DispatchPath::resizeEvent(QResizeEvent* /*event*/) {
    QRect button({}, remedy_->sizeHint());
    button.moveCenter(reasonRect().center());
    button.moveRight(width() - kPathMargin - 1);
    remedy_->setGeometry(button);
    if (fallback_) {
        // The reason may take another number of lines now.
        updateGeometry();
    }
}

bool DispatchPath::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return View::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    QString words = fallback_ && reasonRect().contains(help->pos()) ? fallbackDetails(*fallback_) : QString();
    const std::vector<QRectF> rects = stopRects();
    for (std::size_t i = 0; i < stops_.size(); ++i) {
        if (!rects[i].isEmpty() && rects[i].contains(help->pos())) {
            words = stops_[i].text + '\n' + stops_[i].tooltip;
        }
    }
    QToolTip::showText(help->globalPos(), plainTooltip(words), this);
    return true;
}

}  // namespace quantlens
