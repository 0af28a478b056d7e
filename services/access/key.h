// A key that signs or checks tokens, with the one algorithm that it is ever used for.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace reel {

class Key {
 public:
  // A key in PEM, public or private, is for ES256 if it is on the curve P-256, and for RS256 if it
  // is RSA. A key or a certificate in any other form is refused. Anything else is a secret for
  // HS256, less the line end that an editor leaves after it.
  static absl::StatusOr<Key> Parse(std::string_view bytes);
  static absl::StatusOr<Key> Load(const std::filesystem::path& path);
  // Loads that one key, or every key of a JWKS file that signs with one of those algorithms.
  static absl::StatusOr<std::vector<Key>> LoadAll(const std::filesystem::path& path);
  // Loads a secret, having first made one if the file is not there.
  static absl::StatusOr<Key> LoadOrMake(const std::filesystem::path& path);

  bool is_secret() const { return !secret_.empty(); }
  std::string_view algorithm() const { return algorithm_; }
  const std::string& id() const { return id_; }  // Its "kid" in a key set, or else empty.

  // Describes a likely mistake in the file of a key that works, or is empty if there is none.
  std::string Warning() const;

  // Signatures are in base64url, as a token has them.
  absl::StatusOr<std::string> Sign(std::string_view text) const;
  bool Verify(std::string_view text, std::string_view signature) const;

  bool operator==(const Key&) const = default;

 private:
  Key() = default;

  static absl::StatusOr<Key> ParsePem(std::string_view pem);
  static absl::StatusOr<Key> ParseSecret(std::string_view bytes);

  std::string_view algorithm_ = "HS256";
  std::string id_;
  size_t signature_length_ = 0;  // In characters of base64url. It is not set for a secret.
  std::string secret_;
  std::string public_pem_;
  std::string private_pem_;
};

std::string ToBase64Url(std::string_view bytes);
std::optional<std::string> FromBase64Url(std::string_view text);
// From the system's source of secure randomness, in base64url.
std::string RandomText(size_t bytes);

}  // namespace reel
