#include "app/dialogs/raw_dump_dialog.h"

#include <QLineEdit>

#include <limits>

#include "app/controls/choices.h"
#include "app/workspace/workspace.h"
#include "core/io/arrays.h"
#include "core/support/text.h"

namespace quantlens {

RawDumpDialog::RawDumpDialog(QWidget* parent, Workspace& workspace)
    : FormDialog(parent, tr("Open Raw Dump"),
                 tr("Opens bare blocks with no header, such as a debugger's dump of a weight's memory."), tr("Open")),
      workspace_(workspace),
      file_(new PathField(tr("File"), tr("All files (*)"))),
      format_(new QComboBox),
      shape_(new QLineEdit),
      order_(new QComboBox),
      offset_(new QLineEdit(QStringLiteral("0"))) {
    addFormats(*format_);
    addChoices(*order_, kBlockOrders);
    shape_->setPlaceholderText(tr("out x in, such as 768x3072"));
    offset_->setToolTip(tr("Bytes to skip at the start of the file, in decimal or as 0x…"));
    addField(tr("&File"), file_);
    addField(tr("For&mat"), format_);
    addField(tr("&Shape"), shape_);
    addField(tr("Block o&rder"), order_);
    addField(tr("Offse&t"), offset_);
}

void RawDumpDialog::submit() {
    const std::filesystem::path path = file_->existingPath();
    const RawDump dump{chosenFormat(*format_), parseShape(shape_->text().toStdString()), *chosen<BlockOrder>(*order_),
                       parseInteger(offset_->text().trimmed().toStdString(), 0,
                                    std::numeric_limits<std::int64_t>::max(), "the offset")};
    // It reads nothing, and a size that does not fit is best reported beside the fields.
    Model::fromRawDump(path, dump);
    workspace_.openRawDump(path, dump);
}

}  // namespace quantlens
