#include "services/access/key.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"

#include "core/base/status.h"
#include "core/base/text.h"
#include "core/port/input_bytes.h"
#include "core/port/output_file.h"
#include "jwt/jwt.hpp"
#include "openssl/err.h"
#include "openssl/rand.h"
#include "reel/limits.h"
#include "services/access/key_detection.h"
#include "services/access/key_set.h"
#include "services/access/pem.h"

namespace reel {
namespace {

constexpr size_t kEs256SignatureBytes = 64;
constexpr int kMinRsaBits = 2048;

bool IsP256(const OpenSslKey& key) {
  std::array<char, 64> curve{};
  return key != nullptr &&
         EVP_PKEY_get_group_name(key.get(), curve.data(), curve.size(), nullptr) == 1 &&
         std::string_view(curve.data()) == SN_X9_62_prime256v1;
}

bool IsStrongRsa(const OpenSslKey& key) {
  return key != nullptr && EVP_PKEY_is_a(key.get(), "RSA") == 1 &&
         EVP_PKEY_get_bits(key.get()) >= kMinRsaBits;
}

}  // namespace

absl::StatusOr<Key> Key::Parse(std::string_view bytes) {
  const size_t pem_start = bytes.find("-----BEGIN");
  if (pem_start != std::string_view::npos) return ParsePem(bytes.substr(pem_start));
  return ParseSecret(bytes);
}

absl::StatusOr<Key> Key::ParsePem(std::string_view pem) {
  Key key;
  OpenSslKey parsed = ReadPem(pem, PEM_read_bio_PrivateKey, EVP_PKEY_free);
  if (parsed != nullptr) {
    key.private_pem_ = pem;
  } else {
    parsed = ReadPem(pem, PEM_read_bio_PUBKEY, EVP_PKEY_free);
  }
  const bool is_rsa = IsStrongRsa(parsed);
  if (!is_rsa && !IsP256(parsed)) {
    return InvalidArgument(
        "a key must be on the curve P-256, for ES256, or be RSA of {} bits or more, for RS256, "
        "and have no password",
        kMinRsaBits);
  }
  key.algorithm_ = is_rsa ? "RS256" : "ES256";
  const size_t signature_bytes = is_rsa ? EVP_PKEY_get_size(parsed.get()) : kEs256SignatureBytes;
  key.signature_length_ = ToBase64Url(std::string(signature_bytes, 0)).size();
  key.public_pem_ = PublicPemOf(parsed);
  return key;
}

absl::StatusOr<Key> Key::ParseSecret(std::string_view bytes) {
  // What anyone may know must never be taken for a secret, or anyone could sign with it.
  if (HoldsKeyOrCertificate(bytes)) {
    return InvalidArgument(
        "it holds a key or a certificate, and not a secret; convert it to PEM, with its BEGIN and "
        "END lines");
  }
  const bool is_utf16 =
      bytes.starts_with("\xFF\xFE") && bytes.size() > 5 && bytes[3] == 0 && bytes[5] == 0;
  if (is_utf16) return InvalidArgument("it is text in UTF-16; save it as UTF-8");
  bytes = WithoutByteOrderMark(bytes);

  // A line end is dropped from text. In random bytes, what looks like one is part of the secret.
  const std::string_view trimmed = bytes.substr(0, bytes.find_last_not_of("\r\n") + 1);
  const auto is_text = [](char c) { return c == '\r' || c == '\n' || (c >= ' ' && c <= '~'); };
  Key key;
  key.secret_ = std::ranges::all_of(trimmed, is_text) ? trimmed : bytes;
  if (key.secret_.size() < kLeastSecretBytes) {
    return InvalidArgument(
        "a secret needs {} bytes, and this has {}; \"openssl rand -hex 32\" makes one",
        kLeastSecretBytes, key.secret_.size());
  }
  return key;
}

absl::StatusOr<Key> Key::Load(const std::filesystem::path& path) {
  REEL_ASSIGN_OR_RETURN(const std::string bytes, ReadSmallFile(path, "a key", kMaxPemBytes));
  absl::StatusOr<Key> key = Parse(bytes);
  return key.ok() ? key : At(path.string(), key.status());
}

absl::StatusOr<std::vector<Key>> Key::LoadAll(const std::filesystem::path& path) {
  REEL_ASSIGN_OR_RETURN(const std::string bytes, ReadSmallFile(path, "a key", kMaxPemBytes));
  // An error page that was saved in a key set's place must not be taken for a secret.
  const bool is_set =
      IsJsonObject(bytes) || path.extension() == ".json" || path.extension() == ".jwks";
  const absl::StatusOr<std::vector<KeyText>> texts =
      is_set ? ReadKeySet(bytes) : std::vector<KeyText>{{.bytes = bytes}};
  REEL_RETURN_IF_ERROR(At(path.string(), texts.status()));
  std::vector<Key> keys;
  for (const KeyText& text : *texts) {
    absl::StatusOr<Key> key = Parse(text.bytes);
    REEL_RETURN_IF_ERROR(At(path.string(), key.status()));
    key->id_ = text.id;
    keys.push_back(*std::move(key));
  }
  return keys;
}

absl::StatusOr<Key> Key::LoadOrMake(const std::filesystem::path& path) {
  if (std::error_code error; !exists(path, error)) {
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> file, OutputFile::Create(path));
    REEL_RETURN_IF_ERROR(file->Write(RandomText(kLeastSecretBytes) + "\n"));
    REEL_RETURN_IF_ERROR(file->Commit());
  }
  return Load(path);
}

std::string Key::Warning() const {
  const auto is_text = [](char c) { return absl::ascii_isprint(c) || absl::ascii_isspace(c); };
  if (!is_secret() || !std::ranges::all_of(secret_, is_text)) return "";
  const bool before = absl::ascii_isspace(secret_.front());
  if (!before && !absl::ascii_isspace(secret_.back())) return "";
  return std::string("the secret has a space or an empty line ") + (before ? "before" : "after") +
         " it, which counts as part of it; whatever signs tokens must have the same";
}

absl::StatusOr<std::string> Key::Sign(std::string_view text) const {
  if (!is_secret() && private_pem_.empty()) {
    return FailedPrecondition("a public key checks tokens; it takes the private one to sign them");
  }
  const jwt::string_view message(text.data(), text.size());
  const auto sign_with_pem = algorithm_ == "RS256" ? jwt::PEMSign<jwt::algo::RS256>::sign
                                                   : jwt::PEMSign<jwt::algo::ES256>::sign;
  const auto [signature, error] = is_secret()
                                      ? jwt::HMACSign<jwt::algo::HS256>::sign(secret_, message)
                                      : sign_with_pem(private_pem_, message);
  if (error) return FailedPrecondition("cannot sign: {}", error.message());
  return ToBase64Url(signature);
}

bool Key::Verify(std::string_view text, std::string_view signature) const {
  if (is_secret()) {
    // The library's own comparison stops at the first difference, which its time would give away.
    const absl::StatusOr<std::string> expected = Sign(text);
    return expected.ok() && expected->size() == signature.size() &&
           CRYPTO_memcmp(expected->data(), signature.data(), signature.size()) == 0;
  }
  if (signature.size() != signature_length_ || !FromBase64Url(signature)) return false;
  const auto verify = algorithm_ == "RS256" ? jwt::PEMSign<jwt::algo::RS256>::verify
                                            : jwt::PEMSign<jwt::algo::ES256>::verify;
  const auto [valid, error] =
      verify(public_pem_, {text.data(), text.size()}, {signature.data(), signature.size()});
  ERR_clear_error();  // TLS would mistake an error that is left there for its own.
  return valid && !error;
}

std::string ToBase64Url(std::string_view bytes) {
  return absl::WebSafeBase64Escape({bytes.data(), bytes.size()});
}

std::optional<std::string> FromBase64Url(std::string_view text) {
  std::string bytes;
  if (!absl::WebSafeBase64Unescape({text.data(), text.size()}, &bytes)) return std::nullopt;
  return bytes;
}

std::string RandomText(size_t bytes) {
  std::string random(bytes, 0);
  // Going on would mean a key that can be guessed.
  if (RAND_bytes(reinterpret_cast<unsigned char*>(random.data()), static_cast<int>(bytes)) != 1) {
    std::abort();
  }
  return ToBase64Url(random);
}

}  // namespace reel
