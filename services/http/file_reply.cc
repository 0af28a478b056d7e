#include "services/http/file_reply.h"

#include <utility>
#include <vector>

#include "core/base/status.h"
#include "core/model/audience.h"
#include "core/model/run.h"
#include "core/model/wire.h"
#include "core/query/response_stream.h"

namespace reel {

FileReply::FileReply(RequestContext& context, std::unique_ptr<Reply> stream,
                     const std::string& audience)
    : Reply(context),
      stream_(std::move(stream)),
      keeps_private_tags_(audience == kServerOnly),
      filter_([audience](const Track& track) {
        return !PlayerOf(audience).empty() || AlwaysReads(audience, track.audience);
      }) {}

absl::StatusOr<Reply::Part> FileReply::Next() {
  Part part;
  do {
    REEL_ASSIGN_OR_RETURN(part, stream_->Poll());
    if (part.message != nullptr) REEL_RETURN_IF_ERROR(WriteResponse(*part.message));
    if (part.last) EndFile();
    REEL_RETURN_IF_ERROR(file_->status());
  } while (part.message != nullptr && !part.last && unsent_.empty());
  if (unsent_.empty()) return Part();

  SharedMessage bytes = std::make_shared<std::string>(std::move(unsent_));
  unsent_.clear();
  return Part{std::move(bytes), part.last};
}

absl::Status FileReply::WriteResponse(const std::string& message) {
  v1::ReadResponse response;
  ParseQuietly(message, response);
  if (response.has_clip()) {
    clip_ = response.clip();
    REEL_ASSIGN_OR_RETURN(MatchHeader header, HeaderOf(clip_));
    if (!keeps_private_tags_) header.private_tags.clear();
    file_->Claim(header, /*writer=*/0, clip_.ticks().from());
  }
  std::vector<Chunk> chunks;
  for (const v1::Run& run : response.runs()) REEL_RETURN_IF_ERROR(UnpackRun(run, chunks));
  for (Chunk& chunk : filter_.Filter(std::move(chunks))) {
    chunk.envelope.received_ms = 0;
    file_->Write(std::move(chunk));
  }
  if (!response.damage().empty()) damaged_ = true;
  return absl::OkStatus();
}

void FileReply::EndFile() {
  // Windows that were lost at the very end show as a gap only if the file is told how far it
  // should go.
  file_->End(damaged_ ? std::optional(clip_.ticks().to()) : std::nullopt, FromWire(clip_.tags()));
}

}  // namespace reel
