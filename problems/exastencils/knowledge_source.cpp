#include "problems/exastencils/knowledge_source.hpp"

#include "support/files.hpp"

#include <algorithm>
#include <map>

namespace lamarck::problems {

KnowledgeSource KnowledgeSource::read(const std::filesystem::path& file)
{
    return parse(support::read_text(file, k_max_knowledge_bytes), file);
}

std::string KnowledgeSource::with(const Assignment& values) const
{
    KnowledgeFile changed = content;
    std::string added;
    std::map<std::size_t, std::pair<std::size_t, std::string>, std::greater<>> edits;
    for (const Assignment::Entry& entry : values) {
        const std::string& name = entry.first;
        changed.set(name, entry.second);
        KnowledgeFile alone;
        alone.set(name, changed.get(name));
        const std::string line = alone.text();
        const auto last = std::find_if(value_spans.rbegin(), value_spans.rend(),
                                       [&](const ValueSpan& one) { return one.name == name; });
        if (last == value_spans.rend() || last->appends) {
            added += line;
        } else if (content.get(name) != entry.second) {
            const std::size_t start = line.find("= ") + 2;
            edits[last->begin] = {last->end - last->begin, line.substr(start, line.size() - start - 1)};
        }
    }
    std::string result = text;
    for (const auto& [begin, edit] : edits) {
        result.replace(begin, edit.first, edit.second);
    }
    result += result.empty() || result.ends_with('\n') ? "" : "\n";
    return result + (result.empty() || added.empty() ? "" : "\n// Added by lamarck.\n") + added;
}

} // namespace lamarck::problems
