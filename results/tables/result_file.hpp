#pragma once

#include "results/tables/outline.hpp"
#include "results/tables/trial_rows.hpp"
#include "support/input/byte_stream.hpp"

namespace lamarck::results {

constexpr std::uint64_t k_max_table_bytes = 1U << 30U;
constexpr std::uint64_t k_max_gzipped_table_bytes = 256U << 20U; ///< After unpacking.
constexpr std::uint64_t k_max_piped_table_bytes = 96U << 20U;

/// Results that another tool or a person wrote. Every function throws InputError that names line, value and remedy.
class ResultFile {
public:
    /// What the file says of itself.
    struct Facts {
        std::string source; ///< Its path.
        std::string format; ///< `csv`, `t4`, `cache`, or a tool's name.
        std::string device;
        std::vector<std::string> names; ///< Of its columns.
        problems::Units units;          ///< Those that a problem which has none may adopt.
        std::vector<std::string> notes; ///< A sentence each.
        bool is_unstarted = false;      ///< The file of a run that has no result yet.
        std::string machine_column;     ///< It names more than one machine.
        std::string objective_unit;     ///< Where the file states one objective.
    };

    /// A table of no known tool. `guessed` is what it looks like without a problem.
    ResultFile(support::SharedText text, std::optional<support::Table> guessed, const std::string& source);
    explicit ResultFile(StatedTable stated);

    const Facts& facts() const { return m_facts; }

    /// Follows the hints about columns and objectives. Its name is empty unless the file gives one.
    Outline outline(const ImportHints& hints) const;

    /// As read_rows.
    LeftOut read(const problems::Problem& problem, const RowChoice& choice, const RowTaker& take) const;

private:
    void find_machines();

    Facts m_facts;
    support::SharedText m_text;
    std::optional<support::Table> m_table;
    std::optional<StatedLayout> m_stated;
};

/// One of the two is there.
struct ForeignFile {
    std::optional<ResultFile> results;
    std::optional<support::Json> space; ///< A T1 file, as the document of a problem file.
};

/// Tells the format from the content, which may be gzipped. A file beyond the limits above is refused before it fills
/// the memory. Throws InputError.
ForeignFile open_foreign(const std::filesystem::path& file);
ForeignFile open_foreign(support::Unpacked content, const std::string& source);

/// All rows of a file of results in any format. Throws InputError.
LeftOut read_table(const std::filesystem::path& file, const problems::Problem& problem, const RowTaker& take);

/// The file's name without its folder and endings like `.T4.json.gz`.
std::string bare_name(const std::filesystem::path& file);

} // namespace lamarck::results
