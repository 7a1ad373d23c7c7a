#pragma once

#include <QThreadPool>

namespace quantlens {

/// Where views do their background work. Never use the global pool: Qt's raster engine waits on it for large fills, so
/// a long job there freezes the window. There are enough threads that no picture queues behind a long pass.
inline QThreadPool* drawingThreads() {
    static QThreadPool pool;
    pool.setMaxThreadCount(8);
    return &pool;
}

}  // namespace quantlens
