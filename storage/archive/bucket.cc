#include "storage/archive/bucket.h"

#include <array>
#include <mutex>
#include <random>
#include <thread>

#include "absl/strings/escaping.h"

#include "core/base/status.h"
#include "core/base/text.h"
#include "openssl/evp.h"
#include "storage/archive/curl.h"

namespace reel {
namespace {

constexpr size_t kStrideBytes = 8 << 20;
constexpr int kAttempts = 3;
constexpr long kConnectSeconds = 3;  // NOLINT(google-runtime-int): libcurl's type.
constexpr long kStallSeconds = 10;   // NOLINT(google-runtime-int)

// What libcurl's callbacks share during one attempt.
struct CurlTransfer {
  static size_t Send(char* into, size_t size, size_t count, CurlTransfer* self) {
    const absl::StatusOr<std::string> bytes = self->upload->Read(self->sent, size * count);
    if (!bytes.ok()) return CURL_READFUNC_ABORT;
    self->sent += bytes->size();
    return bytes->copy(into, bytes->size());
  }

  static size_t Receive(const char* from, size_t size, size_t count, CurlTransfer* self) {
    if (self->received.size() > self->max_bytes) return 0;
    self->received.append(from, size * count);
    return size * count;
  }

  static int AbortIfInterrupted(CurlTransfer* self, curl_off_t /*to receive*/,
                                curl_off_t /*received*/, curl_off_t /*to send*/,
                                curl_off_t /*sent*/) {
    return *self->interrupted ? 1 : 0;
  }

  const std::atomic<bool>* interrupted;
  InputBytes* upload;
  size_t max_bytes;  // A longer response is abandoned.
  uint64_t sent = 0;
  std::string received;
};

}  // namespace

struct Bucket::Request {
  const char* method = "GET";
  std::string target;  // libcurl signs a query as it is given, so it must be in order of name.

  InputBytes* upload = nullptr;
  std::string range;
  size_t count = 0;  // The bytes in that range.
};

struct Bucket::Response {
  long status = 0;   // NOLINT(google-runtime-int) It is 0 if there was no answer.
  std::string body;  // If there was no answer, this says why.
};

absl::StatusOr<std::string> Sha256Of(InputBytes& bytes) {
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  EVP_DigestInit_ex(hash.get(), EVP_sha256(), nullptr);
  for (uint64_t offset = 0; offset < bytes.size(); offset += kStrideBytes) {
    REEL_ASSIGN_OR_RETURN(const std::string some, bytes.Read(offset, kStrideBytes));
    EVP_DigestUpdate(hash.get(), some.data(), some.size());
  }
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal_ex(hash.get(), digest.data(), nullptr);
  return std::string(digest.begin(), digest.end());
}

Bucket::Bucket(BucketAddress address)
    : address_(std::move(address)), region_(RegionOf(address_)), credentials_(address_) {
  static std::once_flag once;
  std::call_once(once, curl_global_init, CURL_GLOBAL_DEFAULT);
}

absl::Status Bucket::Put(const std::string& key, InputBytes& bytes) {
  REEL_RETURN_IF_ERROR(
      Send({.method = "PUT", .target = address_.prefix + key, .upload = &bytes}).status());
  for (uint64_t offset = 0; offset < bytes.size(); offset += kStrideBytes) {
    REEL_ASSIGN_OR_RETURN(const std::string sent, bytes.Read(offset, kStrideBytes));
    const absl::StatusOr<std::string> kept = Get(key, offset, sent.size());
    if (absl::IsUnavailable(kept.status())) return kept.status();
    if (kept.value_or("") != sent) return Unavailable("S3 did not give back what it was sent");
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> Bucket::Get(const std::string& key, uint64_t offset, size_t count) {
  REEL_ASSIGN_OR_RETURN(std::string bytes,
                        Send({.target = address_.prefix + key,
                              .range = fmt::format("{}-{}", offset, offset + count - 1),
                              .count = count}));
  if (bytes.size() != count) {
    return Unavailable("S3 gave {} bytes for a range of {}", bytes.size(), count);
  }
  return bytes;
}

absl::Status Bucket::Delete(const std::string& key) {
  const absl::Status status = Send({.method = "DELETE", .target = address_.prefix + key}).status();
  return absl::IsNotFound(status) ? absl::OkStatus() : status;
}

absl::StatusOr<std::vector<Bucket::Object>> Bucket::List(const std::string& folder) {
  std::vector<Object> objects;
  std::string token;
  do {
    const std::string continuation = token.empty() ? "" : "continuation-token=" + token + "&";
    const std::string query =
        fmt::format("?{}list-type=2&prefix={}", continuation, UrlEscaped(address_.prefix + folder));
    REEL_ASSIGN_OR_RETURN(const std::string body, Send({.target = query}));
    pugi::xml_document document;
    const bool parsed = document.load_buffer(body.data(), body.size());
    const pugi::xml_node page = parsed ? document.child("ListBucketResult") : pugi::xml_node();
    if (page.empty()) return Unavailable("the answer is not a listing; is the url a bucket's?");
    for (const pugi::xml_node item : page.children("Contents")) {
      const std::string key = item.child_value("Key");
      if (!key.starts_with(address_.prefix)) continue;
      Object& object = objects.emplace_back(
          Object{key.substr(address_.prefix.size()), item.child("Size").text().as_ullong()});
      absl::ParseTime(absl::RFC3339_full, item.child_value("LastModified"), &object.modified,
                      nullptr);
    }
    token = UrlEscaped(page.child_value("NextContinuationToken"));
  } while (!token.empty());
  return objects;
}

absl::StatusOr<std::string> Bucket::Send(const Request& request) {
  Handle curl = TakeIdleHandle();
  for (int attempt = 1;; ++attempt) {
    absl::StatusOr<Response> response = Attempt(request, curl.get());
    if (!response.ok()) return Unavailable("{}", Message(response.status()));
    if (response->status / 100 == 2) {
      const MutexLock lock(mutex_);
      idle_.push_back(std::move(curl));
      return std::move(response->body);
    }
    pugi::xml_document document;
    document.load_buffer(response->body.data(), response->body.size());
    const std::string code = document.child("Error").child_value("Code");
    if (code == "NoSuchKey") return NotFound("S3 has no such object");
    const bool is_transient = response->status == 0 || response->status == 429 ||
                              response->status >= 500 || code == "RequestTimeout" ||
                              code == "OperationAborted";
    if (!is_transient || attempt == kAttempts || interrupted_) {
      if (response->status == 0) return Unavailable("cannot reach S3: {}", response->body);
      return Unavailable("S3 answered {}{}", response->status,
                         DescribeAwsError(document.child("Error")));
    }
    // The back-off is exponential, with full jitter.
    std::this_thread::sleep_for(
        std::chrono::milliseconds(std::random_device()() % (100 << attempt)));
  }
}

absl::StatusOr<Bucket::Response> Bucket::Attempt(const Request& request, void* curl) {
  REEL_ASSIGN_OR_RETURN(const Credentials credentials, credentials_.Get());
  REEL_ASSIGN_OR_RETURN(
      const std::string hash,
      Sha256Of(request.upload != nullptr ? *request.upload : *InputBytes::InMemory("", "")));
  const CurlHeaders headers(
      curl_slist_append(nullptr, ("x-amz-content-sha256: " + absl::BytesToHexString(hash)).c_str()),
      curl_slist_free_all);
  if (!credentials.session_token.empty()) {
    curl_slist_append(headers.get(),
                      ("x-amz-security-token: " + credentials.session_token).c_str());
  }

  CurlTransfer transfer{&interrupted_, request.upload, request.count + kStrideBytes};
  curl_easy_reset(curl);
  curl_easy_setopt(curl, CURLOPT_URL, (address_.url + "/" + request.target).c_str());
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method);
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_AWS_SIGV4, ("aws:amz:" + region_ + ":s3").c_str());
  curl_easy_setopt(curl, CURLOPT_USERNAME, credentials.key_id.c_str());
  curl_easy_setopt(curl, CURLOPT_PASSWORD, credentials.secret.c_str());
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, kStallSeconds);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, &CurlTransfer::Receive);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, &CurlTransfer::AbortIfInterrupted);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
  if (!request.range.empty()) curl_easy_setopt(curl, CURLOPT_RANGE, request.range.c_str());
  if (request.upload != nullptr) {
    curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(curl, CURLOPT_INFILESIZE_LARGE,
                     static_cast<curl_off_t>(request.upload->size()));
    curl_easy_setopt(curl, CURLOPT_READFUNCTION, &CurlTransfer::Send);
    curl_easy_setopt(curl, CURLOPT_READDATA, &transfer);
  }
  if (const CURLcode result = curl_easy_perform(curl); result != CURLE_OK) {
    return Response{.body = curl_easy_strerror(result)};
  }
  Response response{.body = std::move(transfer.received)};
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &response.status);
  return response;
}

Bucket::Handle Bucket::TakeIdleHandle() {
  const MutexLock lock(mutex_);
  if (idle_.empty()) return {curl_easy_init(), curl_easy_cleanup};
  Handle curl = std::move(idle_.back());
  idle_.pop_back();
  return curl;
}

}  // namespace reel
