#include "app/panels/run_menus.h"

#include <QActionGroup>
#include <QInputDialog>
#include <QMenu>

#include <limits>

#include "app/workspace/workspace.h"
#include "widgets/base/file_text.h"
#include "widgets/base/text.h"

namespace quantlens {
namespace {

QAction* addCheck(QMenu& menu, const QString& text, bool checked, const std::function<void()>& apply) {
    QAction* action = menu.addAction(text, &menu, apply);
    action->setCheckable(true);
    action->setChecked(checked);
    return action;
}

/// One of several, which is drawn round.
QAction* addOption(QMenu& menu, const QString& text, bool chosen, const std::function<void()>& apply) {
    QAction* action = addCheck(menu, text, chosen, apply);
    // A group of its own gives the look. The menu is refilled from the workspace, which keeps the options exclusive.
    auto* group = new QActionGroup(&menu);
    group->addAction(action);
    QObject::connect(action, &QObject::destroyed, group, &QObject::deleteLater);
    return action;
}

std::function<void()> editingActivation(Workspace& workspace, std::function<void(ActivationSpec&)> edit) {
    return [&workspace, edit = std::move(edit)] {
        ActivationSpec activation = workspace.activation();
        edit(activation);
        workspace.setActivation(activation);
    };
}

std::function<void()> editingSettings(Workspace& workspace, std::function<void(RunSettings&)> edit) {
    return [&workspace, edit = std::move(edit)] {
        RunSettings settings = workspace.settings();
        edit(settings);
        workspace.setSettings(settings);
    };
}

template <class Number>
QAction* addNumber(QMenu& menu, Workspace& workspace, const QString& name, Number ActivationSpec::* member, int least) {
    const int value = static_cast<int>(workspace.activation().*member);
    return menu.addAction(QStringLiteral("%1: %2…").arg(name).arg(value), &menu, [=, &menu, &workspace] {
        auto* dialog = new QInputDialog(menu.parentWidget());
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setWindowTitle(QMenu::tr("Activation"));
        dialog->setLabelText(name);
        dialog->setIntRange(least, std::numeric_limits<int>::max());
        dialog->setIntValue(value);
        QObject::connect(dialog, &QInputDialog::intValueSelected, &workspace, [member, &workspace](int typed) {
            editingActivation(workspace, [=](ActivationSpec& activation) { activation.*member = typed; })();
        });
        dialog->open();
    });
}

/// Choosing a fault puts it after `kept`, in place of any other.
void addFaults(QMenu& menu, Workspace& workspace, const FaultSet& kept) {
    for (const auto& [group, title] : kFaultGroups) {
        menu.addSection(toQString(title));
        for (const Fault& fault : allFaults()) {
            if (fault.group != group) {
                continue;
            }
            FaultSet faults = kept;
            faults.push_back(&fault);
            QAction* action =
                addOption(menu, toQString(fault.id), std::ranges::count(workspace.settings().faults, &fault) > 0,
                          editingSettings(workspace, [faults](RunSettings& next) { next.faults = faults; }));
            action->setToolTip(plainTooltip(toQString(fault.title)));
            try {
                if (workspace.weight()) {
                    checkFaults(faults, workspace.weight()->view.format());
                }
            } catch (const Error& error) {
                action->setEnabled(false);
                action->setToolTip(plainTooltip(toQString(error.what())));
            }
        }
    }
}

}  // namespace

void fillActivationMenu(QMenu& menu, Workspace& workspace, const std::function<void()>& askForFile) {
    const ActivationSpec& current = workspace.activation();
    const bool given = current.kind == ActivationKind::Given;
    for (const Named<ActivationKind>& row : kActivationKinds) {
        addOption(menu, toQString(row.name), current.kind == row.value,
                  editingActivation(workspace, [kind = row.value](ActivationSpec& next) {
                      next.kind = kind;
                      next.given = {};
                      next.path.clear();
                  }));
    }
    addOption(menu, QMenu::tr("From a file…"), given, askForFile);
    menu.addSeparator();
    const QStringList shapes{"[in]", "[rows, in]", "[batch, rows, in]"};
    for (int rank = 1; rank <= shapes.size(); ++rank) {
        addOption(menu, QMenu::tr("Rank %1: %2").arg(rank).arg(shapes[rank - 1]), !given && current.rank == rank,
                  editingActivation(workspace, [rank](ActivationSpec& next) { next.rank = rank; }))
            ->setEnabled(!given);
    }
    menu.addSeparator();
    addCheck(menu, QMenu::tr("Strided"), current.strided,
             editingActivation(workspace, [](ActivationSpec& next) { next.strided = !next.strided; }))
        ->setToolTip(
            QMenu::tr("Every second element of a wider array, which must be gathered before a kernel can read it"));
    addNumber(menu, workspace, QMenu::tr("Seed"), &ActivationSpec::seed, 0)
        ->setEnabled(current.kind == ActivationKind::Gaussian);
    addNumber(menu, workspace, QMenu::tr("First hot input"), &ActivationSpec::hotIndex, 0)
        ->setEnabled(current.kind == ActivationKind::OneHot);
    addNumber(menu, workspace, QMenu::tr("Batch"), &ActivationSpec::batch, 1)->setEnabled(!given && current.rank == 3);
}

void fillPackMenu(QMenu& menu, Workspace& workspace) {
    const RunSettings& current = workspace.settings();
    const auto add = [&](const QString& text, bool checked, std::function<void(RunSettings&)> edit) {
        return addCheck(menu, text, checked, editingSettings(workspace, std::move(edit)));
    };
    add(QMenu::tr("All packs"), current.packs.size() == kPacks.size(),
        [](RunSettings& next) { next.packs = allPacks(); });
    add(QMenu::tr("No packs"), current.packs.empty(), [](RunSettings& next) { next.packs.clear(); });
    menu.addSeparator();
    for (const Named<Pack>& row : kPacks) {
        add(toQString(row.name), std::ranges::count(current.packs, row.value) > 0,
            [pack = row.value](RunSettings& next) {
                if (std::erase(next.packs, pack) == 0) {
                    next.packs.push_back(pack);
                }
            });
    }
    menu.addSection(QMenu::tr("Dispatcher"));
    add(QMenu::tr("Prepack the weight in every call"), current.prepackWeights, [](RunSettings& next) {
        next.prepackWeights = !next.prepackWeights;
    })->setToolTip(QMenu::tr("Relayout to input-block-major order inside the timed call, as an adapter"));
    add(QMenu::tr("Strict"), current.strict, [](RunSettings& next) {
        next.strict = !next.strict;
    })->setToolTip(QMenu::tr("Falling back to the reference kernel is an error"));
    const bool perElement = current.mode == DispatchMode::PerElement;
    add(QMenu::tr("Per element"), perElement, [perElement](RunSettings& next) {
        next.mode = perElement ? std::nullopt : std::optional(DispatchMode::PerElement);
    })->setToolTip(QMenu::tr("Switch the registry off, and multiply one weight at a time"));
}

void fillFaultMenu(QMenu& menu, Workspace& workspace) {
    const FaultSet& current = workspace.settings().faults;
    addOption(menu, QMenu::tr("No fault"), current.empty(),
              editingSettings(workspace, [](RunSettings& next) { next.faults.clear(); }));
    addFaults(menu, workspace, {});
    menu.addSeparator();
    QMenu* second = menu.addMenu(QMenu::tr("A second fault"));
    second->setToolTipsVisible(true);
    second->setEnabled(!current.empty());
    if (!current.empty()) {
        addFaults(*second, workspace, {current.front()});
    }
}

QString activationWords(const ActivationSpec& activation) {
    const bool given = activation.kind == ActivationKind::Given;
    QStringList words{given && !activation.path.empty() ? fileNameText(activation.path)
                                                        : toQString(nameOf(activation.kind))};
    if (!given && activation.rank != 2) {
        words << QMenu::tr("rank %1").arg(activation.rank);
    }
    if (activation.strided) {
        words << QMenu::tr("strided");
    }
    return words.join(", ");
}

QString packWords(const RunSettings& settings) {
    QStringList words{QMenu::tr("%1 of %2").arg(settings.packs.size()).arg(kPacks.size())};
    if (settings.packs.empty() || settings.packs.size() == kPacks.size()) {
        words = QStringList{settings.packs.empty() ? QMenu::tr("none") : QMenu::tr("all")};
    }
    if (settings.prepackWeights) {
        words << QMenu::tr("prepack");
    }
    if (settings.strict) {
        words << QMenu::tr("strict");
    }
    if (settings.mode == DispatchMode::PerElement) {
        words << QMenu::tr("per element");
    }
    return words.join(", ");
}

}  // namespace quantlens
