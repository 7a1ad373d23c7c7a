#pragma once

class QAbstractButton;

namespace quantlens {

/// Keeps a check box's square or a radio button's circle visible in a dark palette.
void outlineIndicator(QAbstractButton& button);

}  // namespace quantlens
