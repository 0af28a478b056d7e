#include "services/access/key.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"

#include "core/match/input_bytes.h"
#include "core/match/output_file.h"
#include "core/match/status.h"
#include "jwt/jwt.hpp"
#include "openssl/err.h"
#include "openssl/rand.h"
#include "reel/limits.h"
#include "services/access/pem.h"
#include "services/access/public_material.h"

namespace reel {
namespace {

constexpr size_t kEs256SignatureLength = 86;

using OpenSslKey = std::unique_ptr<EVP_PKEY, void (*)(EVP_PKEY*)>;

bool IsP256(const OpenSslKey& key) {
  std::array<char, 64> curve{};
  return key != nullptr &&
         EVP_PKEY_get_group_name(key.get(), curve.data(), curve.size(), nullptr) == 1 &&
         std::string_view(curve.data()) == SN_X9_62_prime256v1;
}

std::string PublicPemOf(const OpenSslKey& key) {
  const Bio bio(BIO_new(BIO_s_mem()), BIO_free);
  PEM_write_bio_PUBKEY(bio.get(), key.get());
  char* text = nullptr;
  const size_t size = BIO_get_mem_data(bio.get(), &text);
  return {text, size};
}

}  // namespace

absl::StatusOr<Key> Key::Parse(std::string_view bytes) {
  Key key;
  // What anyone may know must never be taken for a secret, or anyone could sign with it.
  const size_t pem = bytes.find("-----BEGIN");
  if (pem != std::string_view::npos) {
    OpenSslKey parsed = ReadPem(bytes.substr(pem), PEM_read_bio_PrivateKey, EVP_PKEY_free);
    if (parsed != nullptr) key.private_pem_ = bytes.substr(pem);
    if (parsed == nullptr) parsed = ReadPem(bytes.substr(pem), PEM_read_bio_PUBKEY, EVP_PKEY_free);
    if (!IsP256(parsed))
      return InvalidArgument(
          "a key in PEM must be on the curve P-256, for ES256, and have no password");
    key.public_pem_ = PublicPemOf(parsed);
    return key;
  }
  if (HoldsKeyOrCertificate(bytes)) {
    return InvalidArgument(
        "it holds a key or a certificate, and not a secret; convert it to PEM, with its BEGIN and "
        "END lines");
  }
  if (bytes.starts_with("\xFF\xFE") && bytes.size() > 5 && bytes[3] == 0 && bytes[5] == 0)
    return InvalidArgument("it is text in UTF-16; save it as UTF-8");
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  // In random bytes, what looks like a line end is part of the secret.
  const std::string_view line = bytes.substr(0, bytes.find_last_not_of("\r\n") + 1);
  key.secret_ = std::ranges::all_of(
                    line, [](char c) { return c == '\r' || c == '\n' || (c >= ' ' && c <= '~'); })
                    ? line
                    : bytes;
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

absl::StatusOr<Key> Key::LoadOrMake(const std::filesystem::path& path) {
  if (std::error_code error; !exists(path, error)) {
    REEL_ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> file, OutputFile::Create(path));
    REEL_RETURN_IF_ERROR(file->Write(RandomText(kLeastSecretBytes) + "\n"));
    REEL_RETURN_IF_ERROR(file->Commit());
  }
  return Load(path);
}

std::string Key::Caveat() const {
  const auto is_text = [](char c) { return absl::ascii_isprint(c) || absl::ascii_isspace(c); };
  if (!is_secret() || !std::ranges::all_of(secret_, is_text)) return "";
  const bool before = absl::ascii_isspace(secret_.front());
  if (!before && !absl::ascii_isspace(secret_.back())) return "";
  return std::string("the secret has a space or an empty line ") + (before ? "before" : "after") +
         " it, which counts as part of it; whatever signs tokens must have the same";
}

absl::StatusOr<std::string> Key::Sign(std::string_view text) const {
  if (!is_secret() && private_pem_.empty())
    return FailedPrecondition("a public key checks tokens; it takes the private one to sign them");
  const jwt::string_view message(text.data(), text.size());
  const auto [signature, error] = is_secret()
                                      ? jwt::HMACSign<jwt::algo::HS256>::sign(secret_, message)
                                      : jwt::PEMSign<jwt::algo::ES256>::sign(private_pem_, message);
  if (error) return FailedPrecondition("cannot sign: {}", error.message());
  return ToBase64Url(signature);
}

bool Key::Signed(std::string_view text, std::string_view signature) const {
  if (is_secret()) {
    // The library's own comparison stops at the first difference, which its time would give away.
    const absl::StatusOr<std::string> right = Sign(text);
    return right.ok() && right->size() == signature.size() &&
           CRYPTO_memcmp(right->data(), signature.data(), signature.size()) == 0;
  }
  if (signature.size() != kEs256SignatureLength || !FromBase64Url(signature)) return false;
  const auto [valid, error] = jwt::PEMSign<jwt::algo::ES256>::verify(
      public_pem_, {text.data(), text.size()}, {signature.data(), signature.size()});
  ERR_clear_error();  // gRPC's TLS would take what is left there for its own.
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
  if (RAND_bytes(reinterpret_cast<unsigned char*>(random.data()), static_cast<int>(bytes)) != 1)
    std::abort();
  return ToBase64Url(random);
}

}  // namespace reel
