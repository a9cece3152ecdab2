#include "results/output_guard/protected_files.hpp"

#include "problems/file/variants.hpp"
#include "results/campaigns.hpp"
#include "results/input_files.hpp"
#include "results/output_guard/file_kinds.hpp"
#include "support/files.hpp"
#include "support/pattern.hpp"

#include <set>

namespace lamarck::results {
namespace fs = std::filesystem;
namespace {

class ProtectedFileCollector {
public:
    void add_problem(const fs::path& file)
    {
        if (add_with_extended(file)) {
            unless_unreadable([&] {
                for (const problems::Definition& variant : problems::load_variants(file)) {
                    add_named_files(variant);
                }
            });
        }
    }

    /// Without `with_imports`, a file that was exported from one database and imported into this stays replaceable.
    void add_database(const fs::path& database, bool with_imports)
    {
        unless_unreadable([&] {
            const Snapshot snapshot(database, false);
            for (const Search& search : snapshot.reader().searches()) {
                if (with_imports || search.kind != SearchKind::import) {
                    add_stored(search.definition);
                }
            }
            for (const Campaign& campaign : campaigns_of(snapshot.reader())) {
                for (const Part& part : campaign.parts) {
                    add_stored(part.definition);
                }
            }
            add(input_files(snapshot.reader()), "an input of the results in " + database.string());
        });
    }

    std::vector<ProtectedFile> files() && { return std::move(m_files); }

private:
    static void unless_unreadable(const std::function<void()>& read)
    {
        try {
            read();
        } catch (const support::InputError&) {
        }
    }

    void add(const std::vector<fs::path>& files, const std::string& role)
    {
        for (const fs::path& file : files) {
            m_files.push_back({file, role});
        }
    }

    void add_stored(const problems::Definition& definition)
    {
        add_problem(definition.file);
        if (m_definitions.insert(definition.file.native() + definition.document.dump()).second) {
            unless_unreadable([&] { add_named_files(definition); });
        }
    }

    /// False if it has been added before.
    bool add_with_extended(const fs::path& file)
    {
        std::error_code error;
        const fs::path folder = fs::canonical(fs::absolute(file, error).parent_path(), error);
        if (!fs::is_regular_file(file, error) || !m_problems.insert(folder / file.filename()).second) {
            return false;
        }
        m_files.push_back({file, "a file that defines a problem", true});
        unless_unreadable([&] {
            const support::Json document =
                support::parse_json(support::read_text(file, problems::k_max_problem_bytes), file.string());
            const support::Json* extends = document.find("extends");
            if (const auto* name = extends != nullptr ? extends->as<std::string>() : nullptr) {
                add_with_extended(folder / *name);
            }
        });
        return true;
    }

    void add_named_files(const problems::Definition& definition)
    {
        const std::string role = "a file of the problem " + definition.file.string();
        // Before the first search, nothing else tells what the commands will read.
        static const support::Pattern k_mention(R"(\{problem_dir\}/([^\s"'\\;|&<>()]+))");
        const std::string text = definition.document.dump();
        for (const auto& name : k_mention.find_all(text)) {
            add({definition.folder() / name}, role);
        }
        const problems::Procedure procedure = problems::read_procedure(problems::read_problem(definition));
        if (procedure.table) {
            add({*procedure.table}, role);
        }
        if (const auto& setup = procedure.exastencils) {
            for (const auto* files : {&setup->sources, &setup->settings.sources(), &setup->knowledge.sources(),
                                      &setup->platform.sources()}) {
                add(*files, role);
            }
        }
        for (const problems::Stage& stage : procedure.stages) {
            for (const problems::FileTemplate& file : stage.files) {
                add({file.source.value_or("")}, role);
            }
            for (const std::string& pattern : stage.inputs.value_or(std::vector<std::string>())) {
                add(support::glob_files(pattern), role);
            }
        }
    }

    std::vector<ProtectedFile> m_files;
    std::set<fs::path> m_problems;
    std::set<std::string> m_definitions;
};

} // namespace

std::vector<ProtectedFile> protected_files(const CommandInputs& inputs)
{
    ProtectedFileCollector collector;
    for (const fs::path& problem : inputs.problems) {
        collector.add_problem(problem);
    }
    for (const fs::path& database : inputs.databases) {
        collector.add_database(database, true);
    }
    return std::move(collector).files();
}

std::vector<ProtectedFile> protected_files_of_folder(const fs::path& folder)
{
    ProtectedFileCollector collector;
    const std::string start = support::glob_escape(folder.native());
    for (const fs::path& file : support::glob(start + "/*.json")) {
        if (is_problem_file(file)) {
            collector.add_problem(file);
        }
    }
    for (const fs::path& file : support::glob(start + "/*.db")) {
        collector.add_database(file, false);
    }
    return std::move(collector).files();
}

} // namespace lamarck::results
