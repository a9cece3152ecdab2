#include "evaluator/plan/shell_line.hpp"
#include "support/text.hpp"
#include "tests/fuzz/target.hpp"
#include "tools/project/words.hpp"

namespace lamarck::fuzz {
namespace {

using problems::Template;
using problems::Value;

const Target k_command("command", [](const std::string& input) {
    if (const auto words = tools::project::plain_words(input)) {
        require(tools::project::plain_words(support::shell_join(*words)) == words, "words survive quoting");
    }
    Template::strict(tools::project::build_template(input), {"flags"});
    const std::vector<std::string> names{"a", "b", "c"};
    const problems::Assignment values({{"a", Value(1)}, {"b", Value("it's \"$x\"\nEOF")}});
    Template::lenient(input, names).render(values);
    const Template line = Template::strict(input, names);
    line.render_arguments(values);
    evaluator::render_shell_line(line, values);
});

} // namespace
} // namespace lamarck::fuzz
