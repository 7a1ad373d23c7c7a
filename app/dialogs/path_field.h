#pragma once

#include <QWidget>

#include <filesystem>

class QLineEdit;

namespace quantlens {

/// A path that is typed, pasted, dropped or browsed for.
class PathField : public QWidget {
    Q_OBJECT

public:
    PathField(const QString& name, const QString& filter, const QString& placeholder = {});

    /// Absolute, or empty. It takes "~/x", "file:///x" and a quoted path, as people paste them.
    [[nodiscard]] std::filesystem::path path() const;
    /// Throws an Error unless the path is a file.
    [[nodiscard]] std::filesystem::path existingPath() const;
    void setPath(const std::filesystem::path& path);

signals:
    void changed();

private:
    QLineEdit* edit_;
};

}  // namespace quantlens
