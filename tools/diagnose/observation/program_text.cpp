#include "tools/diagnose/observation/program_text.hpp"

#include "support/files.hpp"
#include "support/paths.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"
#include "tools/diagnose/readers/c_loops.hpp"
#include "tools/project/compiler.hpp"
#include "tools/project/tree.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace lamarck::tools::diagnose {
namespace fs = std::filesystem;
namespace {

constexpr std::uint64_t k_most_report_bytes = 1U << 30U;

/// A call that the script `compile` has logged.
struct CompilerCall {
    std::string family;
    fs::path folder;
    std::vector<std::string> arguments;
    std::vector<Remark> remarks;
};

CompilerCall read_call(const fs::path& note)
{
    CompilerCall call;
    const std::string text = support::read_file(note, k_most_report_bytes);
    for (std::size_t at = 0; at < text.size(); at += call.arguments.back().size() + 1) {
        call.arguments.emplace_back(text.c_str() + at);
    }
    call.family = call.arguments.at(0);
    call.folder = call.arguments.at(1);
    call.remarks = read_remarks(support::read_file(note.native() + ".report", k_most_report_bytes));
    return call;
}

/// A file as the build had it.
struct BuiltFile {
    Code::File known;
    std::string bytes;
    bool is_compiled = false;
    std::optional<fs::path> original;
    std::string name;
};

class TextReader {
public:
    TextReader(const WorkingCopy& copy, const Observation& seen)
        : m_copy(copy), m_confinement(seen.confinement), m_folder(seen.folder)
    {
        for (const fs::path& note : support::glob(support::glob_escape(seen.calls.native()) + "/call.??????")) {
            if (const CompilerCall call = read_call(note); !project::is_build_system_probe(call.folder)) {
                add_call(call);
                note_folder(call.folder);
            }
        }
    }

    ProgramText finish(std::vector<LineChain>& chains)
    {
        for (LineChain& chain : chains) {
            for (Place& place : chain) {
                place.file = real_path(place.file);
                add_file(place.file, "");
            }
        }
        name_files();
        for (LineChain& chain : chains) {
            for (Place& place : chain) {
                const auto file = m_files.find(place.file);
                place.file = file == m_files.end() ? place.file : file->second.name;
            }
        }
        for (auto& [path, file] : m_files) {
            if (m_text.code.files.try_emplace(file.name, std::move(file.known)).second) {
                read_file(file);
            }
        }
        read_fortran();
        return std::move(m_text);
    }

private:
    /// The file that the build reached by this path. A link may lead into the tree, and so to the copy.
    fs::path real_path(const fs::path& path) const
    {
        std::error_code ignored;
        const std::string actual = m_confinement.actual_path(path.lexically_normal());
        return m_confinement.actual_path(
            fs::weakly_canonical(actual == path.lexically_normal() ? path : fs::path(actual), ignored));
    }

    /// With Ninja, CMake preprocesses each Fortran file in a call of its own. The result names its source.
    fs::path source_of(const CompilerCall& call, const std::string& argument) const
    {
        static const support::Pattern k_marker(R"re(\A# \d+ "([^"\n]+)")re");
        const fs::path file = real_path(call.folder / argument);
        std::error_code ignored;
        const std::string text =
            support::is_among("-fpreprocessed", call.arguments) && fs::is_regular_file(file, ignored)
                ? support::read_file(file, k_most_report_bytes)
                : "";
        const auto names = k_marker.find_all(text);
        return names.empty() ? file : real_path(call.folder / names.front());
    }

    void note_folder(const fs::path& folder)
    {
        const std::string note =
            fmt::format("The build compiles in {}, outside the copy, so it changes files there. Give a --tree that "
                        "holds that folder.",
                        folder.string());
        if (!support::lies_within(real_path(folder), real_path(m_folder)) && !std::exchange(m_has_left_copy, true)) {
            m_text.notes.push_back(note);
        }
    }

    /// Null if it is gone, as the test programs of a configure script are. Without a `language`, its ending tells.
    BuiltFile* add_file(const fs::path& path, std::string language)
    {
        if (const auto known = m_files.find(path); known != m_files.end()) {
            return &known->second;
        }
        if (std::error_code ignored; !fs::is_regular_file(path, ignored)) {
            return nullptr;
        }
        if (language.empty()) {
            language = fortran::is_fortran(path)                              ? "fortran"
                       : path.extension() == ".c" || path.extension() == ".h" ? "c"
                                                                              : "cpp";
        }
        try {
            return &(m_files[path] = {{language}, support::read_file(path, k_max_source_bytes)});
        } catch (const support::InputError& error) {
            m_text.notes.push_back(fmt::format("{}. It is left alone.", error.what()));
            return nullptr;
        }
    }

    void add_includes(const fs::path& source, const std::vector<fs::path>& folders)
    {
        static const support::Pattern k_include(R"((?i)^[ \t]*#?[ \t]*include[ \t]*['"]([^'"\n]+)['"])");
        for (const std::string_view name : k_include.find_all(m_files.at(source).bytes)) {
            for (std::size_t index = 0; index <= folders.size(); ++index) {
                const fs::path path = real_path((index == 0 ? source.parent_path() : folders[index - 1]) / name);
                const bool is_new = !m_files.contains(path);
                if (add_file(path, "fortran") != nullptr) {
                    if (is_new) {
                        add_includes(path, folders);
                    }
                    break;
                }
            }
        }
    }

    void add_definitions(const CompilerCall& call)
    {
        for (std::size_t index = 2; index < call.arguments.size(); ++index) {
            const std::string& word = call.arguments[index];
            if ((word.starts_with("-D") && word.size() > 2) || call.arguments[index - 1] == "-D") {
                const std::string definition =
                    support::replace_all(word.substr(word.starts_with("-D") ? 2 : 0), "\n", " ");
                const std::size_t equals = definition.find('=');
                m_definitions.insert(fmt::format("#define {} {}\n", definition.substr(0, equals),
                                                 equals == std::string::npos ? "1" : definition.substr(equals + 1)));
            }
        }
    }

    void add_call(const CompilerCall& call)
    {
        std::vector<fs::path> folders;
        // With link-time optimisation, nothing is decided yet when a file is compiled.
        bool has_report = call.family != "other";
        for (std::size_t index = 2; index < call.arguments.size(); ++index) {
            const std::string& word = call.arguments[index];
            has_report = has_report && !word.starts_with("-flto");
            if (word.starts_with("-I") || call.arguments[index - 1] == "-I") {
                folders.push_back(call.folder / word.substr(word.starts_with("-I") ? 2 : 0));
            }
        }
        const auto add = [&](const fs::path& path) {
            BuiltFile* file = add_file(path, "");
            if (file != nullptr) {
                file->known.family = call.family;
                file->known.has_report = has_report;
            }
            return file;
        };
        for (const std::string& word : call.arguments) {
            const fs::path path = project::language_of(word) ? source_of(call, word) : "";
            if (BuiltFile* file = add(path)) {
                file->is_compiled = true;
                m_text.families.insert(call.family);
                if (file->known.language == "fortran") {
                    add_includes(path, folders);
                    add_definitions(call);
                }
            }
        }
        std::map<std::string, BuiltFile*> remarked;
        for (const Remark& remark : call.remarks) {
            const auto [entry, is_new] = remarked.try_emplace(remark.file);
            if (const fs::path path = is_new ? real_path(call.folder / remark.file) : "";
                is_new && !support::lies_within(path, "/usr")) {
                entry->second = add(path);
            }
            if (entry->second != nullptr) {
                entry->second->known.remarks.emplace(remark.line, remark);
            }
        }
    }

    /// The user's file of which this is a copy, or which it is.
    std::optional<fs::path> original_of(const fs::path& path, const std::string& bytes) const
    {
        if (!support::lies_within(path, m_folder)) {
            return path;
        }
        const auto is_same = [&](const fs::path& other) {
            return other.filename() == path.filename() && support::digest_of_file(other) == support::digest_of(bytes);
        };
        // The stages may make a copy of their own, as those that `lamarck flags` writes do.
        for (const auto& [tree, copy] : {std::pair<fs::path, fs::path>{m_copy.tree, m_folder / k_tree_folder},
                                         {m_confinement.tree, m_confinement.copy}}) {
            fs::path in_tree = (tree / path.lexically_relative(copy)).lexically_normal();
            if (!copy.empty() && support::lies_within(path, copy) && is_same(in_tree)) {
                return in_tree;
            }
        }
        const auto found = std::find_if(m_copy.originals.begin(), m_copy.originals.end(), is_same);
        return found == m_copy.originals.end() ? std::nullopt : std::optional(*found);
    }

    /// A patch cannot name a file above its folder, so the root holds all Fortran sources.
    void name_files()
    {
        std::vector<fs::path> sources;
        for (auto& [path, file] : m_files) {
            file.original = original_of(path, file.bytes);
            if (file.original && file.is_compiled && file.known.language == "fortran") {
                sources.push_back(*file.original);
            }
        }
        const bool is_tree_used =
            sources.empty() || std::any_of(sources.begin(), sources.end(), [&](const fs::path& file) {
                return support::lies_within(file, m_copy.tree);
            });
        fs::path& root = m_text.root = is_tree_used ? m_copy.tree : sources.front().parent_path();
        for (const fs::path& source : sources) {
            while (!support::lies_within(source, root)) {
                root = root.parent_path();
            }
        }
        for (auto& [path, file] : m_files) {
            file.name = !file.original                               ? path.lexically_relative(m_folder)
                        : support::lies_within(*file.original, root) ? file.original->lexically_relative(root)
                                                                     : *file.original;
        }
    }

    void read_file(BuiltFile& file)
    {
        if (m_text.code.files.at(file.name).language == "fortran") {
            m_text.states.push_back({file.name, support::digest_of(file.bytes), !file.original});
            m_text.fortran.push_back({file.name, std::move(file.bytes)});
            if (!file.is_compiled) {
                m_unseen.insert(file.name);
            }
            return;
        }
        try {
            const std::vector<Region> regions = read_c_regions(file.bytes, file.name);
            m_text.code.regions.insert(m_text.code.regions.end(), regions.begin(), regions.end());
        } catch (const support::InputError& error) {
            m_text.notes.push_back(
                fmt::format("{}. The file is not understood, so its loops are unknown.", error.what()));
        }
    }

    void read_fortran()
    {
        if (!m_definitions.empty()) {
            m_text.fortran.push_back({std::string(fortran::k_command_line_file),
                                      support::join({m_definitions.begin(), m_definitions.end()}, "")});
        }
        const fortran::Sources& sources = m_text.sources.emplace(m_text.fortran);
        for (const fortran::Refusal& refusal : sources.unreadable()) {
            m_text.notes.push_back(refusal.text() + ". The file is not understood, and is left alone.");
        }
        for (const fortran::Routine& routine : sources.routines()) {
            m_text.code.regions.push_back({Region::Kind::routine, routine.place, routine.name, routine.facts});
        }
        for (const fortran::Loop& loop : sources.loops()) {
            m_text.code.regions.push_back({loop.is_innermost ? Region::Kind::inner_loop : Region::Kind::outer_loop,
                                           loop.place, sources.routines()[loop.routine].name, loop.facts});
        }
        m_text.rewrites = sources.rewrites();
        for (fortran::Rewrite& rewrite : m_text.rewrites) {
            for (const fortran::Place& place : rewrite.places) {
                if (!rewrite.refusal && m_unseen.contains(place.file)) {
                    rewrite.refusal = {place.file, 0, "no call of a compiler for this file was seen"};
                }
            }
        }
    }

    const WorkingCopy& m_copy;
    const evaluator::Confinement& m_confinement;
    fs::path m_folder;
    std::map<fs::path, BuiltFile> m_files;
    std::set<std::string> m_definitions;
    std::set<std::string> m_unseen; ///< Fortran files for which the script cannot put in a rewritten one.
    bool m_has_left_copy = false;
    ProgramText m_text;
};

} // namespace

ProgramText read_program_text(const WorkingCopy& copy, const Observation& seen, std::vector<LineChain>& chains)
{
    return TextReader(copy, seen).finish(chains);
}

} // namespace lamarck::tools::diagnose
