#include "app/lessons/lesson_setup.h"

#include <fmt/format.h>

#include <QJsonArray>

#include <algorithm>

#include "core/support/text.h"

namespace quantlens {
namespace {

constexpr std::array<Named<LessonValues>, 3> kLessonValues{{
    {LessonValues::Gaussian, "gaussian"},
    {LessonValues::Zeros, "zeros"},
    {LessonValues::SmallIntegers, "small-integers"},
}};

constexpr std::array<Named<LessonInput>, 5> kLessonInputs{{
    {LessonInput::Gaussian, "gaussian"},
    {LessonInput::Ones, "ones"},
    {LessonInput::OneHot, "one-hot"},
    {LessonInput::Ramp, "ramp"},
    {LessonInput::Outliers, "outliers"},
}};

/// The value of one key, read as the type that the key takes.
struct SetValue {
    QJsonValue json;

    [[nodiscard]] std::string word() const {
        if (!json.isString()) {
            throw Error("it takes a name in quotes");
        }
        return json.toString().trimmed().toStdString();
    }
    [[nodiscard]] std::int64_t number(std::int64_t least, std::int64_t most) const {
        const std::int64_t value = json.toInteger(least - 1);
        if (value < least || value > most) {
            throw Error(fmt::format("it takes a whole number from {} to {}, without quotes", least, most));
        }
        return value;
    }
    [[nodiscard]] bool flag() const {
        if (!json.isBool()) {
            throw Error("it takes true or false, without quotes");
        }
        return json.toBool();
    }
    template <class Enum, std::size_t Count>
    [[nodiscard]] Enum among(const std::array<Named<Enum>, Count>& names) const {
        return parseName(names, word(), "value");
    }
    template <class Item>
    [[nodiscard]] std::vector<Item> list(Item (*read)(const SetValue&)) const {
        if (!json.isArray()) {
            throw Error("it takes a list in square brackets");
        }
        std::vector<Item> items;
        for (const QJsonValue item : json.toArray()) {
            items.push_back(read({item}));
        }
        return items;
    }
};

const Format* lessonFormatOf(const SetValue& value) {
    const Format& format = formatNamed(value.word());
    if (!format.isPacked()) {
        throw Error(fmt::format("a lesson needs a format with blocks, and {} has none", format.name));
    }
    return &format;
}

BlockIndex lessonBlockOf(const SetValue& value) {
    const auto pair = value.list<std::int64_t>([](const SetValue& item) { return item.number(0, kMostLessonOutputs); });
    if (pair.size() != 2) {
        throw Error("it takes [output row, input block]");
    }
    return {pair[0], pair[1]};
}

struct SetKey {
    std::string_view name;
    void (*set)(LessonSetup& s, const SetValue& v);
};

constexpr auto kSetKeys = std::to_array<SetKey>({
    {"format", [](auto& s, auto& v) { s.weight.format = lessonFormatOf(v); }},
    {"out", [](auto& s, auto& v) { s.weight.out = v.number(1, kMostLessonOutputs); }},
    {"blocks", [](auto& s, auto& v) { s.weight.blocks = v.number(1, kMostLessonBlocks); }},
    {"weights", [](auto& s, auto& v) { s.weight.values = v.among(kLessonValues); }},
    {"activation", [](auto& s, auto& v) { s.input = v.among(kLessonInputs); }},
    {"rank", [](auto& s, auto& v) { s.activation.rank = static_cast<int>(v.number(1, 3)); }},
    {"rows", [](auto& s, auto& v) { s.activation.rows = v.number(1, 512); }},
    {"strided", [](auto& s, auto& v) { s.activation.strided = v.flag(); }},
    {"order", [](auto& s, auto& v) { s.settings.order = v.among(kBlockOrders); }},
    {"storage", [](auto& s, auto& v) { s.settings.storage = v.among(kStorageKinds); }},
    {"precision", [](auto& s, auto& v) { s.settings.precision = v.among(kPrecisions); }},
    {"prepack-weights", [](auto& s, auto& v) { s.settings.prepackWeights = v.flag(); }},
    {"packs",
     [](LessonSetup& s, const SetValue& v) {
         s.settings.packs = v.list<Pack>([](const SetValue& item) { return item.among(kPacks); });
     }},
    {"faults",
     [](LessonSetup& s, const SetValue& v) {
         s.settings.faults = v.list<const Fault*>([](const SetValue& item) { return &faultNamed(item.word()); });
     }},
    {"relayouts", [](auto& s, auto& v) { s.relayouts = v.number(0, 8); }},
    {"colour", [](auto& s, auto& v) { s.coloring = v.among(kGridColorings); }},
    {"wrap", [](auto& s, auto& v) { s.wrap = v.among(kGridWraps); }},
    {"right-grid", [](auto& s, auto& v) { s.rightOrder = v.among(std::array{kBlockOrders[1], kBlockOrders[2]}); }},
    {"select", [](auto& s, auto& v) { s.block = lessonBlockOf(v); }},
    {"element", [](auto& s, auto& v) { s.element = static_cast<int>(v.number(0, kMaxBlockSize - 1)); }},
});

}  // namespace

void LessonSetup::change(const QJsonObject& changes) {
    std::array<std::string_view, kSetKeys.size()> names;
    std::ranges::transform(kSetKeys, names.begin(), &SetKey::name);
    checkLessonKeys(changes, names);
    for (const SetKey& key : kSetKeys) {
        const QJsonValue value = changes[QLatin1String(key.name.data(), std::ssize(key.name))];
        try {
            if (!value.isUndefined()) {
                key.set(*this, SetValue{value});
            }
        } catch (const Error& error) {
            throw Error(fmt::format("\"{}\": {}", key.name, error.what()));
        }
    }
}

BlockIndex LessonSetup::selectedBlock() const {
    return {std::min(block.row, weight.out - 1), std::min(block.block, weight.blocks - 1)};
}

int LessonSetup::selectedElement() const {
    return element.value_or(0) % weight.format->blockSize;
}

void checkLessonKeys(const QJsonObject& object, std::span<const std::string_view> known) {
    for (const QString& key : object.keys()) {
        if (std::ranges::find(known, key.toStdString()) == known.end()) {
            throw Error(fmt::format("unknown key {}; the keys here are {}", quotedName(key.toStdString()),
                                    fmt::join(known, ", ")));
        }
    }
}

}  // namespace quantlens
