#pragma once

#include <QWidget>

namespace quantlens {

class Banner;
class Workspace;

/// The banners above the pages: what failed, that the open file has changed, and what is wrong with it.
class Notices : public QWidget {
    Q_OBJECT

public:
    explicit Notices(Workspace& workspace);

private:
    void showProblemsOfModel();

    Workspace& workspace_;
    Banner* error_;
    Banner* changed_;
    Banner* problems_;
};

}  // namespace quantlens
