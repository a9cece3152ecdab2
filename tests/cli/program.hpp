#pragma once

#include "support/descriptor.hpp"
#include "support/formats/json_field.hpp"
#include "tests/harness/scratch.hpp"

#include <functional>
#include <map>

/// The real program, run in a scratch folder.
namespace lamarck::testing {

using Words = std::vector<std::string>;

struct ProgramResult {
    int status = 0; ///< 128 plus the signal if it was killed.
    std::string out;
    std::string err;

    support::Json json() const { return support::parse_json(out, "the output"); }
};

class Program {
public:
    Program(const Scratch& scratch, Words arguments);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program();

    void send(std::string_view text) const;
    /// Empty at the end of the output.
    std::string read_line();
    void signal(int number) const;
    /// Closes its input first.
    ProgramResult wait();

private:
    std::filesystem::path m_errors;
    support::Descriptor m_input;
    support::Descriptor m_output;
    int m_pid = -1;
};

/// `arguments` are split at spaces.
ProgramResult run(const Scratch& scratch, std::string_view arguments);

/// Like run(), but throws unless the exit status is 0.
ProgramResult succeed(const Scratch& scratch, std::string_view arguments);

/// The rows of `lamarck export`, each by column name.
std::vector<std::map<std::string, std::string>> exported(const Scratch& scratch, std::string_view options = "");

/// The member at a path like `run.plan.seed` or `searches.0.state`, as JSON text.
std::string at(const support::Json& json, std::string_view path);

/// The lines of a file in the scratch folder; none if it is missing.
Words lines_of(const Scratch& scratch, const std::string& name);

} // namespace lamarck::testing
