#include "tools/project/scratch_dir.hpp"

#include "evaluator/machine.hpp"
#include "evaluator/plan/confine.hpp"
#include "evaluator/work_area.hpp"
#include "problems/file/stage_reader.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::tools::project {
namespace fs = std::filesystem;
using evaluator::ProcessResult;
namespace {

constexpr double k_command_seconds = 300;
constexpr std::size_t k_bytes_quoted = 1500;

std::string describe_end(const ProcessResult& result)
{
    switch (result.end) {
    case ProcessResult::End::exited:
        return fmt::format("exit status {}", result.code);
    case ProcessResult::End::signalled:
        return fmt::format("killed by signal {}", result.code);
    case ProcessResult::End::timed_out:
        return "stopped at the time limit";
    case ProcessResult::End::out_of_memory:
        return "out of memory";
    default:
        return "cannot start: " + support::error_text(result.code);
    }
}

problems::Stage read_stage(const support::Json& stage, const fs::path& folder)
{
    problems::Stage read;
    problems::StageReader({"flags"}, folder).overlay(support::JsonField(stage), read);
    return read;
}

problems::Assignment values_for(const std::string& flags, const fs::path& folder)
{
    return problems::Assignment(
        {{"flags", problems::Value(flags)}, {std::string(problems::k_work_dir), problems::Value(folder.native())}});
}

} // namespace

ScratchDir::ScratchDir(const fs::path& work_dir, const support::Flag& interrupt)
    : m_folder(evaluator::WorkArea::create_below(work_dir, "survey")), m_supervisor(interrupt)
{
}

ScratchDir::~ScratchDir()
{
    support::remove_tree(m_folder);
}

fs::path ScratchDir::fresh(const std::string& name) const
{
    support::remove_tree(m_folder / name);
    fs::create_directory(m_folder / name);
    return m_folder / name;
}

void ScratchDir::confine(const Protection& protection)
{
    support::Json stage = support::Json::object();
    protection.keep_read_only(stage);
    m_confinement = evaluator::plan_stage(read_stage(stage, m_folder), values_for("", m_folder)).confinement;
}

ProcessResult ScratchDir::run(const Words& arguments, const fs::path& folder, const evaluator::Confinement* confinement)
{
    evaluator::Command command{arguments,         evaluator::current_environment(), folder,
                               k_command_seconds, evaluator::usable_memory(),       problems::Limits().output};
    command.confinement = confinement != nullptr ? *confinement : m_confinement;
    evaluator::set_variable(command.environment, "LC_ALL", "C");
    if (const auto temporary = evaluator::temporary_folder_for(command.confinement)) {
        evaluator::set_variable(command.environment, "TMPDIR", temporary);
    }
    return m_supervisor.run(command);
}

ProcessResult ScratchDir::run_stage(const support::Json& stage, const std::string& flags, const fs::path& folder,
                                    const fs::path& path)
{
    const problems::Stage read = read_stage(stage, m_folder);
    const evaluator::StagePlan plan = evaluator::plan_stage(read, values_for(flags, folder));
    evaluator::Environment environment = evaluator::stage_environment();
    evaluator::set_variable(environment, "PWD", folder.native());
    for (const auto& [name, value] : plan.variables) {
        evaluator::set_variable(environment, name, value);
    }
    if (!path.empty()) {
        const std::string rest = evaluator::get_variable(environment, "PATH").value_or("/usr/bin:/bin");
        evaluator::set_variable(environment, "PATH", path.native() + ":" + rest);
    }
    evaluator::Command command{plan.arguments,    environment, folder, read.limits.seconds, evaluator::usable_memory(),
                               read.limits.output};
    command.confinement = plan.confinement;
    // The wrappers of a CompilerLog write there.
    command.confinement.writable.push_back(m_folder);
    return m_supervisor.run(command);
}

void require_success(const ProcessResult& result, std::string_view what, std::string_view remedy)
{
    if (!result.succeeded()) {
        const std::string log = std::string(support::tail(result.out, k_bytes_quoted)) +
                                std::string(support::tail(result.err, k_bytes_quoted));
        const std::string quoted = support::replace_all("\n" + std::string(support::trim(log)), "\n", "\n  | ");
        const std::string_view input =
            support::has_waiting_input()
                ? ". It does not get lamarck's standard input: end --args or --run with `< FILE`"
                : "";
        throw support::InputError(
            fmt::format("{} fails ({}); {}{}{}", what, describe_end(result), remedy, input, log.empty() ? "" : quoted));
    }
}

} // namespace lamarck::tools::project
