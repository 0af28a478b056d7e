// Posts a change to a webhook's receiver, signed as the Standard Webhooks specification says.
#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "reel/http.h"
#include "reel/v1/catalog.pb.h"
#include "services/config/config.h"

namespace reel {

// Each line of the file is "whsec_" and a key in base64. There are two while one is being replaced.
absl::StatusOr<std::vector<std::string>> LoadWebhookKeys(const std::string& path);

// The value of the webhook-signature header, which has a signature by each key.
std::string SignWebhook(const std::vector<std::string>& keys, const std::string& id,
                        int64_t timestamp, const std::string& body);

// Safe to use from any thread. No error of its own quotes a key, or the URL, which may have one.
class WebhookSender {
 public:
  // Fails if the configuration's files cannot be used.
  static absl::StatusOr<WebhookSender> Open(const WebhookConfig& config);

  const std::string& name() const { return config_.name; }
  // Blocks until the receiver has answered, or `stop` is requested. Any status but 2xx is a
  // failure. `id` must be the same whenever this change is sent.
  absl::Status Send(const std::string& id, const v1::Change& change, int64_t wall_ms,
                    const std::stop_token& stop) const;

 private:
  WebhookSender(WebhookConfig config, std::shared_ptr<HttpClient> client)
      : config_(std::move(config)), client_(std::move(client)) {}

  WebhookConfig config_;
  std::shared_ptr<HttpClient> client_;
};

}  // namespace reel
