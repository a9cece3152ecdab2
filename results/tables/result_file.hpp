#pragma once

#include "results/tables/outline.hpp"
#include "results/tables/table.hpp"
#include "support/input/byte_stream.hpp"

#include <memory>

namespace lamarck::results {

/// Results that another tool or a person wrote. Every function throws InputError that names line, value and remedy.
class ResultFile {
public:
    /// What the file says of itself.
    struct Facts {
        std::string source; ///< Its path.
        std::string format; ///< `csv`, `t4` or `cache`.
        std::string device;
        std::vector<std::string> names; ///< Of its columns, or of its parameters and metrics.
        problems::Units units;          ///< Those that a problem which has none may adopt.
        std::vector<std::string> notes; ///< A sentence each.
        bool is_unstarted = false;      ///< The file of a run that has no result yet.
    };

    explicit ResultFile(Facts facts) : m_facts(std::move(facts)) {}
    ResultFile(const ResultFile&) = delete;
    ResultFile& operator=(const ResultFile&) = delete;
    virtual ~ResultFile() = default;

    const Facts& facts() const { return m_facts; }

    /// Follows the hints about columns and objectives. Its name is empty unless the file gives one.
    virtual Outline outline(const ImportHints& hints) const = 0;

    /// As read_table.
    virtual std::vector<std::string> read(const problems::Problem& problem, const RowChoice& choice,
                                          const RowTaker& take) const = 0;

protected:
    Facts m_facts;
};

/// One of the two is there.
struct ForeignFile {
    std::unique_ptr<ResultFile> results;
    std::optional<support::Json> space; ///< A T1 file, as the document of a problem file.
};

/// Tells the format from the content, which may be gzipped. Throws InputError.
ForeignFile open_foreign(const std::filesystem::path& file);
ForeignFile open_foreign(support::Unpacked content, const std::string& source);

/// The file's name without its folder and endings like `.T4.json.gz`.
std::string bare_name(const std::filesystem::path& file);

} // namespace lamarck::results
