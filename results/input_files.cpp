#include "results/input_files.hpp"

#include "results/input_records.hpp"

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
        problems::InputRecord record = input_record(reader, revision.key);
        for (const fs::path& folder : folders) {
            for (const problems::Input& input : revision.provenance.inputs) {
                files.push_back(folder / input.name);
            }
            std::error_code ignored;
            record.follow(fs::weakly_canonical(folder, ignored));
            for (const auto& [path, state] : record.files) {
                if (state.kind == problems::FileState::Kind::file) {
                    files.emplace_back(path);
                }
            }
        }
    }
    return files;
}

} // namespace lamarck::results
