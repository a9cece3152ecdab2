#include "problems/inputs/variables.hpp"

#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cstdlib>

#include <fnmatch.h>

namespace lamarck::problems {
namespace {

constexpr std::string_view k_session_patterns =
    // The shell, the terminal and the desktop.
    "_ PWD OLDPWD SHLVL SHELL PS[0-4] PROMPT PROMPT_COMMAND HISTSIZE HISTFILE* HISTCONTROL HISTTIMEFORMAT COLUMNS "
    "LINES "
    "MAIL EDITOR GIT_EDITOR VISUAL *PAGER BROWSER LESS LESSOPEN LESSCLOSE LS_COLORS LSCOLORS LS_OPTIONS TERM "
    "TERM_PROGRAM* TERM_SESSION_ID TERMCAP TERMINFO* TERMINAL_EMULATOR TERMINATOR_* COLORTERM COLORFGBG NO_COLOR TTY "
    "*_TTY GPG_AGENT_INFO TMUX TMUX_* STY WINDOW WINDOWID WINDOWPATH ZELLIJ* BYOBU_* VTE_* KONSOLE_* KITTY_* "
    "ALACRITTY_* "
    "WEZTERM_* ITERM_* WT_SESSION WSL_INTEROP VSCODE_* GIT_ASKPASS INSIDE_EMACS VIM VIMRUNTIME NVIM *P9K_* STARSHIP_* "
    "ATUIN_* DISPLAY WAYLAND_* XAUTHORITY GNOME_* KDE_* DESKTOP_* GTK_* SESSION_MANAGER DBUS_* XDG_SESSION_* "
    "XDG_RUNTIME_DIR XDG_SEAT* XDG_VTNR XDG_CURRENT_DESKTOP XDG_DATA_DIRS "
    // The login.
    "SSH_* MOSH_* KRB5CCNAME SUDO_* SELINUX_* MOTD_SHOWN USER USERNAME LOGNAME HOST HOSTNAME REMOTEHOST LANG LANGUAGE "
    "LC_* TMPDIR INVOCATION_ID JOURNAL_STREAM SYSTEMD_EXEC_PID MANAGERPID MEMORY_PRESSURE_* "
    // Schedulers, and the devices that they hand out.
    "SLURM* SRUN_* SBATCH_* SALLOC_* PBS_* LSB_* LSF_* LS_JOBPID LS_SUBCWD LS_EXEC* SGE_* JOB_ID JOB_NAME JOB_SCRIPT "
    "QUEUE "
    "REQNAME RESTARTED NHOSTS NQUEUES PE_HOSTFILE FLUX_JOB_* FLUX_TASK_* FLUX_URI FLUX_KVS_NAMESPACE COBALT_* OAR_* "
    "_CONDOR_* "
    "ENVIRONMENT PMI_* PMIX_* *_VISIBLE_DEVICES GPU_DEVICE_ORDINAL ZE_AFFINITY_MASK HYDRA_BOOTSTRAP "
    "I_MPI_HYDRA_BOOTSTRAP* HYDRA_LAUNCHER_EXTRA_ARGS *_MCA_plm_slurm_args "
    // Our own.
    "LAMARCK LAMARCK_*";

/// Scripts take their numbers of threads and ranks from these.
constexpr std::string_view k_job_size_patterns =
    "SLURM_CPUS_PER_TASK SLURM_NTASKS_PER_NODE PBS_NUM_PPN LSB_DJOB_NUMPROC NSLOTS NCPUS";

/// With 20 bits, a change is missed once in a million times, and a value cannot be told from its digest.
constexpr std::uint32_t k_digest_mask = (1U << 20U) - 1;

/// A shorter job id would be found in values by chance.
constexpr std::size_t k_shortest_job_id = 4;

bool matches_any(const std::string& name, const std::vector<std::string>& patterns)
{
    return std::any_of(patterns.begin(), patterns.end(),
                       [&](const std::string& pattern) { return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0; });
}

bool is_job_size(const std::string& name)
{
    static const std::vector<std::string> k_patterns = support::split_words(k_job_size_patterns);
    return matches_any(name, k_patterns);
}

bool is_of_session(const std::string& name)
{
    static const std::vector<std::string> k_patterns = support::split_words(k_session_patterns);
    return matches_any(name, k_patterns) || is_job_size(name);
}

bool is_ignored(const std::string& name)
{
    const char* patterns = std::getenv("LAMARCK_IGNORE_VARIABLES");
    return patterns != nullptr && matches_any(name, support::split_words(support::replace_all(patterns, ",", " ")));
}

/// A command that spells out `$SLURM_NTASKS` depends on that number. With a job's id it only names a file.
bool is_number_in_command(const std::string& name, std::string_view value, const Stage& stage)
{
    const auto templates = stage.templates();
    return support::parse_integer(value) && !name.ends_with("ID") &&
           std::any_of(templates.begin(), templates.end(), [&](const Template* text) {
               return std::any_of(text->parts().begin(), text->parts().end(), [&](const Template::Part& part) {
                   return support::contains(part.text, "$" + name) || support::contains(part.text, "${" + name);
               });
           });
}

/// Sites give each job folders of its own, in variables of any name.
bool is_folder_of_job(std::string_view value, std::span<const std::string> environment)
{
    return value.starts_with('/') && !support::contains(value, ":") &&
           std::any_of(environment.begin(), environment.end(), [&](std::string_view entry) {
               const std::string_view id = entry.substr(entry.find('=') + 1);
               return (entry.starts_with("SLURM_JOB_ID=") || entry.starts_with("PBS_JOBID=") ||
                       entry.starts_with("LSB_JOBID=")) &&
                      id.size() >= k_shortest_job_id && support::contains(value, id);
           });
}

bool reaches(const std::string& name, const Stage& stage)
{
    return std::none_of(stage.environment.begin(), stage.environment.end(),
                        [&](const auto& own) { return own.first == name; });
}

} // namespace

Variables inherited_variables(std::span<const std::string> environment, std::span<const Stage> stages, JobSize job_size)
{
    Variables variables;
    for (const std::string& entry : environment) {
        const std::string name = entry.substr(0, entry.find('='));
        const std::string_view value = std::string_view(entry).substr(std::min(name.size() + 1, entry.size()));
        const bool is_temporary_folder = (name == "TMP" || name == "TEMP") && value.starts_with('/');
        const auto counts_for = [&](const Stage& stage) {
            return reaches(name, stage) && (!is_of_session(name) || is_number_in_command(name, value, stage) ||
                                            (is_job_size(name) && job_size == JobSize::counts));
        };
        if (!name.empty() && !is_ignored(name) && !is_temporary_folder && !is_folder_of_job(value, environment) &&
            std::any_of(stages.begin(), stages.end(), counts_for)) {
            variables.emplace(name, support::digest_of(entry).low & k_digest_mask);
        }
    }
    return variables;
}

std::vector<std::string> variable_changes(const Variables& recorded, const Variables& now)
{
    std::vector<std::string> found;
    const auto add = [&](const std::string& name, std::string_view what) {
        found.push_back("the variable " + support::printable(name) + " " + std::string(what));
    };
    for (const auto& [name, digest] : recorded) {
        if (const auto current = now.find(name); current != now.end() && current->second != digest) {
            add(name, "has changed");
        } else if (current == now.end() && !is_of_session(name) && !is_ignored(name)) {
            add(name, "is no longer set");
        }
    }
    for (const auto& [name, digest] : now) {
        if (!recorded.contains(name) && !is_of_session(name)) {
            add(name, "is new");
        }
    }
    return found;
}

} // namespace lamarck::problems
