#include "tools/project/compiler_wrappers.hpp"

#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::tools::project {
namespace fs = std::filesystem;
using support::shell_quote;
namespace {

constexpr std::string_view k_log = "calls.log";
constexpr std::uint64_t k_most_log_bytes = 1U << 30U;

} // namespace

std::string inherited_path()
{
    return evaluator::get_variable(evaluator::current_environment(), "PATH").value_or("/usr/bin:/bin");
}

Words compilers_on(const std::string& path)
{
    Words names;
    for (const std::string& place : support::split_words(support::replace_all(path, ":", " "))) {
        std::error_code ignored;
        for (const fs::directory_entry& entry : fs::directory_iterator(place, ignored)) {
            const std::string name = entry.path().filename();
            if (is_compiler_name(name) && entry.is_regular_file(ignored) && !support::is_among(name, names)) {
                names.push_back(name);
            }
        }
    }
    return names;
}

void write_script(const fs::path& file, std::string_view text)
{
    fs::create_directories(file.parent_path());
    support::write_file(file, text);
    fs::permissions(file, fs::perms::owner_all);
}

void write_wrappers(const fs::path& folder, const std::string& path, const WrapperBody& body_for)
{
    for (const std::string& name : compilers_on(path)) {
        write_script(folder / name, "#!/bin/sh\n" + body_for(name));
    }
}

CompilerLog::CompilerLog(fs::path folder) : m_folder(std::move(folder))
{
    const std::string path = inherited_path();
    support::write_file(m_folder / k_log, "");
    write_wrappers(m_folder, path, [&](const std::string& name) {
        // The old PATH keeps tools like ccache, which look the compiler up again, from finding this script.
        return fmt::format("printf '%s\\n' \"{0} $*\" >> {1}\nPATH={2}\nexec {0} \"$@\"\n", name,
                           shell_quote((m_folder / k_log).native()), shell_quote(path));
    });
}

std::vector<CompilerLog::Call> CompilerLog::calls() const
{
    return calls_in(support::read_file(m_folder / k_log, k_most_log_bytes));
}

bool CompilerLog::links_without_flags() const
{
    const std::string log = support::read_file(m_folder / k_log, k_most_log_bytes);
    bool has_linked = false;
    for (const std::string_view line : support::split_lines(log)) {
        const Words words = support::split_words(line);
        const auto has = [&](std::string_view word) { return support::is_among(word, words); };
        if (std::any_of(words.begin(), words.end(),
                        [](const auto& word) { return word.ends_with(".o") || language_of(word); }) &&
            has("-o") && !has("-c") && !has("-E") && !has("-S")) {
            if (has(k_mark)) {
                return false;
            }
            has_linked = true;
        }
    }
    return has_linked;
}

std::vector<CompilerLog::Call> calls_in(std::string_view text)
{
    std::vector<CompilerLog::Call> calls;
    for (const std::string_view line : support::split_lines(text)) {
        const Words words = support::split_words(line);
        const auto compiler = std::find_if(words.begin(), words.end(), [](const std::string& word) {
            return is_compiler_name(fs::path(word).filename());
        });
        const auto source = std::find_if(compiler, words.end(), [](const auto& word) { return language_of(word); });
        if (source != words.end()) {
            // A C++ driver counts as C++ even for a C file, since it would warn if its flags were probed with one.
            const bool is_cpp = support::contains(*compiler, "++");
            const auto mark = std::find(words.rbegin(), words.rend(), CompilerLog::k_mark);
            const auto level =
                std::find_if(words.rbegin(), mark, [](const auto& word) { return word.starts_with("-O"); });
            calls.push_back({*compiler, is_cpp ? Language::cpp : language_of(*source).value(), mark != words.rend(),
                             mark != words.rend() && level != mark ? *level : ""});
        }
    }
    return calls;
}

} // namespace lamarck::tools::project
