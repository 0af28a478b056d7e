#include "storage/archive/credentials.h"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/port/input_bytes.h"
#include "reel/limits.h"

namespace reel {
namespace {

using Profile = std::map<std::string, std::string>;  // The settings, by lower-case name.

// A profile may be headed "[NAME]" or, as in ~/.aws/config, "[profile NAME]".
Profile ParseProfile(std::string_view text, const std::string& name) {
  const std::string lines(WithoutByteOrderMark(text));
  Profile profile;
  bool wanted = name == "default";
  for (absl::string_view line : absl::StrSplit(lines, '\n')) {
    line = absl::StripAsciiWhitespace(line);
    if (absl::ConsumePrefix(&line, "[")) {
      const absl::string_view heading = absl::StripAsciiWhitespace(line.substr(0, line.find(']')));
      wanted = heading == name || heading == "profile " + name;
    }
    const size_t equals = line.find('=');
    if (wanted && equals != absl::string_view::npos) {
      profile[absl::AsciiStrToLower(absl::StripAsciiWhitespace(line.substr(0, equals)))] =
          std::string(absl::StripAsciiWhitespace(line.substr(equals + 1)));
    }
  }
  return profile;
}

absl::StatusOr<Credentials> ReadProfile(const BucketAddress& address) {
  const std::string file =
      !address.credentials.empty()
          ? address.credentials
          : GetEnv("AWS_SHARED_CREDENTIALS_FILE", GetEnv("HOME") + "/.aws/credentials");
  const std::string name = address.profile.empty() ? "default" : address.profile;
  REEL_ASSIGN_OR_RETURN(const std::string text,
                        ReadSmallFile(file, "a file of credentials", kMaxConfigBytes));
  Profile profile = ParseProfile(text, name);
  Credentials found{profile["aws_access_key_id"], profile["aws_secret_access_key"],
                    profile["aws_session_token"]};
  if (!found.key_id.empty() && !found.secret.empty()) return found;
  return FailedPrecondition("{}: its profile {} lacks aws_access_key_id or aws_secret_access_key",
                            file, Quoted(name));
}

absl::StatusOr<Credentials> ReadEnvironment() {
  Credentials found{GetEnv("AWS_ACCESS_KEY_ID"), GetEnv("AWS_SECRET_ACCESS_KEY"),
                    GetEnv("AWS_SESSION_TOKEN")};
  if (!found.key_id.empty() && !found.secret.empty()) return found;
  return FailedPrecondition(
      "the archive needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY to be set, or else "
      R"("credentials", "profile" or "role" in its configuration)");
}

absl::StatusOr<Credentials> ReadStored(const BucketAddress& address) {
  const bool names_file = !address.credentials.empty() || !address.profile.empty();
  return names_file ? ReadProfile(address) : ReadEnvironment();
}

}  // namespace

absl::StatusOr<Credentials> CredentialSource::Get() {
  REEL_ASSIGN_OR_RETURN(Credentials found,
                        address_.role != CloudRole::kNone ? GetForRole() : ReadStored(address_));
  // These two go into HTTP headers.
  if (!std::ranges::all_of(found.key_id + found.session_token, absl::ascii_isgraph)) {
    return InvalidArgument("the archive's key id or session token has a space or a stray byte");
  }
  return found;
}

absl::StatusOr<Credentials> CredentialSource::GetForRole() {
  constexpr absl::Duration kRenewBefore = absl::Minutes(5);
  constexpr absl::Duration kBetweenTries = absl::Seconds(10);
  const MutexLock lock(mutex_);
  const absl::Time now = absl::Now();
  const bool is_valid = cached_ && now < cached_->expires;
  if (is_valid && now < renew_at_) return *cached_;

  const absl::StatusOr<Credentials> fresh = FetchRole(address_);
  if (!fresh.ok() && !is_valid) return fresh.status();
  if (fresh.ok()) cached_ = *fresh;
  renew_at_ = std::max(cached_->expires - kRenewBefore, now + kBetweenTries);
  return *cached_;
}

absl::Status CheckCredentials(const BucketAddress& address) {
  if (address.role != CloudRole::kNone) return absl::OkStatus();
  return CredentialSource(address).Get().status();
}

std::string GetEnv(const char* name, const std::string& otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

}  // namespace reel
