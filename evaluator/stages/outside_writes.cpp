#include "evaluator/stages/outside_writes.hpp"

#include "evaluator/observation/file_kinds.hpp"
#include "problems/inputs/file_state.hpp"
#include "support/error.hpp"
#include "support/formats/json_field.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::evaluator {
namespace {

constexpr std::string_view k_copy_of_problem_folder =
    "mkdir tree && tar -C {problem_dir} --exclude=lamarck-work --exclude='*.db' --exclude='*.db-*' -cf - . | tar -C "
    "tree -xf - && ";

/// Equal for `build-3.log` and `build-4.log`, so that one observed run tells about both.
std::string kind_of_file(const std::string& path)
{
    return path.substr(0, path.rfind('/')) + (is_executable(path) ? "/x" : "/-") + problems::suffix_of(path);
}

bool mentions_parameter(const EvaluatorContext& context, const problems::Stage& stage)
{
    const auto varies = [&](const problems::Template::Part& part) {
        return part.kind != problems::Template::Part::Kind::literal && part.text != problems::k_problem_dir &&
               part.text != problems::k_work_dir && context.problem.space.fixed().get(part.text).is_none();
    };
    const auto templates = stage.templates();
    return std::any_of(templates.begin(), templates.end(), [&](const problems::Template* text) {
        return std::any_of(text->parts().begin(), text->parts().end(), varies);
    });
}

bool depends_on_configuration(const EvaluatorContext& context, const problems::Stage& stage)
{
    const problems::Stage* first = context.procedure.stages.data();
    return context.procedure.exastencils ||
           std::any_of(first, &stage + 1, [&](const auto& one) { return mentions_parameter(context, one); });
}

/// The stage's command as the problem file has it, as a line for a shell. Empty for the generator's stages.
std::string command_template(const EvaluatorContext& context, const problems::Stage& stage)
{
    if (context.procedure.exastencils) {
        return "";
    }
    const support::JsonField field = support::JsonField(context.problem.definition.document)
                                         .at("stages")
                                         .items()
                                         .at(&stage - context.procedure.stages.data());
    std::vector<std::string> words;
    for (const support::JsonField& word : field.list_of("run")) {
        const std::string text = word.json().as<std::string>() != nullptr ? word.text() : word.json().dump();
        words.push_back(text.ends_with("*}") ? text : support::shell_quote(text));
    }
    return field.text_or("shell", support::join(words, " "));
}

[[noreturn]] void refuse_outside_write(const EvaluatorContext& context, const problems::Stage& stage,
                                       const std::string& fault, const std::string& file)
{
    const problems::Definition& definition = context.problem.definition;
    const std::string line =
        support::replace_all(command_template(context, stage), definition.folder().native(), "{problem_dir}");
    std::string remedy = fmt::format("Let it write {{work_dir}}/{} instead, and use that file in the later stages.",
                                     std::filesystem::path(file).filename().native());
    if (support::contains(line, "{problem_dir}") && support::lies_within(file, definition.folder().native())) {
        const std::string copying = fmt::format("{}{}{}", k_copy_of_problem_folder,
                                                support::contains(line, "make") ? "export MAKEFLAGS=-B && " : "",
                                                support::replace_all(line, "{problem_dir}", "{work_dir}/tree"));
        remedy =
            fmt::format("Let it build in a copy, and let later stages use {{work_dir}}/tree for what it builds. Its "
                        "command then is:\n  \"shell\": {}",
                        support::Json(copying).dump());
    }
    throw support::InputError(
        fmt::format("{}: stage {} {}. {}", definition.file.string(), support::in_quotes(stage.name), fault, remedy));
}

} // namespace

void OutsideWrites::add_build(const problems::Stage& stage, const support::Digest& recipe, const Footprint& footprint)
{
    m_recipes.insert(recipe);
    const bool is_make_constant = !footprint.make_calls.empty() && m_context.facts.with([&](StageFacts& facts) {
        return facts.first_make_calls.try_emplace(stage.name, footprint.make_calls).first->second ==
               footprint.make_calls;
    });
    // As in `make -C lib && cc -DN={n} ...`: the configuration goes into what is compiled beside make's work.
    if (is_make_constant && footprint.has_compiled) {
        m_constant_makers.insert(&stage);
    }
    note_reads(footprint.is_complete() ? footprint.opened : programs_not_rebuilt(stage, footprint));
    const bool varies = depends_on_configuration(m_context, stage);
    const bool has_built_there = m_context.facts.with([&](StageFacts& facts) {
        for (const std::string& path : footprint.left) {
            const Left& file = m_left[path] = {&stage, recipe, kind_of_file(path)};
            // Other tools' caches name their files by what went into them, so configurations may share those.
            if (is_in_user_cache(path, footprint.outside.problem_folder)) {
                continue;
            }
            if (varies) {
                facts.left_outside[path] = {recipe, &stage};
            }
            // Who reads a program cannot always be seen, but it is made to be run.
            if ((footprint.read_back.contains(path) && !path.ends_with(".log")) || is_executable(path)) {
                facts.is_kind_read[file.kind] = true;
            }
        }
        return !footprint.skipped_source.empty() && footprint.left.empty() &&
               std::any_of(facts.left_outside.begin(), facts.left_outside.end(),
                           [&](const auto& left) { return left.second.recipe == recipe; });
    });
    if (!footprint.skipped_source.empty() && !has_built_there && varies && !m_constant_makers.contains(&stage) &&
        (mentions_parameter(m_context, stage) || footprint.has_read_folder)) {
        refuse_outside_write(m_context, stage,
                             fmt::format("does not compile {}, since make takes an earlier build there for up to date, "
                                         "so the parameters would have no effect",
                                         footprint.skipped_source),
                             footprint.skipped_source);
    }
    refuse_parallel_products();
}

void OutsideWrites::add_run(const problems::Stage& stage, const support::Digest& recipe, Footprint footprint)
{
    // The measured stage may build too. Its other files are results, or caches that are meant to stay.
    std::erase_if(footprint.left, [](const std::string& path) { return !is_executable(path); });
    add_build(stage, recipe, footprint);
    std::erase_if(m_left, [&](const auto& left) { return left.second.stage == &stage; });
    m_context.facts.with([&](StageFacts& facts) {
        for (const auto& [path, file] : m_left) {
            if (footprint.is_complete()) {
                facts.is_kind_read.try_emplace(file.kind, false);
            }
        }
    });
    refuse_parallel_products();
}

std::set<std::string> OutsideWrites::programs_not_rebuilt(const problems::Stage& stage,
                                                          const Footprint& footprint) const
{
    std::set<std::string> paths;
    m_context.facts.with([&](const StageFacts& facts) {
        for (const auto& [path, writer] : facts.left_outside) {
            if (writer.stage == &stage && footprint.left.empty() && is_executable(path)) {
                paths.insert(path);
            }
        }
    });
    return paths;
}

void OutsideWrites::note_reads(const std::set<std::string>& paths)
{
    for (const std::string& path : paths) {
        const problems::Stage* other = m_context.facts.with([&](StageFacts& facts) -> const problems::Stage* {
            if (const auto own = m_left.find(path); own != m_left.end()) {
                facts.is_kind_read[own->second.kind] = true;
                return nullptr;
            }
            const auto left = facts.left_outside.find(path);
            return left == facts.left_outside.end() || m_recipes.contains(left->second.recipe) ||
                           m_constant_makers.contains(left->second.stage)
                       ? nullptr
                       : left->second.stage;
        });
        if (other != nullptr) {
            refuse_outside_write(m_context, *other,
                                 fmt::format("has built {} for one configuration, outside the evaluation's folder, and "
                                             "the next would be measured with it",
                                             path),
                                 path);
        }
    }
}

std::optional<bool> OutsideWrites::is_read(const Left& file) const
{
    return m_context.facts.with([&](const StageFacts& facts) {
        const auto known = facts.is_kind_read.find(file.kind);
        return known == facts.is_kind_read.end() ? std::nullopt : std::optional(known->second);
    });
}

bool OutsideWrites::needs_observed_run() const
{
    return std::any_of(m_left.begin(), m_left.end(), [&](const auto& left) { return !is_read(left.second); });
}

bool OutsideWrites::is_self_contained(const support::Digest& recipe) const
{
    return std::none_of(m_left.begin(), m_left.end(), [&](const auto& left) {
        return left.second.recipe == recipe && is_read(left.second).value_or(true);
    });
}

std::string OutsideWrites::products_text() const
{
    std::string text;
    for (const auto& [path, file] : m_left) {
        text += is_read(file).value_or(true) ? path + problems::state_of(path).content.hex() : "";
    }
    return text;
}

void OutsideWrites::refuse_parallel_products() const
{
    for (const auto& [path, file] : m_left) {
        const bool is_alone = file.stage == &m_context.procedure.stages.back() && file.stage->is_exclusive;
        const bool is_parallel = (m_context.jobs > 1 && !is_alone) || m_context.run_lock.coordinator() != nullptr;
        if (is_parallel && is_read(file).value_or(false) && depends_on_configuration(m_context, *file.stage)) {
            refuse_outside_write(m_context, *file.stage,
                                 fmt::format("builds {}, outside the evaluation's folder, where evaluations that run "
                                             "side by side would overwrite it for each other",
                                             path),
                                 path);
        }
    }
}

} // namespace lamarck::evaluator
