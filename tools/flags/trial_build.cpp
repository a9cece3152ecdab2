#include "tools/flags/trial_build.hpp"

#include "tools/project/tree_copy.hpp"

namespace lamarck::tools::flags {
using namespace project;
namespace fs = std::filesystem;

TrialBuild try_build(ScratchDir& scratch, const Listing& listing, const support::Json& copy, const support::Json& stage,
                     const std::string& flags, const fs::path& path)
{
    TrialBuild trial{make_copy(scratch, {copy}, "trial")};
    std::map<fs::path, fs::file_time_type> copied;
    for (const std::string& name : listing.files) {
        const fs::path file = trial.folder / name;
        backdate_if_compiled(file);
        std::error_code gone;
        copied[file] = fs::last_write_time(file, gone);
    }
    trial.result = scratch.run_stage(stage, flags, trial.folder, path);
    for (const fs::directory_entry& entry :
         fs::recursive_directory_iterator(trial.folder, fs::directory_options::skip_permission_denied)) {
        const auto before = copied.find(entry.path());
        if (std::error_code ignored;
            entry.is_regular_file(ignored) && (before == copied.end() || before->second != entry.last_write_time())) {
            trial.written[entry.path().lexically_relative(trial.folder)] = {kind_of(entry.path()),
                                                                            support::digest_of_file(entry.path())};
        }
    }
    return trial;
}

} // namespace lamarck::tools::flags
