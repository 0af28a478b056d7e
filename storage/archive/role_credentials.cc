// Short-lived credentials, from the places and by the variables that AWS's own libraries use.
#include <vector>

#include "absl/strings/ascii.h"
#include "nlohmann/json.hpp"

#include "core/base/status.h"
#include "core/port/input_bytes.h"
#include "reel/limits.h"
#include "storage/archive/credentials.h"
#include "storage/archive/curl.h"

namespace reel {
namespace {

struct RoleRequest {
  std::string url;
  const char* method = "GET";
  std::string header;    // Empty for none.
  std::string form;      // The body of a POST.
  bool is_local = true;  // It is for this machine's own agent, which no proxy could reach.
};

size_t AppendAnswer(const char* bytes, size_t size, size_t count, std::string* answer) {
  if (answer->size() > kMaxConfigBytes) return 0;
  answer->append(bytes, size * count);
  return size * count;
}

absl::StatusOr<std::string> SendRoleRequest(const RoleRequest& request) {
  const std::unique_ptr<CURL, void (*)(CURL*)> owner(curl_easy_init(), curl_easy_cleanup);
  CURL* curl = owner.get();
  const CurlHeaders headers(
      request.header.empty() ? nullptr : curl_slist_append(nullptr, request.header.c_str()),
      curl_slist_free_all);
  std::string answer;
  curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method);
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT, request.is_local ? 2L : 10L);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, &AppendAnswer);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &answer);
  if (request.is_local) curl_easy_setopt(curl, CURLOPT_PROXY, "");
  if (!request.form.empty()) curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.form.c_str());
  if (const CURLcode result = curl_easy_perform(curl); result != CURLE_OK) {
    return Unavailable("cannot reach {}: {}", Printable(request.url), curl_easy_strerror(result));
  }

  long status = 0;  // NOLINT(google-runtime-int): libcurl's type.
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  if (status == 200) return answer;
  pugi::xml_document document;
  document.load_buffer(answer.data(), answer.size());
  return Unavailable("{} answered {}{}", Printable(request.url), status,
                     DescribeAwsError(document.child("ErrorResponse").child("Error")));
}

// Trims a token or a name, and checks that it is safe to put in a header or a URL.
absl::StatusOr<std::string> ToSingleLine(const absl::StatusOr<std::string>& text) {
  REEL_RETURN_IF_ERROR(text.status());
  const std::string line(absl::StripAsciiWhitespace(*text));
  if (line.find_first_of("\r\n") != std::string::npos) {
    return Unavailable("a token has several lines");
  }
  return line;
}

absl::StatusOr<std::string> ReadToken(const std::string& file) {
  return ToSingleLine(ReadSmallFile(file, "a token", kMaxConfigBytes));
}

// `field` gives a field of the answer by its name.
absl::StatusOr<Credentials> ParseCredentials(const auto& field, const char* token) {
  Credentials found{field("AccessKeyId"), field("SecretAccessKey"), field(token)};
  const bool has_expiry =
      absl::ParseTime(absl::RFC3339_full, field("Expiration"), &found.expires, nullptr);
  if (found.key_id.empty() || found.secret.empty() || !has_expiry) {
    return Unavailable("the answer has no credentials in it");
  }
  return found;
}

absl::StatusOr<Credentials> FetchJsonCredentials(const RoleRequest& request) {
  REEL_ASSIGN_OR_RETURN(const std::string answer, SendRoleRequest(request));
  const auto json = nlohmann::json::parse(answer, nullptr, /*allow_exceptions=*/false);
  const auto field = [&](const char* name) {
    return json.contains(name) && json[name].is_string() ? json[name].get<std::string>() : "";
  };
  return ParseCredentials(field, "Token");
}

// Uses version 2 of the metadata service, which needs a session token first.
absl::StatusOr<Credentials> FetchFromInstance() {
  std::string service = GetEnv("AWS_EC2_METADATA_SERVICE_ENDPOINT", "http://169.254.169.254");
  if (service.ends_with('/')) service.pop_back();
  REEL_ASSIGN_OR_RETURN(
      const std::string session,
      ToSingleLine(SendRoleRequest(
          {service + "/latest/api/token", "PUT", "X-aws-ec2-metadata-token-ttl-seconds: 60"})));
  RoleRequest request{.url = service + "/latest/meta-data/iam/security-credentials/",
                      .header = "X-aws-ec2-metadata-token: " + session};
  REEL_ASSIGN_OR_RETURN(const std::string role, ToSingleLine(SendRoleRequest(request)));
  request.url += role;
  return FetchJsonCredentials(request);
}

absl::StatusOr<Credentials> FetchFromContainer() {
  const std::string path = GetEnv("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI");
  RoleRequest request{path.empty() ? GetEnv("AWS_CONTAINER_CREDENTIALS_FULL_URI")
                                   : "http://169.254.170.2" + path};
  if (request.url.empty()) {
    return Unavailable("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI or …_FULL_URI must be set");
  }
  const std::string file = GetEnv("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE");
  REEL_ASSIGN_OR_RETURN(
      const std::string token,
      file.empty() ? ToSingleLine(GetEnv("AWS_CONTAINER_AUTHORIZATION_TOKEN")) : ReadToken(file));
  if (!token.empty()) request.header = "Authorization: " + token;
  return FetchJsonCredentials(request);
}

absl::StatusOr<Credentials> FetchFromWebIdentity(const std::string& region) {
  const std::string role = GetEnv("AWS_ROLE_ARN");
  const std::string file = GetEnv("AWS_WEB_IDENTITY_TOKEN_FILE");
  if (role.empty() || file.empty()) {
    return Unavailable("AWS_ROLE_ARN and AWS_WEB_IDENTITY_TOKEN_FILE must be set");
  }
  REEL_ASSIGN_OR_RETURN(const std::string token, ReadToken(file));
  const RoleRequest request{
      .url = GetEnv("AWS_ENDPOINT_URL_STS", "https://sts." + region + ".amazonaws.com"),
      .method = "POST",
      .form = fmt::format("Action=AssumeRoleWithWebIdentity&Version=2011-06-15&RoleArn={}"
                          "&RoleSessionName={}&WebIdentityToken={}",
                          UrlEscaped(role), UrlEscaped(GetEnv("AWS_ROLE_SESSION_NAME", "reeld")),
                          UrlEscaped(token)),
      .is_local = false};
  REEL_ASSIGN_OR_RETURN(const std::string answer, SendRoleRequest(request));
  pugi::xml_document document;
  document.load_buffer(answer.data(), answer.size());
  const pugi::xml_node given = document.first_element_by_path(
      "AssumeRoleWithWebIdentityResponse/AssumeRoleWithWebIdentityResult/Credentials");
  return ParseCredentials([&](const char* name) { return std::string(given.child_value(name)); },
                          "SessionToken");
}

absl::StatusOr<Credentials> FetchFromCloud(const BucketAddress& address) {
  if (address.role == CloudRole::kInstance) return FetchFromInstance();
  if (address.role == CloudRole::kContainer) return FetchFromContainer();
  return FetchFromWebIdentity(RegionOf(address));
}

}  // namespace

absl::StatusOr<Credentials> FetchRole(const BucketAddress& address) {
  absl::StatusOr<Credentials> found = FetchFromCloud(address);
  return found.ok() ? found : At("cannot get the role's credentials", found.status());
}

}  // namespace reel
