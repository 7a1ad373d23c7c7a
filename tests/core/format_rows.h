#pragma once

#include <QTest>

#include "core/format/table.h"

namespace quantlens::test {

/// Gives a data-driven test one row for each format of the table that `wanted` accepts.
template <class Wanted>
void addFormatRows(const Wanted& wanted) {
    QTest::addColumn<int>("unused");
    for (const Format* format : allFormats()) {
        if (wanted(*format)) {
            QTest::newRow(std::string(format->name).c_str()) << 0;
        }
    }
}

inline void addEveryFormatRow() {
    addFormatRows([](const Format&) { return true; });
}

inline void addPackedFormatRows() {
    addFormatRows([](const Format& format) { return format.isPacked(); });
}

inline const Format& formatOfRow() {
    return formatNamed(QTest::currentDataTag());
}

/// A row length of three blocks, or an odd one for a dense format.
inline std::int64_t threeBlocksOf(const Format& format) {
    return format.isPacked() ? 3 * format.blockSize : 99;
}

}  // namespace quantlens::test
