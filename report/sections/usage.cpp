#include "report/files/anonymity.hpp"
#include "report/files/files.hpp"
#include "report/sections/sections.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::report {
using html::Html;
using html::tag;
namespace {

constexpr std::size_t k_longest_shown = 20'000;
constexpr std::size_t k_longest_open = 800;

std::string data_url(std::string_view content)
{
    std::string url = "data:application/octet-stream,";
    for (const char c : content) {
        const auto byte = static_cast<unsigned char>(c);
        url += byte < 0x80 && support::is_name_part(c) ? std::string{c} : fmt::format("%{:02X}", byte);
    }
    return url;
}

Html offer(const OfferedFile& file)
{
    const std::string content = without_homes(file.content, file.name.ends_with(".sh"));
    const Html text = tag("pre.log", {html::shortened(content, k_longest_shown)});
    // Commands are worth reading, and the values are in the table above.
    const bool is_open = file.command.starts_with("sh ") && content.size() <= k_longest_open;
    return tag("div.step file",
               {tag("p", {html::tag_with("a", {{"download", file.name}, {"href", data_url(content)}}, {file.name}), " ",
                          tag("span.faint", {file.purpose})}),
                is_open ? text : Html(), file.command.empty() ? Html() : tag("pre.command", {file.command}),
                is_open ? Html() : html::folded("Its content", text)});
}

} // namespace

Html usage_section(const ProblemView& view)
{
    if (!view.best_result.best) {
        return {};
    }
    Html all =
        tag("p.note screen", {"Click a name to save the file. Its command is for the folder where you saved it."});
    for (const OfferedFile& file : files_of(view.reader, view.best_result, view.findings.relevance)) {
        all += offer(file);
    }
    const std::string options = view.selecting_options();
    const std::string command = view.best_result.selection.fixed_parameters.empty()
                                    ? fmt::format("lamarck best {} --json", options)
                                    : fmt::format("lamarck export {} --trial {} --format config", options,
                                                  number_of(view.best_result.best->key));
    return all += tag("div.step", {tag("p", {"A script gets all its values from:"}), tag("pre.command", {command})});
}

} // namespace lamarck::report
