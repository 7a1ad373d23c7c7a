#include "widgets/text.h"

namespace quantlens {

QString toQString(std::string_view text) {
    return QString::fromUtf8(text.data(), std::ssize(text));
}

}  // namespace quantlens
