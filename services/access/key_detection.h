// Recognises public keys and certificates, so that none is ever mistaken for a secret.
#pragma once

#include <string_view>

namespace reel {

// Whether the bytes hold a key of a pair, or a certificate, in any form that tools write: DER, PEM
// however it has been mangled, JWK or SSH, and any of those again in base64 or hexadecimal.
bool HoldsKeyOrCertificate(std::string_view bytes);

}  // namespace reel
