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
    std::string earlier_script;       ///< Its lines before lamarck starts are kept, unless `options` override them.
};

/// Normalises an option, with or without dashes, to `--name` or `--name=value`. Throws InputError for other forms and
/// for options that a chain of jobs cannot use; the caller adds the option's name to the message.
std::string sbatch_option(const std::string& text);

/// A value for sbatch's --time. Slurm's own formats pass unchanged, so `30` is minutes; `90s` or `8h` are converted.
/// Throws InputError; the caller adds the option's name to the message.
std::string slurm_time(const std::string& text);

/// Seconds from squeue's `[days-][hours:]minutes:seconds`; nothing for `UNLIMITED` and the like.
std::optional<double> parse_slurm_time(std::string_view text);

/// The script that runs `program` in `folder`. The request's texts are quoted for sbatch and for the shell.
std::string script_for(const Request& request, const std::filesystem::path& program,
                       const std::filesystem::path& folder);

/// Whether a script of script_for has gained lines other than directives, such as `module load`.
bool has_own_commands(std::string_view script);

/// The variables, each with its `=`, by which sbatch would overrule the script's directives or break the chain of jobs.
std::vector<std::string> overruling_variables(std::string_view script);

} // namespace lamarck::search::batch
