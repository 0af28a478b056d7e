// Reading and writing PEM with OpenSSL.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "openssl/err.h"
#include "openssl/pem.h"

namespace reel {

using Bio = std::unique_ptr<BIO, decltype(&BIO_free)>;
using OpenSslKey = std::unique_ptr<EVP_PKEY, void (*)(EVP_PKEY*)>;

// The first thing in the text that `read` can read, or null.
template <class T>
std::unique_ptr<T, void (*)(T*)> ReadPem(std::string_view pem,
                                         T* (*read)(BIO*, T**, pem_password_cb*, void*),
                                         void (*release)(T*)) {
  const Bio bio(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
  // Left to itself, OpenSSL would ask the terminal for an encrypted key's password.
  const auto no_password = [](char* /*to*/, int /*size*/, int /*writing*/, void* /*user*/) {
    return -1;
  };
  std::unique_ptr<T, void (*)(T*)> object(read(bio.get(), nullptr, no_password, nullptr), release);
  ERR_clear_error();
  return object;
}

inline std::string PublicPemOf(const OpenSslKey& key) {
  const Bio bio(BIO_new(BIO_s_mem()), BIO_free);
  PEM_write_bio_PUBKEY(bio.get(), key.get());
  char* text = nullptr;
  const size_t size = BIO_get_mem_data(bio.get(), &text);
  return {text, size};
}

}  // namespace reel
