#pragma once

#include "tools/diagnose/profile/attribution.hpp"
#include "tools/diagnose/readers/imported.hpp"
#include "tools/diagnose/readers/remarks.hpp"

/// The metrics of a hot spot that do not come from samples.
namespace lamarck::tools::diagnose {

/// What is known of a program without running it.
struct Code {
    struct File {
        std::string language;    ///< `c`, `cpp` or `fortran`.
        std::string family;      ///< Of its compiler: `gcc`, `clang` or `other`. Empty if none was seen.
        bool has_report = false; ///< If so, a loop without a remark was not vectorised.
        std::multimap<std::size_t, Remark> remarks; ///< By line.
    };

    std::map<std::string, File> files;
    std::vector<Region> regions; ///< Each before what it holds.
};

/// Adds the static facts, and what the compiler has reported.
void add_code_metrics(HotSpot& spot, const Code& code);

/// Rows at lines add up in the innermost region there, and take precedence over those of its function. Rows without a
/// place go to `totals`. Returns the number of rows that name a place outside all regions.
std::size_t add_imported_metrics(const std::vector<ImportedRow>& rows, const std::vector<Region>& regions,
                                 std::vector<HotSpot>& spots, problems::Assignment& totals);

} // namespace lamarck::tools::diagnose
