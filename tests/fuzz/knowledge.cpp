#include "problems/exastencils/layers.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "tests/fuzz/target.hpp"

namespace lamarck::fuzz {
namespace {

using problems::KnowledgeFile;

void scan_as_layer(const std::string& input)
{
    const auto file = as_file("a.exa4", input);
    const problems::Layers layers(KnowledgeFile::parse("l4file = \"a.exa4\"", "s"), file.parent_path());
    layers.setting("maxLevel");
    layers.generates_solver();
    layers.copies_with(problems::Assignment({{"maxLevel", problems::Value(7)}, {"solver_cgs", problems::Value("CR")}}));
}

const Target k_knowledge("knowledge", [](const std::string& input) {
    feed(scan_as_layer, input);
    const KnowledgeFile file =
        KnowledgeFile::parse(support::to_valid_utf8(support::decode_text(input, "f")), "a.knowledge");
    problems::expand_variables(input, file);
    const std::string text = file.text();
    try {
        require(KnowledgeFile::parse(text, "b.knowledge").text() == text, "what we write reads back the same");
    } catch (const support::InputError& error) {
        require(false, error.what());
    }
});

} // namespace
} // namespace lamarck::fuzz
