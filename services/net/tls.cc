#include "services/net/tls.h"

#include "core/base/status.h"
#include "core/port/input_bytes.h"
#include "reel/limits.h"
#include "services/access/pem.h"

namespace reel {

absl::StatusOr<TlsIdentity> TlsIdentity::Load(const std::filesystem::path& certificates,
                                              const std::filesystem::path& private_key) {
  TlsIdentity tls;
  REEL_ASSIGN_OR_RETURN(tls.certificates,
                        ReadSmallFile(certificates, "a chain of certificates", kMaxPemBytes));
  REEL_ASSIGN_OR_RETURN(tls.private_key, ReadSmallFile(private_key, "a key", kMaxPemBytes));
  const auto certificate = ReadPem(tls.certificates, PEM_read_bio_X509, X509_free);
  const auto key = ReadPem(tls.private_key, PEM_read_bio_PrivateKey, EVP_PKEY_free);
  if (certificate == nullptr) {
    return InvalidArgument("{}: it is not a certificate in PEM", certificates.string());
  }
  if (key == nullptr) {
    return InvalidArgument("{}: it is not a private key in PEM with no password",
                           private_key.string());
  }
  if (X509_check_private_key(certificate.get(), key.get()) != 1) {
    return InvalidArgument("{} is not the key of the first certificate in {}", private_key.string(),
                           certificates.string());
  }
  return tls;
}

}  // namespace reel
