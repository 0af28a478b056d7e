#include "services/access/key_set.h"

#include "nlohmann/json.hpp"

#include "core/base/status.h"
#include "core/base/text.h"
#include "openssl/core_names.h"
#include "openssl/param_build.h"
#include "services/access/key.h"
#include "services/access/pem.h"

namespace reel {
namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

nlohmann::json ParseJson(std::string_view bytes) {
  return nlohmann::json::parse(bytes, nullptr, /*allow_exceptions=*/false);
}

std::string TextIn(const nlohmann::json& key, const char* name, const char* otherwise = "") {
  return key.contains(name) && key[name].is_string() ? key[name].get<std::string>() : otherwise;
}

std::string BytesIn(const nlohmann::json& key, const char* name) {
  return FromBase64Url(TextIn(key, name)).value_or("");
}

// Null if the parameters do not make a key.
OpenSslKey PublicKeyFrom(const char* type, OSSL_PARAM_BLD& builder) {
  const Owned<OSSL_PARAM> parameters(OSSL_PARAM_BLD_to_param(&builder), OSSL_PARAM_free);
  const Owned<EVP_PKEY_CTX> context(EVP_PKEY_CTX_new_from_name(nullptr, type, nullptr),
                                    EVP_PKEY_CTX_free);
  EVP_PKEY* key = nullptr;
  EVP_PKEY_fromdata_init(context.get());
  EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_PUBLIC_KEY, parameters.get());
  ERR_clear_error();
  return {key, EVP_PKEY_free};
}

OpenSslKey RsaKeyOf(const nlohmann::json& key) {
  const auto number = [&](const char* name) {
    const std::string bytes = BytesIn(key, name);
    const auto* digits = reinterpret_cast<const unsigned char*>(bytes.data());
    return Owned<BIGNUM>(BN_bin2bn(digits, static_cast<int>(bytes.size()), nullptr), BN_free);
  };
  const Owned<BIGNUM> modulus = number("n");
  const Owned<BIGNUM> exponent = number("e");
  if (BN_num_bits(exponent.get()) < 2) return {nullptr, EVP_PKEY_free};
  const Owned<OSSL_PARAM_BLD> builder(OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free);
  OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_N, modulus.get());
  OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_E, exponent.get());
  return PublicKeyFrom("RSA", *builder);
}

OpenSslKey P256KeyOf(const nlohmann::json& key) {
  const std::string point = "\x04" + BytesIn(key, "x") + BytesIn(key, "y");
  const Owned<OSSL_PARAM_BLD> builder(OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free);
  OSSL_PARAM_BLD_push_utf8_string(builder.get(), OSSL_PKEY_PARAM_GROUP_NAME, "P-256", 0);
  OSSL_PARAM_BLD_push_octet_string(builder.get(), OSSL_PKEY_PARAM_PUB_KEY, point.data(),
                                   point.size());
  return PublicKeyFrom("EC", *builder);
}

}  // namespace

bool IsJsonObject(std::string_view bytes) { return ParseJson(bytes).is_object(); }

absl::StatusOr<std::vector<KeyText>> ReadKeySet(std::string_view bytes) {
  const nlohmann::json set = ParseJson(bytes);
  if (set.is_discarded()) return InvalidArgument("it is named as a key set, but is not valid JSON");
  if (!set.contains("keys") || !set["keys"].is_array()) {
    return InvalidArgument(R"(it is not a secret, and a key set is JSON with a list of "keys")");
  }
  std::vector<KeyText> texts;
  for (const nlohmann::json& key : set["keys"]) {
    const std::string type = TextIn(key, "kty");
    const bool is_rsa = type == "RSA" && TextIn(key, "alg", "RS256") == "RS256";
    const bool is_p256 =
        type == "EC" && TextIn(key, "crv") == "P-256" && TextIn(key, "alg", "ES256") == "ES256";
    if (TextIn(key, "use", "sig") != "sig" || (!is_rsa && !is_p256)) continue;
    const OpenSslKey parsed = is_rsa ? RsaKeyOf(key) : P256KeyOf(key);
    if (parsed == nullptr) {
      return InvalidArgument("its key {} is damaged", Quoted(TextIn(key, "kid")));
    }
    texts.push_back({TextIn(key, "kid"), PublicPemOf(parsed)});
  }
  if (texts.empty()) return InvalidArgument("none of its keys signs with RS256 or ES256");
  return texts;
}

}  // namespace reel
