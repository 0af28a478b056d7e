#include "services/access/key_detection.h"

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

#include "openssl/decoder.h"
#include "openssl/ec.h"
#include "openssl/err.h"
#include "openssl/pkcs7.h"
#include "openssl/x509.h"

namespace reel {
namespace {

constexpr size_t kShortestEncoding = 40;  // Of the smallest key, in base64.

const unsigned char* Unsigned(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

template <class T>
bool Parses(std::string_view der, T* (*parse)(T**, const unsigned char**, long),
            void (*release)(T*)) {
  const unsigned char* next = Unsigned(der);
  const std::unique_ptr<T, void (*)(T*)> parsed(parse(nullptr, &next, std::ssize(der)), release);
  return parsed != nullptr;
}

bool IsDerKey(std::string_view der) {
  EVP_PKEY* key = nullptr;
  OSSL_DECODER_CTX* decoder =
      OSSL_DECODER_CTX_new_for_pkey(&key, "DER", nullptr, nullptr, 0, nullptr, nullptr);
  const unsigned char* next = Unsigned(der);
  size_t size = der.size();
  const bool decoded = decoder != nullptr && OSSL_DECODER_from_data(decoder, &next, &size) == 1;
  OSSL_DECODER_CTX_free(decoder);
  EVP_PKEY_free(key);
  return decoded;
}

bool IsDer(std::string_view bytes) {
  constexpr char kSequence = 0x30;
  return bytes.starts_with(kSequence) &&
         (IsDerKey(bytes) || Parses(bytes, d2i_X509, X509_free) ||
          Parses(bytes, d2i_X509_REQ, X509_REQ_free) || Parses(bytes, d2i_PKCS7, PKCS7_free));
}

// As WebCrypto exports a public key: a mark, and the two coordinates.
bool IsP256Point(std::string_view bytes) {
  constexpr size_t kPointBytes = 65;
  if (bytes.size() != kPointBytes) return false;
  const std::unique_ptr<EC_GROUP, void (*)(EC_GROUP*)> curve(
      EC_GROUP_new_by_curve_name(NID_X9_62_prime256v1), EC_GROUP_free);
  const std::unique_ptr<EC_POINT, void (*)(EC_POINT*)> point(EC_POINT_new(curve.get()),
                                                             EC_POINT_free);
  return EC_POINT_oct2point(curve.get(), point.get(), Unsigned(bytes), bytes.size(), nullptr) == 1;
}

bool HasKeyLabel(std::string_view text) {
  constexpr auto kLabels =
      std::to_array<std::string_view>({"PUBLIC KEY", "PRIVATE KEY", "BEGIN CERTIFICATE", "\"kty\"",
                                       "ssh-rsa", "ssh-ed25519", "ssh-dss", "ecdsa-sha2-"});
  return std::ranges::any_of(
      kLabels, [&](std::string_view label) { return text.find(label) != std::string_view::npos; });
}

// What the text's long words stand for, read as base64 and as hexadecimal. Lines are joined first,
// and quotes, or a name and an equals sign, fall away.
std::vector<std::string> Decodings(const std::string& text) {
  const std::string joined = absl::StrReplaceAll(
      text, {{"\\r", ""}, {"\\n", ""}, {"\r", ""}, {"\n", ""}, {" ", ""}, {"\t", ""}, {":", ""}});
  std::vector<std::string> decodings;
  for (const std::string* form : {&text, &joined}) {
    for (const absl::string_view word : absl::StrSplit(*form, absl::ByAnyChar(" \t\r\n\"',=:[]"))) {
      if (word.size() < kShortestEncoding) continue;
      std::string bytes;
      const bool is_base64 =
          absl::Base64Unescape(word, &bytes) || absl::WebSafeBase64Unescape(word, &bytes);
      if (is_base64) decodings.push_back(std::move(bytes));
      if (std::ranges::all_of(word, absl::ascii_isxdigit)) {
        decodings.push_back(absl::HexStringToBytes(word));
      }
    }
  }
  return decodings;
}

// It looks through up to `layers` encodings, one inside another.
bool HoldsKeyWithin(std::string_view bytes, int layers) {
  if (IsDer(bytes) || IsP256Point(bytes)) return true;
  // Without its zeros and its mark, ASCII that was saved as UTF-16 or with a BOM is plain again.
  std::string text(bytes);
  std::erase_if(text, [](char byte) { return byte == 0 || !absl::ascii_isascii(byte); });
  if (HasKeyLabel(text)) return true;
  if (layers == 0) return false;
  return std::ranges::any_of(
      Decodings(text), [&](const std::string& inner) { return HoldsKeyWithin(inner, layers - 1); });
}

}  // namespace

bool HoldsKeyOrCertificate(std::string_view bytes) {
  const bool holds = HoldsKeyWithin(bytes, /*layers=*/2);
  ERR_clear_error();
  return holds;
}

}  // namespace reel
