#include "storage/archive/credentials.h"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include "core/match/input_bytes.h"
#include "core/match/status.h"
#include "reel/limits.h"

namespace reel {
namespace {

using Profile = std::map<std::string, std::string>;  // By name, in upper case.

Profile DefaultProfile(absl::string_view text) {
  Profile profile;
  bool wanted = true;
  for (absl::string_view line : absl::StrSplit(absl::StripPrefix(text, "\xEF\xBB\xBF"), '\n')) {
    line = absl::StripAsciiWhitespace(line);
    if (absl::ConsumePrefix(&line, "[")) wanted = absl::StartsWith(line, "default]");
    const size_t equals = line.find('=');
    if (wanted && equals != absl::string_view::npos)
      profile[absl::AsciiStrToUpper(absl::StripAsciiWhitespace(line.substr(0, equals)))] =
          std::string(absl::StripAsciiWhitespace(line.substr(equals + 1)));
  }
  return profile;
}

}  // namespace

absl::StatusOr<Credentials> Credentials::Load(const std::string& file) {
  Profile profile;
  if (!file.empty()) {
    REEL_ASSIGN_OR_RETURN(const std::string text,
                          ReadSmallFile(file, "a file of credentials", kMaxConfigBytes));
    profile = DefaultProfile(text);
  }
  const auto find = [&](const char* name) -> std::string {
    const char* value = file.empty() ? std::getenv(name) : profile[name].c_str();
    return value != nullptr ? value : "";
  };
  Credentials found{find("AWS_ACCESS_KEY_ID"), find("AWS_SECRET_ACCESS_KEY"),
                    find("AWS_SESSION_TOKEN")};
  if (found.key_id.empty() || found.secret.empty())
    return file.empty()
               ? FailedPrecondition(
                     "the archive needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY to be set, or "
                     "\"credentials\" in its configuration")
               : FailedPrecondition(
                     "{}: its default profile lacks aws_access_key_id or aws_secret_access_key",
                     file);
  // Two of them go into headers.
  if (!std::ranges::all_of(found.key_id + found.session_token, absl::ascii_isgraph))
    return InvalidArgument("the archive's key id or session token has a space or a stray byte");
  return found;
}

}  // namespace reel
