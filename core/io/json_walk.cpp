#include "core/io/json_walk.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/io/header_limits.h"
#include "core/io/model_contents.h"

namespace quantlens {
namespace {

class JsonWalker final : public nlohmann::json::json_sax_t {
public:
    JsonWalker(const ModelFile& file, std::string_view text, const JsonVisitor& visit)
        : file_(file), text_(text), visit_(visit) {}

    bool null() override { return report({.text = "null"}); }
    bool boolean(bool value) override { return report({.text = value ? "true" : "false"}); }
    bool number_integer(number_integer_t value) override { return report({.text = fmt::to_string(value)}); }
    bool number_unsigned(number_unsigned_t value) override {
        return report({JsonValue::Kind::Count, fmt::to_string(value), value});
    }
    bool number_float(number_float_t /*value*/, const string_t& text) override { return report({.text = text}); }
    bool string(string_t& text) override { return report({JsonValue::Kind::String, text}); }
    bool binary(binary_t& /*value*/) override { return true; }
    bool start_object(std::size_t /*size*/) override { return enter(JsonValue::Kind::Object); }
    bool start_array(std::size_t /*size*/) override { return enter(JsonValue::Kind::Array); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }
    bool key(string_t& name) override {
        checkLimit(file_, "the string length of a key", name.size(), kMaxKeyBytes);
        keys_.back() = name;
        return true;
    }
    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const nlohmann::json::exception& /*cause*/) override {
        if (position > text_.size()) {
            refuseFile(file_, "is truncated or malformed: its JSON stops short");
        }
        refuseFile(file_, fmt::format("is malformed: its JSON is not valid at byte {}",
                                      text_.data() - textOf(file_).data() + position - 1));
    }

private:
    bool report(const JsonValue& value) {
        visit_(keys_, value);
        return true;
    }
    bool enter(JsonValue::Kind kind) {
        checkLimit(file_, "the nesting of its JSON", keys_.size() + 1, kMaxNesting);
        report({kind});
        keys_.emplace_back();
        return true;
    }
    bool leave() {
        keys_.pop_back();
        return true;
    }

    const ModelFile& file_;
    std::string_view text_;
    const JsonVisitor& visit_;
    std::vector<std::string> keys_;
};

}  // namespace

void walkJson(const ModelFile& file, std::string_view text, const JsonVisitor& visit) {
    JsonWalker walker(file, text, visit);
    nlohmann::json::sax_parse(text.begin(), text.end(), &walker);
}

}  // namespace quantlens
