#include "results/tables/result_file.hpp"

#include "problems/file/t1.hpp"
#include "results/tables/plain_table.hpp"
#include "results/tables/recording.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::results {
namespace {

bool looks_like_json(std::string_view text)
{
    text = support::trim(text);
    // Comments may lead a JSON file, but also a table.
    while (text.starts_with("//") || text.starts_with("/*")) {
        const std::string_view closing = text.starts_with("//") ? "\n" : "*/";
        const std::size_t end = text.find(closing, 2);
        text = end == std::string_view::npos ? "" : support::trim(text.substr(end + closing.size()));
    }
    return text.starts_with('{');
}

[[noreturn]] void refuse_cut(const std::string& source)
{
    throw support::InputError(source + ": ends too early; copy it again, or complete it and close every bracket");
}

[[noreturn]] void refuse_unknown_json(const support::Json& head, const std::string& source)
{
    throw support::InputError(fmt::format(
        R"({}: is no T1 file ("ConfigurationSpace"), T4 file ("results") or Kernel Tuner cache ("cache"); {})", source,
        head.find("parameters") != nullptr ? "a problem file goes after --problem"
        : head.find("trials") != nullptr   ? "to join lamarck's own results, use `lamarck merge`"
                                           : "convert it to one of these or to CSV"));
}

} // namespace

ForeignFile open_foreign(const std::filesystem::path& file)
{
    return open_foreign(read_results(file), file.string());
}

ForeignFile open_foreign(support::Unpacked content, const std::string& source)
{
    if (content.text.starts_with("SQLite format 3")) {
        throw support::InputError(source + ": is a database; add its results with `lamarck merge`");
    }
    if (!looks_like_json(content.text)) {
        if (content.was_cut) {
            refuse_cut(source);
        }
        return {open_table(std::move(content.text), source), {}};
    }
    const support::JsonParts parts = support::split_json(content.text, source, {"results", "cache"});
    const bool is_cache = parts.long_key == "cache" || (parts.was_cut && parts.head.find("device_name") != nullptr);
    if (is_cache) {
        return {open_recording(read_cache(parts, source)), {}};
    }
    if (parts.was_cut || content.was_cut) {
        refuse_cut(source);
    }
    if (problems::is_t1(parts.head)) {
        return {nullptr, problems::problem_from_t1(support::parse_json(content.text, source))};
    }
    if (parts.long_key.empty()) {
        refuse_unknown_json(parts.head, source);
    }
    return {open_recording(read_t4(parts, source)), {}};
}

std::string bare_name(const std::filesystem::path& file)
{
    std::string name = file.filename().native();
    for (const std::string_view ending :
         {".gz", ".json", ".csv", ".tsv", ".txt", ".dat", ".t1", "_t1", ".t4", "_t4", ".cache", "_cache"}) {
        if (name.size() > ending.size() && support::to_lower(name).ends_with(ending)) {
            name.resize(name.size() - ending.size());
        }
    }
    return support::compose(name);
}

} // namespace lamarck::results
