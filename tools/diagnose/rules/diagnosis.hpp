#pragma once

#include "tools/diagnose/profile/attribution.hpp"
#include "tools/diagnose/rules/rules.hpp"

namespace lamarck::tools::diagnose {

struct Remedy {
    enum class Kind { rewrite, setting, advice };

    Kind kind = Kind::advice;
    std::string name; ///< Of its switch. Advice has none.
    std::string text;
    std::string refusal;    ///< Why it is not tried; empty if it is.
    std::string patch_file; ///< Of a rewrite: the unified diff that makes it alone.
    std::string patch;

    bool is_switch() const { return kind != Kind::advice && refusal.empty(); }
};

/// In the order of the enumeration.
const std::vector<std::string>& remedy_kind_names();

/// A rule that has fired.
struct Finding {
    std::size_t spot = 0;
    RuleOutcome outcome;
    std::string title;
    std::string explanation;
    problems::Assignment thresholds;
    std::vector<Remedy> remedies;
};

/// How many hot spots gave each result for a rule.
struct RuleTally {
    std::string rule;
    std::size_t fired = 0;
    std::size_t not_fired = 0;
    std::size_t not_applicable = 0;
    std::vector<std::string> missing;
};

struct SourceState {
    std::string name;
    support::Digest content;
    bool is_generated = false; ///< The build writes it, so there is no file of the user's to change.
};

struct Diagnosis {
    std::string problem;
    problems::Assignment configuration;
    std::size_t samples = 0;

    std::vector<HotSpot> spots;                     ///< The whole program, and then by share of run time.
    std::vector<std::vector<RuleOutcome>> outcomes; ///< For each spot. They are written, but not read back.
    std::vector<Finding> findings;                  ///< In the order of their spots.
    std::vector<RuleTally> tallies;
    std::vector<std::string> notes; ///< What could not be found out, and what to do about it.

    std::string problem_file;
    std::vector<std::string> compilers; ///< The families of those that were called.
    std::string folder;                 ///< With the patches and the generated problem.
    std::string root;                   ///< The base of file names, relative to the user's problem file.
    std::vector<SourceState> sources;   ///< All files that the rewrites depend on.
    std::string stamp;                  ///< The generated problem's description, by which its searches are found.

    /// The remedies that are switches, each once, in the order of the findings.
    std::vector<const Remedy*> switches() const;

    support::Json json() const;
    /// Throws InputError.
    static Diagnosis from_json(const support::Json& json);
};

/// "1.2s of wall time, 2.3s of CPU time, 2 threads in 2 processes, 2,900 samples".
std::string describe_run(const Diagnosis& diagnosis);

/// "stream.f90:12", or "the whole program".
std::string place_of(const HotSpot& spot);

/// "inner loop in collide"; empty for the whole program.
std::string describe_region(const HotSpot& spot);

/// "line 27 (12 %, in mpi_send_), line 28 (3 %)".
std::string describe_lines(const HotSpot& spot);

/// "share = 0.41, vectorized = false".
std::string describe_metrics(const problems::Assignment& metrics);

/// "12 %"; empty if the share is not known.
std::string percent(std::optional<double> share);

} // namespace lamarck::tools::diagnose
