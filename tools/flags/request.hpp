#pragma once

#include "search/campaign/tune.hpp"
#include "support/flag.hpp"
#include "tools/project/tree.hpp"

/// `lamarck flags`: from a user's program to a problem file.
namespace lamarck::tools::flags {

/// How a run's output is compared with the baseline's.
struct Comparison {
    bool is_off = false;
    std::optional<double> relative; ///< By default none, or a small one where sums may be reordered.
    std::optional<double> absolute;
    std::string file;
    std::vector<std::string> ignore; ///< Regexes, in addition to the output that is seen to vary.
    std::vector<std::string> ignored_files;
};

/// The command's options. Flags, arguments and commands are written as for a shell.
struct Request {
    std::vector<std::filesystem::path> sources;
    std::string build;             ///< In place of sources. Mentions `{flags}`.
    std::vector<std::string> runs; ///< Each pair of a run and an entry of `arguments` is one input.
    std::vector<std::string> arguments;
    std::vector<std::string> proxy_arguments; ///< In place of the one entry of `arguments`. The cheapest first.
    std::vector<std::string> compilers;       ///< The first is the baseline's.
    std::string baseline_flags = "-O2";
    std::string fixed_flags;
    std::string libraries;
    std::filesystem::path tree = ".";
    std::vector<std::filesystem::path> data;
    std::vector<std::string> excluded; ///< Patterns for paths or names in the tree.
    bool is_unconfined = false;        ///< The kernel is not asked to protect the tree.
    bool allows_fast_math = false;
    bool leaves_threads = false;
    bool is_dry_run = false; ///< The program is built, but not run.
    Comparison comparison;
    std::string time_regex;
    std::string pick;
    std::optional<double> timeout;
    search::SearchRequest search; ///< Its paths may be empty; `problem` is where to write one.

    /// All of `runs` in one text, to search for words.
    std::string run_text() const;

    project::TreeSpec tree_spec() const;
};

/// Tries the compiler and the program, and writes the problem file. Gives the search to run on it, by default with
/// its database and work folder in the user's state folder. Throws InputError that gives a remedy, or Failure.
search::SearchRequest prepare(Request request, search::SearchContext context);

} // namespace lamarck::tools::flags
