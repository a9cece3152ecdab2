#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

/// The batch script that `lamarck submit` writes.
namespace lamarck::search::batch {

struct Request {
    std::filesystem::path database;
    std::vector<std::string> command; ///< The arguments of lamarck in the first job: `tune ...` or `resume ...`.
    std::vector<std::string> options; ///< For sbatch, each from sbatch_option(). Later ones win.
    bool shares_nodes = false;        ///< With other jobs.
    std::optional<double> margin;     ///< Seconds before a job's time limit at which it stops.
    std::string earlier_script; ///< Whatever it does before starting lamarck is kept, unless `options` overrule it.
};

/// `--name` or `--name=value`, from that or the same without dashes. Throws InputError, with the remedy alone, for
/// other forms and for options that a chain of jobs cannot have.
std::string sbatch_option(const std::string& text);

/// A value for sbatch's --time. Slurm's own forms keep Slurm's meaning, so `30` is minutes; `90s` or `8h` are ours.
/// Throws InputError with the remedy alone.
std::string slurm_time(const std::string& text);

/// Seconds from squeue's `[days-][hours:]minutes:seconds`; nothing for `UNLIMITED` and the like.
std::optional<double> parse_slurm_time(std::string_view text);

/// It runs `program` in `folder`. Neither sbatch nor the shell reads anything into the request's texts.
std::string script_for(const Request& request, const std::filesystem::path& program,
                       const std::filesystem::path& folder);

/// Whether a script of script_for has gained lines other than directives, such as `module load`.
bool has_own_commands(std::string_view script);

} // namespace lamarck::search::batch
