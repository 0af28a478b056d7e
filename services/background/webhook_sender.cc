#include "services/background/webhook_sender.h"

#include <openssl/hmac.h>
#include <openssl/sha.h>

#include <array>
#include <chrono>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "nlohmann/json.hpp"

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/port/input_bytes.h"
#include "core/query/requests.h"
#include "core/remote/http/curl_client.h"
#include "reel/limits.h"

namespace reel {
namespace {

constexpr size_t kLeastWebhookKeyBytes = 24;
constexpr std::chrono::seconds kReceiverTimeout(15);

std::string WebhookBody(const v1::Change& wire) {
  const MatchChange change = FromWire(wire);
  const std::string time = absl::FormatTime(
      "%Y-%m-%dT%H:%M:%E3SZ", absl::FromUnixMillis(change.time_ms), absl::UTCTimeZone());
  const nlohmann::ordered_json body = {
      {"type", fmt::format("match.{}", Spell(change.kind))},
      {"timestamp", time},
      {"data", {{"match", change.match}, {"change", Spell(change.kind)}}}};
  return body.dump();
}

}  // namespace

absl::StatusOr<std::vector<std::string>> LoadWebhookKeys(const std::string& path) {
  REEL_ASSIGN_OR_RETURN(const std::string text, ReadSmallFile(path, "a secret", kMaxPemBytes));
  const std::string lines(WithoutByteOrderMark(text));
  std::vector<std::string> keys;
  for (absl::string_view line :
       absl::StrSplit(lines, absl::ByAnyChar("\r\n"), absl::SkipWhitespace())) {
    line = absl::StripAsciiWhitespace(line);
    std::string& key = keys.emplace_back();
    const bool is_secret = absl::ConsumePrefix(&line, "whsec_") && absl::Base64Unescape(line, &key);
    if (!is_secret || key.size() < kLeastWebhookKeyBytes) {
      return InvalidArgument(
          "{}: secret {} is not \"whsec_\" and then {} or more bytes in base64, saved as UTF-8",
          path, keys.size(), kLeastWebhookKeyBytes);
    }
  }
  if (keys.empty()) return InvalidArgument("{}: it has no secret", path);
  return keys;
}

std::string SignWebhook(const std::vector<std::string>& keys, const std::string& id,
                        int64_t timestamp, const std::string& body) {
  const std::string content = fmt::format("{}.{}.{}", id, timestamp, body);
  std::vector<std::string> signatures;
  for (const std::string& key : keys) {
    std::array<char, SHA256_DIGEST_LENGTH> mac{};
    HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
         reinterpret_cast<const unsigned char*>(content.data()), content.size(),
         reinterpret_cast<unsigned char*>(mac.data()), nullptr);
    signatures.push_back("v1," + absl::Base64Escape({mac.data(), mac.size()}));
  }
  return absl::StrJoin(signatures, " ");
}

absl::StatusOr<WebhookSender> WebhookSender::Open(const WebhookConfig& config) {
  REEL_RETURN_IF_ERROR(LoadWebhookKeys(config.secret_file).status());
  std::string roots;
  if (!config.ca_file.empty()) {
    REEL_ASSIGN_OR_RETURN(roots,
                          ReadSmallFile(config.ca_file, "a list of certificates", kMaxPemBytes));
  }
  REEL_ASSIGN_OR_RETURN(std::shared_ptr<HttpClient> client, NewCurlClient(roots));
  return WebhookSender(config, std::move(client));
}

absl::Status WebhookSender::Send(const std::string& id, const v1::Change& change, int64_t wall_ms,
                                 const std::stop_token& stop) const {
  constexpr Duration kPollInterval(50);
  // The file is read each time, so that a secret can be replaced while the service runs.
  REEL_ASSIGN_OR_RETURN(const std::vector<std::string> keys, LoadWebhookKeys(config_.secret_file));
  const std::string body = WebhookBody(change);
  const int64_t timestamp = wall_ms / 1000;
  const std::unique_ptr<HttpTransfer> transfer =
      client_->Post({.url = config_.url,
                     .headers = {{"Content-Type", "application/json"},
                                 {"webhook-id", id},
                                 {"webhook-timestamp", std::to_string(timestamp)},
                                 {"webhook-signature", SignWebhook(keys, id, timestamp, body)}},
                     .body = body});

  const auto deadline = std::chrono::steady_clock::now() + kReceiverTimeout;
  while (!stop.stop_requested() && std::chrono::steady_clock::now() < deadline) {
    std::string unwanted;
    REEL_ASSIGN_OR_RETURN(const HttpProgress progress, transfer->Read(kPollInterval, unwanted));
    if (!progress.done) continue;
    if (progress.status / 100 == 2) return absl::OkStatus();
    return Unavailable("the receiver answered with status {}", progress.status);
  }
  return DeadlineExceeded("the receiver gave no answer within {} s", kReceiverTimeout.count());
}

}  // namespace reel
