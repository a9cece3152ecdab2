#include "support/secrets.hpp"
#include "tests/harness/catch.hpp"

#include <cstdlib>
#include <vector>

using namespace lamarck::support;

namespace {

std::string hidden(const std::string& text, const std::string& variable)
{
    return without_secrets(text, std::vector{variable});
}

} // namespace

TEST_CASE("a secret of the environment is replaced for as long as it is set")
{
    const std::string text = "+ fetch --license=made-up-0123 && echo made-up-0123";
    ::setenv("TEST_LICENSE_TOKEN", "made-up-0123", 1);
    CHECK(without_secrets(text) == "+ fetch --license=[TEST_LICENSE_TOKEN] && echo [TEST_LICENSE_TOKEN]");
    ::unsetenv("TEST_LICENSE_TOKEN");
    CHECK(without_secrets(text) == text);
}

TEST_CASE("secrets are known by their names")
{
    for (const std::string name : {"GH_TOKEN", "PGPASSWORD", "AWS_SECRET_ACCESS_KEY", "apiKey", "SMTP_PASS", "LICENCE",
                                   "DEPLOY_KEY_2", "NPM_AUTH", "GITHUB_PAT", "MY_CREDENTIALS"}) {
        CHECK(hidden("<made-up-0123>", name + "=made-up-0123") == "<[" + name + "]>");
    }
    for (const std::string name : {"PWD", "OLDPWD", "PATH", "GIT_AUTHOR_NAME", "KEYBOARD", "PASSES", "CFLAGS"}) {
        CHECK(hidden("<made-up-0123>", name + "=made-up-0123") == "<made-up-0123>");
    }
}

TEST_CASE("ordinary values of variables with such names are left alone")
{
    const std::string text = "true false 2048 100000000 random /dev/null time: 0.123456 1234567";
    for (const std::string variable :
         {"TOKENIZERS_PARALLELISM=true", "USE_TOKEN=false", "KEY_SIZE=2048", "MAX_TOKENS=100000000", "SORT_KEY=random",
          "APP_CREDENTIALS=/dev/null", "PASSWORD=", "PASSWORD=1", "PASSWORD=123456"}) {
        CHECK(hidden(text, variable) == text);
    }
    CHECK(hidden("login 123456.", "PASSWORD=123456") == "login [PASSWORD].");
}

TEST_CASE("a secret is recognised however it is quoted")
{
    const std::string variable = R"(PASSWORD=it's $5 "up")";
    CHECK(hidden(R"('it'\''s $5 "up"')", variable) == "'[PASSWORD]'");
    CHECK(hidden(R"("it's \$5 \"up\"")", variable) == R"("[PASSWORD]")");
    CHECK(hidden(R"(it\'s\ \$5\ \"up\")", variable) == "[PASSWORD]");
    CHECK(hidden(R"("it's $5 \"up\"")", variable) == R"("[PASSWORD]")");
    CHECK(hidden("?p=it%27s%20%245%20%22up%22", variable) == "?p=[PASSWORD]");
}

TEST_CASE("each line of a secret is recognised")
{
    const std::string variable = "SSH_KEY=first-line-01\nsecond-line-02\n";
    CHECK(hidden("first-line-01\nsecond-line-02\n", variable) == "[SSH_KEY]\n");
    CHECK(hidden(R"($'first-line-01\nsecond-line-02\n')", variable) == R"($'[SSH_KEY]\n')");
    CHECK(hidden("> first-line-01\r\n> second-line-02", variable) == "> [SSH_KEY]\r\n> [SSH_KEY]");
}

TEST_CASE("the password in a URL is secret in any variable")
{
    CHECK(hidden("via http://ann:made-up@proxy:80/", "https_proxy=http://ann:made-up@proxy:80/") ==
          "via http://ann:[https_proxy]@proxy:80/");
    CHECK(hidden("pw of db://a:pw@host", "DB=db://a:pw@host") == "pw of db://[DB]host");
    CHECK(hidden("ssh://git@host:22/a@b", "REPO=ssh://git@host:22/a@b") == "ssh://git@host:22/a@b");
}
