#pragma once

#include <QWidget>

#include <functional>

class QAbstractScrollArea;
class QMenu;
class QScrollArea;

namespace quantlens {

/// What every view has: an accessible name, words for when it has nothing to show, and a context menu that saves it.
class View : public QWidget {
    Q_OBJECT

public:
    View(const QString& name, QString emptyText, QWidget* parent);

    [[nodiscard]] virtual bool isEmpty() const = 0;
    [[nodiscard]] const QString& emptyText() const { return emptyText_; }
    void setEmptyText(const QString& text);

    /// The whole view, with what is scrolled out of sight, once any background drawing has finished, which this waits
    /// for. Throws an Error if that is too tall for an image.
    [[nodiscard]] QImage toImage();
    /// Writes the file whole or not at all. Throws an Error that names the path and the cause.
    void savePng(const QString& path);
    /// Waits for background drawing. Screenshots and tests need that, and nothing else should call it.
    virtual void finishDrawing() {}
    /// `finishDrawing` for every visible view in a window.
    static void finishDrawingIn(QWidget& window);

    /// Adds "Save as PNG…" and the like.
    virtual void addActionsTo(QMenu& menu);

protected:
    /// Paints the background, and then `paintContent` or the empty text.
    void paintEvent(QPaintEvent* event) override;
    virtual void paintContent(QPainter& /*painter*/) {}
    void contextMenuEvent(QContextMenuEvent* event) override;

    /// Adds an action that asks for a file name with that suffix, calls `save`, and reports the Error that it throws.
    void addSaveAction(QMenu& menu, const QString& suffix, const std::function<void(const QString&)>& save);
    static void writeFile(const QString& path, const QByteArray& contents);

    /// Waits for background drawing, and lays the view out even if it was never shown.
    void settle();

    /// Names the child that scrolls up and down, by pixels. An image of the view unrolls it.
    void setScrolledPart(QAbstractScrollArea* part) { scrolledPart_ = part; }
    /// A scrolled part that gives its widget the whole width.
    QScrollArea* makeScrollArea();
    /// Gives a child the whole of the view.
    void fillWith(QWidget* child);

    /// For axes, legends and captions.
    [[nodiscard]] QFont smallFont() const;

private:
    /// Tells the user of an Error that `action` throws.
    void attempt(const std::function<void()>& action);

    QString emptyText_;
    QAbstractScrollArea* scrolledPart_ = nullptr;
};

}  // namespace quantlens
