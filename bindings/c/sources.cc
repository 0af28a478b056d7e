#include "bindings/c/sources.h"

#include "bindings/c/http_client.h"
#include "reel/client.h"
#include "reel/file.h"
#include "reel/limits.h"

namespace reel::c {
namespace {

using SourceResult = absl::StatusOr<std::unique_ptr<reel_source>>;

SourceResult WrapSource(absl::StatusOr<std::unique_ptr<Source>> file) {
  REEL_RETURN_IF_ERROR(file.status());
  return std::make_unique<reel_source>(reel_source{*std::move(file)});
}

}  // namespace

extern "C" {

reel_result reel_connect(const char* addresses, const reel_connect_options* options,
                         reel_source** source) {
  return MakeHandle(source, [&]() -> SourceResult {
    REEL_ASSIGN_OR_RETURN(const reel_connect_options given, ReadStruct(options));
    auto handle = std::make_unique<reel_source>();
    {
      const MutexLock lock(handle->token->mutex);
      handle->token->text = Text(given.token);
    }
    const auto renew = [token = handle->token] {
      const MutexLock lock(token->mutex);
      return token->text;
    };
    ClientOptions client{.token = renew(),
                         .renew_token = renew,
                         .tls = given.tls != 0,
                         .tls_roots = Text(given.tls_roots)};
    REEL_RETURN_IF_ERROR(SetTimeout(client.call_timeout, given.call_timeout_seconds));
    REEL_RETURN_IF_ERROR(SetTimeout(client.outage_timeout, given.outage_timeout_seconds));
    std::shared_ptr<CallbackHttpClient> http;
    if (given.http_client != nullptr) {
      REEL_ASSIGN_OR_RETURN(http, CallbackHttpClient::Make(*given.http_client));
    }
    client.http_client = http;
    std::unique_ptr<Service> service = Connect(Text(addresses), client);
    handle->service = service.get();
    handle->source = std::move(service);
    if (http != nullptr) http->TakeOwnership();
    return handle;
  });
}

reel_result reel_open_file(const char* path, reel_source** source) {
  return MakeHandle(source, [&] { return WrapSource(OpenFile(PathFromUtf8(Text(path)))); });
}

reel_result reel_open_bytes(const void* bytes, size_t size, reel_source** source) {
  return MakeHandle(source, [&]() -> SourceResult {
    REEL_RETURN_IF_ERROR(CheckNotNull(bytes));
    return WrapSource(OpenBytes({static_cast<const char*>(bytes), size}, "the bytes"));
  });
}

void reel_source_set_token(reel_source* source, const char* token) {
  Guarded([&]() -> absl::Status {
    REEL_RETURN_IF_ERROR(CheckNotNull(source));
    const MutexLock lock(source->token->mutex);
    source->token->text = Text(token);
    return absl::OkStatus();
  });
}

reel_result reel_player_token(reel_source* source, const char* match, const char* player,
                              double lifetime_seconds, char* token) {
  static_assert(REEL_TOKEN_SIZE == kMaxTokenBytes + 1);
  return Guarded([&]() -> absl::Status {
    REEL_RETURN_IF_ERROR(CheckNotNull(token));
    REEL_ASSIGN_OR_RETURN(Service* const service, ServiceOf(source, "gives no tokens"));
    REEL_ASSIGN_OR_RETURN(const Duration lifetime, ToDuration(lifetime_seconds));
    REEL_ASSIGN_OR_RETURN(const std::string text,
                          service->PlayerToken({Text(match), Text(player), lifetime}));
    const size_t length = text.copy(token, kMaxTokenBytes);
    token[length] = '\0';
    return absl::OkStatus();
  });
}

reel_result reel_add_level(reel_source* service, const char* map, const char* map_version,
                           const void* glb, size_t size) {
  return Guarded([&]() -> absl::Status {
    REEL_RETURN_IF_ERROR(CheckNotNull(glb));
    REEL_ASSIGN_OR_RETURN(Service* const levels, ServiceOf(service, "keeps no levels"));
    const AddLevelRequest request{.map = Text(map),
                                  .version = Text(map_version),
                                  .glb = {static_cast<const char*>(glb), size}};
    return levels->AddLevel(request).status();
  });
}

void reel_source_free(reel_source* source) { Free(source); }

}  // extern "C"
}  // namespace reel::c
