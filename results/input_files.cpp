#include "results/input_files.hpp"

#include <set>

namespace lamarck::results {
namespace fs = std::filesystem;

std::vector<fs::path> input_files(const Reader& reader)
{
    std::vector<fs::path> files;
    for (const Revision& revision : reader.revisions()) {
        std::set<fs::path> folders;
        for (const Search& search : reader.searches(revision.key)) {
            folders.insert(search.definition.folder());
        }
        for (const problems::Input& input : revision.provenance.inputs) {
            for (const fs::path& folder : folders) {
                if (!input.name.starts_with(problems::k_program_prefix)) {
                    files.push_back(folder / input.name);
                }
            }
        }
    }
    return files;
}

} // namespace lamarck::results
