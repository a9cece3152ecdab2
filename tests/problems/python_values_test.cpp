#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include "problems/file/python_values.hpp"
#include "support/error.hpp"
#include "support/formats/json.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/core.h>

using namespace lamarck;
using testing::has;

namespace {

using Texts = std::vector<std::string>;

std::string evaluated(const std::string& text)
{
    support::Json::Array list;
    for (const problems::Value value : problems::ValueLists().evaluate(text, "here")) {
        list.push_back(value.json());
    }
    return support::Json(list).dump();
}

/// Writes random Python that gives a list.
class ListWriter {
public:
    std::string list(int depth)
    {
        switch (depth == 0 ? 0 : m_random.below(7)) {
        case 0:
            return "[" + several([&] { return scalar(1); }) + "]";
        case 1:
            return list(depth - 1) + " + " + list(depth - 1);
        case 2:
            return m_random.pick(Texts{"list(", "sorted("}) + iterable(depth - 1) + ")";
        case 3:
            return "(" + list(depth - 1) + ")";
        case 4:
            return "list(" + comprehension(depth - 1) + ")";
        default:
            return "[" + comprehension(depth - 1) + "]";
        }
    }

private:
    template <typename Make>
    std::string several(const Make& make)
    {
        Texts items(1 + m_random.below(3));
        std::generate(items.begin(), items.end(), make);
        return support::join(items, ", ");
    }

    std::string scalar(int depth)
    {
        if (depth == 0 || m_random.chance(0.3)) {
            return !m_names.empty() && m_random.chance(0.6)
                       ? m_random.pick(m_names)
                       : m_random.pick(Texts{"0", "1", "2", "3", "5", "8", "-2", "7", "4", "6", "0.5"});
        }
        const std::string left = scalar(depth - 1);
        const std::string right = scalar(depth - 1);
        return fmt::format(
            fmt::runtime(m_random.pick(Texts{"{} + {}", "({} - {})", "{} * {}", "{} // {}", "{} % {}", "{} / 4 + {}",
                                             "max({}, {})", "2**({} % 5) - {}", "({0} if {0} < {1} <= 6 else {1})"})),
            left, right);
    }

    std::string iterable(int depth)
    {
        switch (m_random.below(4)) {
        case 0:
            return list(depth);
        case 1:
            return "(" + several([&] { return scalar(1); }) + ",)";
        default:
            return "range(" + several([&] { return scalar(1); }) + ")";
        }
    }

    std::string comprehension(int depth)
    {
        const std::size_t outer = m_names.size();
        std::string clauses;
        for (std::size_t loops = 1 + m_random.below(2); loops > 0; --loops) {
            const std::string source = iterable(depth);
            m_names.push_back("v" + std::to_string(m_names.size()));
            clauses += fmt::format(" for {} in {}", m_names.back(), source);
            clauses += m_random.chance(0.3) ? fmt::format(" if {} % 3 != 1", scalar(1)) : "";
        }
        std::string text = scalar(2) + clauses;
        m_names.resize(outer);
        return text;
    }

    support::Random m_random{7};
    Texts m_names;
};

} // namespace

TEST_CASE("value lists have the forms that T1 files use", "[exchange]")
{
    CHECK(evaluated("['single_point', \"two_point\",]") == R"(["single_point","two_point"])");
    CHECK(evaluated("[1, 2] + list(range(32, 96+1, 32))") == "[1,2,32,64,96]");
    CHECK(evaluated("[1] + [2 * i for i in range(1, 4)]") == "[1,2,4,6]");
    CHECK(evaluated("['-O' + n for n in ('2', '3')]") == R"(["-O2","-O3"])");
    CHECK(evaluated("[i for i in [1, 2] for i in range(i)]") == "[0,0,1]");
    CHECK(evaluated(" (True, False) ") == "[true,false]");
}

TEST_CASE("random value lists give what Python gives, and fail where it fails", "[exchange]")
{
    const testing::Scratch scratch;
    ListWriter writer;
    Texts lists(1500);
    std::generate(lists.begin(), lists.end(), [&] { return writer.list(2); });
    scratch.write("lists", support::join(lists, "\n"));
    scratch.write("ask.py", "import json\nfor line in open('lists'):\n    try:\n"
                            "        print(json.dumps([v + 0 for v in eval(line)]))\n"
                            "    except (ZeroDivisionError, TypeError, ValueError):\n        print('null')\n");
    REQUIRE(std::system(("cd " + support::shell_quote(scratch.path().native()) + " && python3 ask.py >out").c_str()) ==
            0);
    const std::string output = scratch.read("out");
    const auto answers = support::split_lines(output);
    REQUIRE(answers.size() == lists.size());
    std::size_t failures = 0;
    for (std::size_t i = 0; i < lists.size(); ++i) {
        CAPTURE(lists[i]);
        if (answers[i] == "null") {
            ++failures;
            CHECK_THROWS_AS(evaluated(lists[i]), support::InputError);
        } else {
            const auto unsigned_zeros = [](const std::string& json) {
                return support::replace_all(json, "-0.0,", "0.0,");
            };
            const auto ended = [](std::string json) { return json.replace(json.size() - 1, 1, ","); };
            CHECK(unsigned_zeros(ended(evaluated(lists[i]))) ==
                  unsigned_zeros(ended(support::parse_json(answers[i], "Python").dump())));
        }
    }
    CHECK(failures > 50);
    CHECK(failures < lists.size() / 2);
}

TEST_CASE("value lists run no code, and stop at their limits", "[exchange]")
{
    std::string doubled = "['" + std::string(1000, 'x') + "']";
    for (int i = 0; i < 6; ++i) {
        doubled = fmt::format("[a + a for a in {}]", doubled);
    }
    const std::vector<std::pair<std::string, std::string>> cases{
        {"__import__('os').system('true')", "'.' has no meaning"},
        {"[open('f')]", "unknown function 'open'"},
        {"1, 2", "expected a list like [1, 2]"},
        {"[fast]", "unknown name 'fast'; a text needs quotes"},
        {"[1, 2", "expected ']' at column 6, found the end"},
        {"range(1, 8, 0)", "step of a range is zero"},
        {"range(8 / 2)", "range takes integers"},
        {"range(10**12)", "limit of 100,000 values"},
        {"range(9**9**9)", "overflows"},
        {"[0 for a in range(9999) for b in range(9999) if 0]", "limit of 5,000,000 steps"},
        {"[b + b + 'x' for b in " + doubled + " for c in range(99)]", "limit"},
        {std::string(5000, '(') + "[1]" + std::string(5000, ')'), "limit"},
        {"[" + std::string(300'000, ' ') + "]", "longer than the limit"}};
    for (const auto& [text, complaint] : cases) {
        CHECK_THROWS_WITH(evaluated(text), has("here: ") && has(complaint));
    }
    problems::ValueLists lists;
    lists.evaluate("range(60000)", "here");
    CHECK_THROWS_WITH(lists.evaluate("range(60000)", "there"), has("values in one file"));
}
