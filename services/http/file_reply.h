// Turns a stream of chunks into a .reel file, which is sent as it grows. Nothing is decoded.
#pragma once

#include <memory>
#include <string>

#include "core/file/file_sink.h"
#include "core/model/track_filter.h"
#include "services/node/reply.h"

namespace reel {

class FileReply final : public Reply {
 public:
  // The file has only the tracks that the audience is always sent. If the audience is one player,
  // the stream must already be what that player may see.
  FileReply(RequestContext& context, std::unique_ptr<Reply> stream, const std::string& audience);

  // It is empty until the first part has been given.
  const v1::Clip& clip() const { return clip_; }

 private:
  absl::StatusOr<Part> Next() override;
  absl::Status WriteResponse(const std::string& message);
  void EndFile();

  const std::unique_ptr<Reply> stream_;
  const bool keeps_private_tags_;
  TrackFilter filter_;
  v1::Clip clip_;
  bool damaged_ = false;
  std::string unsent_;
  const std::unique_ptr<ChunkSink> file_ = NewMemorySink(unsent_);
};

}  // namespace reel
