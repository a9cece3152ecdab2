#include "problems/exastencils/source_patch.hpp"

#include "support/paths.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::problems {
namespace fs = std::filesystem;
namespace {

struct Change {
    fs::path file;
    std::string before;
    std::string after;
};

/// Removes the first line from `text`, and gives it with its end.
std::string_view take_line(std::string_view& text)
{
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    return line;
}

std::string diff_line(char sign, std::string_view line)
{
    return fmt::format("{}{}{}", sign, line, line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
}

/// Lines are only changed in place or added at the end.
std::string hunks_of(std::string_view before, std::string_view after)
{
    std::string hunks;
    for (int number = 1; !after.empty(); ++number) {
        const std::string_view old_line = take_line(before);
        const std::string_view new_line = take_line(after);
        if (old_line.empty()) {
            hunks += fmt::format("@@ -{},0 +{} @@\n{}", number - 1, number, diff_line('+', new_line));
        } else if (old_line != new_line) {
            hunks += fmt::format("@@ -{0} +{0} @@\n{1}{2}", number, diff_line('-', old_line), diff_line('+', new_line));
        }
    }
    return hunks;
}

std::optional<Change> platform_change(const KnowledgeFile& platform, Value wanted)
{
    if (wanted.is_none() || wanted == platform.get(k_instruction_set)) {
        return std::nullopt;
    }
    const SourceText source(fs::canonical(platform.sources().front()));
    const std::string& text = source.text();
    if (const auto edits = source.edits_for(Assignment({{std::string(k_instruction_set), wanted}})); !edits.empty()) {
        return Change{source.file(), text, source.with(edits)};
    }
    KnowledgeFile added;
    added.set(k_instruction_set, wanted);
    return Change{source.file(), text, text + (text.empty() || text.ends_with('\n') ? "" : "\n") + added.text()};
}

} // namespace

std::string SourcePatch::command(const fs::path& file) const
{
    return fmt::format("patch -p0 -d {} < {}", support::shell_quote(folder.native()),
                       support::shell_quote(file.native()));
}

std::optional<SourcePatch> patch_for(const ExaStencilsSetup& setup, const Assignment& written)
{
    std::vector<Change> changes;
    for (const SourceText& source : setup.layers.sources()) {
        if (const auto edits = source.edits_for(written); !edits.empty()) {
            changes.push_back({source.file(), source.text(), source.with(edits)});
        }
    }
    if (auto change = platform_change(setup.platform, written.get(k_instruction_set))) {
        changes.push_back(std::move(*change));
    }
    if (changes.empty()) {
        return std::nullopt;
    }
    SourcePatch patch{changes.front().file.parent_path(), std::string(k_patch_title)};
    for (const Change& change : changes) {
        while (patch.folder.has_relative_path() && !support::lies_within(change.file, patch.folder)) {
            patch.folder = patch.folder.parent_path();
        }
    }
    for (const Change& change : changes) {
        // The tab ends a name that has spaces.
        patch.diff += fmt::format("--- {0}\t\n+++ {0}\t\n{1}", change.file.lexically_relative(patch.folder).native(),
                                  hunks_of(change.before, change.after));
    }
    return patch;
}

} // namespace lamarck::problems
