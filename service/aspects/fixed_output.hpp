#pragma once

#include "analysis/relevance/relevance.hpp"
#include "problems/fixing/conflicts.hpp"
#include "problems/space/size.hpp"

namespace lamarck::service {

/// Values to fix, and what became of them.
struct FixedOutput {
    problems::Assignment values;
    std::filesystem::path file;      ///< Empty if none was asked for.
    std::vector<std::string> lost{}; ///< What the file does not decide, although `values` do.
    std::optional<problems::SpaceSize> whole{};
    std::optional<problems::SpaceSize> left{};

    support::Json json() const;
};

/// Throws InputError if the ending is not that of a fixed-parameter file, or if it would replace the database, the
/// problem file or the problem's own `.knowledge` file. The problem may be null.
void require_fixed_output(const std::filesystem::path& file, const std::filesystem::path& database,
                          const problems::Problem* problem);

/// The values must be free of conflicts. The space may be null, and the file empty.
FixedOutput write_fixed(problems::Assignment values, const problems::Space* space, const std::filesystem::path& file,
                        std::string_view title);

struct ClassExport {
    results::Selection selection;
    analysis::Relevance relevance;
    FixedOutput fixed;

    support::Json json() const;
};

/// The best `classes` classes of a problem's relevance.
ClassExport export_classes(const std::filesystem::path& database, const results::Selector& selector, int classes,
                           const std::filesystem::path& file);

} // namespace lamarck::service
