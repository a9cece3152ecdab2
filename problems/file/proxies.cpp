#include "problems/file/proxies.hpp"

#include "problems/file/variants.hpp"
#include "support/formats/json_field.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::problems {
using support::JsonField;
namespace {

constexpr std::string_view k_proxy_mark = " (proxy ";
constexpr std::size_t k_most_proxies = 8;

std::vector<Value> proxy_values(const JsonField& root, const JsonField& option)
{
    std::vector<std::string> names;
    for (const JsonField& fixed : root.members_of("fixed")) {
        names.push_back(fixed.key());
    }
    if (!support::is_among(option.key(), names)) {
        option.refuse(fmt::format(R"({} is no fixed option; {})", support::in_quotes(option.key()),
                                  names.empty() ? R"(give its real value under "fixed")"
                                                : support::suggest(option.key(), names)));
    }
    const std::vector<JsonField> items = option.one_or_more();
    if (items.empty() || items.size() > k_most_proxies) {
        option.expected(fmt::format("a list of 1 to {} values, the cheapest first", k_most_proxies));
    }
    const Value real = Value::from_json(root.at("fixed").at(option.key()));
    const auto variant = root.find("variant");
    const bool is_variant = variant && variant->find(option.key());
    std::vector<Value> values;
    for (const JsonField& item : items) {
        const Value value = Value::from_json(item);
        if (std::count(values.begin(), values.end(), value) > 0) {
            item.refuse(fmt::format("{} is listed twice; keep one", support::in_quotes(value.str())));
        }
        if (value == real || (is_variant && is_cheaper_number(real, value))) {
            break;
        }
        values.push_back(value);
    }
    return values;
}

} // namespace

std::vector<Proxy> proxies_of(const Definition& definition)
{
    const JsonField root(definition.document);
    const std::vector<JsonField> options = root.members_of("proxy");
    if (options.empty()) {
        return {};
    }
    if (options.size() > 1) {
        options[1].refuse("a proxy changes one option; keep one, and derive the others from it");
    }
    const std::string& option = options.front().key();
    const std::vector<Value> values = proxy_values(root, options.front());
    std::vector<Proxy> proxies;
    for (const Value value : values) {
        Proxy proxy{
            option + "=" + value.str(),
            with_aspects(definition, {{std::string(k_proxy_aspect), std::to_string(values.size() - proxies.size())}})};
        support::Json& document = proxy.definition.document;
        document.find("fixed")->set(option, value.json());
        document.set("name", fmt::format("{}{}{})", root.at("name").text(), k_proxy_mark, proxy.setting));
        document.set("family", root.text_or("family", root.at("name").text()));
        document.erase("proxy");
        proxies.push_back(std::move(proxy));
    }
    return proxies;
}

std::optional<std::string_view> problem_of_proxy(std::string_view name)
{
    const std::size_t mark = name.find(k_proxy_mark);
    return mark != std::string_view::npos && name.ends_with(')') ? std::optional(name.substr(0, mark)) : std::nullopt;
}

} // namespace lamarck::problems
